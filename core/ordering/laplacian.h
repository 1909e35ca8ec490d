#ifndef DOCDYN_CORE_ORDERING_LAPLACIAN_H_
#define DOCDYN_CORE_ORDERING_LAPLACIAN_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/base/progress.h"
#include "core/ordering/constraints.h"
#include "core/ordering/sparse_rows.h"

namespace docdyn {

// The weight of a link between texts of this similarity. It is steep, so that a
// walk seldom takes a chance resemblance for a short cut, but never zero.
inline float Conductance(float similarity) {
  return similarity * similarity * similarity * similarity + 1e-8F;
}

// Values for the nodes of `graph`, which is symmetric, such that each node that
// is not `fixed` exceeds the weighted mean of its neighbours by `surplus`. With
// a surplus of 0 that interpolates the fixed values; with 1, and zeros fixed,
// it is the expected length of a random walk to a fixed node. A node with no
// path to a fixed one gets no value.
absl::StatusOr<std::vector<std::optional<double>>> SolveLaplacian(
    const SparseRows& graph, std::vector<std::optional<double>> fixed,
    double surplus, const ProgressFn& progress);

// Ranks the nodes by the expected length of a random walk to `root`. Similarity
// to the root soon fades to nothing, but a chain of neighbours keeps measuring.
// Nodes with no path to it share the last places, and they alone have a spread.
absl::StatusOr<std::vector<Place>> PlacesByRandomWalk(
    const SparseRows& graph, uint32_t root, const ProgressFn& progress);

// The reachable node of the greatest place in such a ranking.
uint32_t FarthestReached(absl::Span<const Place> walk);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_LAPLACIAN_H_
