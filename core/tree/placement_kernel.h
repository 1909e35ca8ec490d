#ifndef DOCDYN_CORE_TREE_PLACEMENT_KERNEL_H_
#define DOCDYN_CORE_TREE_PLACEMENT_KERNEL_H_

// The best place in a tree for each of several clades at once. Each clade has
// a vector lane to itself, so the tree is walked once for all of them, nothing
// is summed across lanes, and every instruction set gives the same bits.

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/base/large_buffer.h"
#include "core/tree/topology.h"

namespace docdyn::fit {

inline constexpr size_t kBatchSize = 8;

// Where to hang a clade, with every other length kept.
struct Placement {
  int32_t branch;
  double offset;  // From the upper end of the branch.
  double stem;    // From there to the clade.
  // The fall in the sum of squares over pairs, if the clade is in the tree.
  double gain;
};

struct CladeBatch {
  // Each clade's profile, in which the weights of its own leaves are NaN.
  std::array<const float*, kBatchSize> profiles;
  // Each clade's node, or 0 if it is not yet in the tree.
  std::array<int32_t, kBatchSize> nodes;
};

// Working memory for profiles of `width` columns, and trees of as many leaves.
struct PlacementScratch {
  explicit PlacementScratch(size_t width)
      : width(width),
        panel(2 * kBatchSize * width),
        sums(4 * kBatchSize * width) {}

  size_t width;
  LargeBuffer<float> panel;
  LargeBuffer<double> sums;
};

std::array<Placement, kBatchSize> PlaceClades(const Topology& tree,
                                              const CladeBatch& batch,
                                              PlacementScratch& scratch);

}  // namespace docdyn::fit

#endif  // DOCDYN_CORE_TREE_PLACEMENT_KERNEL_H_
