#ifndef DOCDYN_CORE_TREE_PLACEMENT_KERNEL_H_
#define DOCDYN_CORE_TREE_PLACEMENT_KERNEL_H_

// The best place in a tree for each of several clades at once. Each clade has
// a vector lane to itself, so the tree is walked once for all of them, nothing
// is summed across lanes, and every instruction set gives the same bits.

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/large_buffer.h"
#include "core/tree/fork_list.h"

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
  // A number for each clade of a batch.
  using Lanes = std::array<double, kBatchSize>;

  // Of the leaves below a branch: their weight, and their pull at its top.
  struct Below {
    Lanes weight;
    Lanes pull;
  };
  // Of all the leaves, at a fork.
  struct Point {
    Lanes pull;
    Lanes misfit;
  };
  // A fork that may have the best place on one of its two branches.
  struct alignas(sizeof(Lanes)) Prospect {
    Lanes least_cost;
    Point point;
  };

  static constexpr size_t kBytesPerColumn = 2 * kBatchSize * sizeof(float) +
                                            sizeof(Below) + sizeof(Prospect) +
                                            sizeof(int32_t) + 2;

  explicit PlacementScratch(size_t width)
      : width(width),
        panel(2 * kBatchSize * width),
        below(width),
        prospects(width),
        prospect_forks(width),
        is_home(2 * width) {}

  size_t width;
  LargeBuffer<float> panel;
  LargeBuffer<Below> below;  // By fork.
  LargeBuffer<Prospect> prospects;
  LargeBuffer<int32_t> prospect_forks;
  std::vector<uint8_t> is_home;  // By node, and all zeros between calls.
};

std::array<Placement, kBatchSize> PlaceClades(const ForkList& list,
                                              const CladeBatch& batch,
                                              PlacementScratch& scratch);

}  // namespace docdyn::fit

#endif  // DOCDYN_CORE_TREE_PLACEMENT_KERNEL_H_
