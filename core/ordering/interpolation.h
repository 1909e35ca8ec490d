#ifndef DOCDYN_CORE_ORDERING_INTERPOLATION_H_
#define DOCDYN_CORE_ORDERING_INTERPOLATION_H_

// Places a large cluster's texts from those of a few of them.

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/base/progress.h"
#include "core/ordering/constraints.h"
#include "core/ordering/evidence.h"
#include "core/ordering/sparse_rows.h"

namespace docdyn {

// A text whose place is already settled.
struct Landmark {
  uint32_t text = 0;
  Place place;
};

// `landmarks`, at least two and in order, keep their places. The others follow
// the links of `graph`, their figures, and `walk` as far as the landmarks bear
// it out.
absl::StatusOr<std::vector<Place>> Interpolate(
    const SparseRows& graph, const Evidence& evidence,
    absl::Span<const Place> walk, absl::Span<const Landmark> landmarks,
    const ProgressFn& progress);

// What the faint resemblances say, which a graph's links leave out: each text's
// similarities to the landmarks times how late those are, standardized.
std::vector<float> ResemblanceToLate(const Evidence& evidence,
                                     absl::Span<const Landmark> landmarks);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_INTERPOLATION_H_
