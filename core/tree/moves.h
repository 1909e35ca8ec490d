#ifndef DOCDYN_CORE_TREE_MOVES_H_
#define DOCDYN_CORE_TREE_MOVES_H_

// Editing a tree with many placements that were all found before any was made.

#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "core/tree/placement_kernel.h"
#include "core/tree/topology.h"

namespace docdyn::fit {

// A node of a draft, and where it is to hang.
struct Move {
  int32_t clade;
  Placement to;
};

class MoveChooser {
 public:
  // From a placement for each node, the moves that gain more than `least_gain`
  // and can be made together, best first. So can any subset of them.
  const std::vector<Move>& Choose(const Topology& tree,
                                  absl::Span<const Placement> placements,
                                  double least_gain);

 private:
  bool Claim(const Topology& tree, const Move& move);
  void DropCycles(const Topology& tree);

  std::vector<Move> moves_;
  std::vector<uint8_t> marks_;
  std::vector<int32_t> carrier_;
};

// Makes `moves` in `draft`, which was reset from `tree`, and reorders them.
void MakeMoves(const Topology& tree, absl::Span<Move> moves, Draft& draft);

}  // namespace docdyn::fit

#endif  // DOCDYN_CORE_TREE_MOVES_H_
