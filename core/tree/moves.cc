#include "core/tree/moves.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace docdyn::fit {
namespace {

enum Mark : uint8_t {
  kMoves = 1,
  kIsTarget = 2,
  kLosesChild = 4,
  kIsCrossed = 8,
};

// Whether a placement is on one of the three branches that the clade touches.
bool StaysPut(const Topology& tree, int32_t clade, int32_t branch) {
  const int32_t fork = tree.parent[clade];
  return branch == fork || tree.parent[branch] == fork ||
         tree.Holds(clade, branch);
}

// Calls `visit` with each branch on the path between two nodes, until it
// returns false. Returns whether it never did.
template <typename Visit>
bool AllOnPath(const Topology& tree, int32_t a, int32_t b, Visit visit) {
  while (a != b) {
    int32_t& lower = a > b ? a : b;
    if (!visit(lower)) return false;
    lower = tree.parent[lower];
  }
  return true;
}

}  // namespace

// Each gain supposes that nothing else moves. That is far off only if a move's
// sibling or target leaves, or if two large clades pass along the same branch.
bool MoveChooser::Claim(const Topology& tree, const Move& move) {
  const int32_t fork = tree.parent[move.clade];
  const int32_t target = move.to.branch;
  if ((marks_[move.clade] & kIsTarget) || (marks_[target] & kMoves) ||
      (marks_[fork] & kLosesChild)) {
    return false;
  }
  constexpr int32_t kLargeIsOneIn = 16;
  if (tree.size[move.clade] >= tree.nodes() / kLargeIsOneIn) {
    if (!AllOnPath(tree, fork, target, [&](int32_t branch) {
          return !(marks_[branch] & kIsCrossed);
        })) {
      return false;
    }
    AllOnPath(tree, fork, target, [&](int32_t branch) {
      marks_[branch] |= kIsCrossed;
      return true;
    });
  }
  marks_[move.clade] |= kMoves;
  marks_[target] |= kIsTarget;
  marks_[fork] |= kLosesChild;
  return true;
}

// Clades that moved into each other would come away from the tree. None can if
// a clade only ever enters a moving clade that is larger than itself.
void MoveChooser::DropCycles(const Topology& tree) {
  carrier_.assign(tree.nodes(), 0);
  for (int32_t node = 1; node < tree.nodes(); ++node) {
    carrier_[node] = marks_[node] & kMoves ? node : carrier_[tree.parent[node]];
  }
  const auto rank = [&](int32_t node) {
    return std::pair(tree.size[node], node);
  };
  std::erase_if(moves_, [&](const Move& move) {
    return rank(carrier_[move.to.branch]) < rank(move.clade);
  });
}

const std::vector<Move>& MoveChooser::Choose(
    const Topology& tree, absl::Span<const Placement> placements,
    double least_gain) {
  moves_.clear();
  for (int32_t clade = 2; clade < tree.nodes(); ++clade) {
    const Placement& to = placements[clade];
    if (to.gain > least_gain && !StaysPut(tree, clade, to.branch)) {
      moves_.push_back({clade, to});
    }
  }
  std::ranges::sort(moves_, {}, [](const Move& move) {
    return std::pair(-move.to.gain, move.clade);
  });
  marks_.assign(tree.nodes(), 0);
  size_t kept = 0;
  for (const Move& move : moves_) {
    if (Claim(tree, move)) moves_[kept++] = move;
  }
  moves_.resize(kept);
  DropCycles(tree);
  return moves_;
}

void MakeMoves(const Topology& tree, absl::Span<Move> moves, Draft& draft) {
  // A branch that takes several clades is split from the top down.
  std::ranges::sort(moves, {}, [](const Move& move) {
    return std::pair(move.to.offset, move.clade);
  });
  for (const auto& [clade, to] : moves) {
    const int32_t fork =
        draft.Split(to.branch, tree.length[to.branch] - to.offset);
    draft.Hang(clade, fork, to.stem);
  }
}

}  // namespace docdyn::fit
