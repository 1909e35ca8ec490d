#ifndef DOCDYN_CORE_TREE_STRIP_KERNELS_H_
#define DOCDYN_CORE_TREE_STRIP_KERNELS_H_

// Vector loops over the pairs of leaves. With the leaves numbered depth-first,
// the pairs that one leaf makes through one fork are a run of columns: a strip.
//
// A strip is summed in kBlockSize interleaved parts, which are then added in a
// fixed order, so every instruction set gives the same bits.

#include <cstddef>
#include <cstdint>

#include "absl/types/span.h"

namespace docdyn::fit {

inline constexpr int32_t kBlockSize = 8;

struct Strip {
  // It is read in whole blocks.
  int32_t padded_begin() const { return begin & -kBlockSize; }

  int32_t leaf;
  int32_t fork;
  int32_t begin;
  int32_t end;
};

// How far each leaf and each node lies from node 0.
struct Depths {
  const double* leaves;
  const double* nodes;
};

// Where a quantity is totalled. Each pair adds it to both of its leaves and to
// its fork.
struct PairTotals {
  double* leaves;
  double* forks;
};

// Both take the strips of one leaf, and its `weights` by column.

// Totals the weights, and the weighted errors of the paths. Returns the
// weighted sum of squares.
double MeasureStrips(absl::Span<const Strip> strips, const float* distances,
                     const float* weights, Depths depths,
                     PairTotals weight_totals, PairTotals error_totals);

// Totals the weighted lengths of the paths.
void WeighPaths(absl::Span<const Strip> strips, const float* weights,
                Depths depths, PairTotals totals);

}  // namespace docdyn::fit

#endif  // DOCDYN_CORE_TREE_STRIP_KERNELS_H_
