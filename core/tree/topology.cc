#include "core/tree/topology.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace docdyn::fit {

void Draft::Reset(const Topology& tree) {
  parent_ = tree.parent;
  column_ = tree.column;
  length_ = tree.length;
}

int32_t Draft::Add(int32_t parent, double length, int32_t column) {
  parent_.push_back(parent);
  length_.push_back(length);
  column_.push_back(column);
  return static_cast<int32_t>(parent_.size()) - 1;
}

int32_t Draft::Split(int32_t node, double length) {
  const int32_t fork =
      Add(parent_[node], std::max(0.0, length_[node] - length), kFork);
  Hang(node, fork, length);
  return fork;
}

void Draft::Hang(int32_t node, int32_t parent, double length) {
  parent_[node] = parent;
  length_[node] = length;
}

// Reverses the path from `top` to node 0.
void Draft::TurnOver(int32_t top) {
  int32_t below = top;
  double length = 0;
  for (int32_t node = top;;) {
    const int32_t above = std::exchange(parent_[node], below);
    std::swap(length_[node], length);
    if (node == 0) return;
    below = std::exchange(node, above);
  }
}

// Peels the tree from its leaves. The queue grows without branching, since
// which node comes free next cannot be predicted.
void Draft::CountLeaves(int32_t top) {
  const auto nodes = static_cast<int32_t>(parent_.size());
  children_.assign(nodes, 0);
  leaves_below_.resize(nodes);
  bottom_up_.resize(nodes);
  for (const int32_t parent : parent_) ++children_[parent];
  int32_t queued = 0;
  for (int32_t node = 0; node < nodes; ++node) {
    leaves_below_[node] = children_[node] == 0 ? 1 : 0;
    bottom_up_[queued] = node;
    queued += leaves_below_[node];
  }
  for (int32_t next = 0; next < queued; ++next) {
    const int32_t node = bottom_up_[next];
    const int32_t parent = parent_[node];
    leaves_below_[parent] += leaves_below_[node];
    bottom_up_[queued] = parent;
    queued += --children_[parent] == 0 ? 1 : 0;
  }
  // The top is its own child, and so never came free.
  bottom_up_.resize(queued);
  children_[top] = 0;
}

void Draft::Build(int32_t top, Topology& tree) {
  TurnOver(top);
  CountLeaves(top);
  const int32_t nodes = 2 * leaves_below_[top];
  tree.parent.assign(nodes, 0);
  tree.size.assign(nodes, nodes);
  tree.column.assign(nodes, column_[top]);
  tree.length.assign(nodes, 0);
  position_.resize(parent_.size());
  // The top's child takes position 1 as an only child takes its parent's.
  position_[top] = 1;
  for (const int32_t node : std::views::reverse(bottom_up_)) {
    const int32_t parent = parent_[node];
    const int32_t own = leaves_below_[node];
    const int32_t siblings = leaves_below_[parent] - own;
    int32_t position = position_[parent];
    if (siblings > 0) {
      // Of equal children, the one that comes here first goes first.
      const bool second = 2 * own + children_[parent]++ > 2 * siblings;
      position += second ? 2 * siblings : 1;
      tree.parent[position] = position_[parent];
    }
    position_[node] = position;
    tree.size[position] = 2 * own - 1;
    tree.column[position] = column_[node];
    tree.length[position] += length_[node];
  }
  position_[top] = 0;
}

}  // namespace docdyn::fit
