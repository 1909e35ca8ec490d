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

// The packed weights are fetched this far ahead, and need as much room after.
inline constexpr size_t kPrefetchWeights = 1024;

struct Strip {
  // Its weights are stored in whole blocks, with zeros outside the strip.
  int32_t padded_begin() const { return begin & -kBlockSize; }
  int32_t padded_end() const { return (end + kBlockSize - 1) & -kBlockSize; }

  int32_t leaf;
  int32_t fork;
  int32_t begin;
  int32_t end;
  size_t offset;  // Of its weights.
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

// For strips of one leaf, whose `distances` and `weights` are by column: stores
// the weights in `packed`; totals them, and the weighted errors of the paths;
// and returns the weighted sum of squares.
double MeasureStrips(absl::Span<const Strip> strips, const float* distances,
                     const float* weights, Depths depths, float* packed,
                     PairTotals weight_totals, PairTotals error_totals);

// Totals the weighted lengths of the paths.
void WeighPaths(absl::Span<const Strip> strips, const float* packed,
                Depths depths, PairTotals totals);

}  // namespace docdyn::fit

#endif  // DOCDYN_CORE_TREE_STRIP_KERNELS_H_
