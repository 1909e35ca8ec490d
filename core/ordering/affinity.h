#ifndef DOCDYN_CORE_ORDERING_AFFINITY_H_
#define DOCDYN_CORE_ORDERING_AFFINITY_H_

// How strongly each two texts belong side by side.

#include <cstddef>

#include "absl/status/statusor.h"
#include "core/base/progress.h"
#include "core/ordering/sparse_rows.h"
#include "core/ordering/square.h"

namespace docdyn {

// The dot products of the columns of `features`, with a zero diagonal.
absl::StatusOr<Square> Similarities(size_t size, const SparseRows& features,
                                    const ProgressFn& progress);

// Similarities are compared as ratios, except the faintest.
float LogSimilarity(float similarity);

// Combines the likeness of words and the closeness of figures. The result has a
// mean of 0, a deviation of 1 and a zero diagonal.
Square Affinities(const Square& similarity, Square figures);

// How much a text and its nearest typically disagree about a third: next to
// nothing among revisions of one text, and a lot among independent reports.
float Noise(const Square& affinity);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_AFFINITY_H_
