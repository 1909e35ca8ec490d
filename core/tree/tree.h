#ifndef DOCDYN_CORE_TREE_TREE_H_
#define DOCDYN_CORE_TREE_TREE_H_

#include <cstdint>
#include <vector>

namespace docdyn {

// A tree as flat arrays, indexed by node, so that no depth needs recursion.
// Nodes are in depth-first order: node 0 is the top, and a node is followed by
// all of its descendants. Every document is a leaf.
struct Tree {
  static constexpr int32_t kNone = -1;

  // Appends a node and returns its index.
  int32_t Add(int32_t parent_node, double branch, int32_t row = kNone);

  std::vector<int32_t> parent;  // kNone for node 0.
  std::vector<double> length;   // Of the branch to the parent; never negative.
  std::vector<int32_t> document;  // A leaf's row in the matrix, or else kNone.
  // Of the branch to the parent, from 0 to 1 or NaN. Empty if not measured.
  std::vector<double> support;

  friend bool operator==(const Tree&, const Tree&) = default;
};

// The same tree with its top at `document`, which hangs from node 0 by a branch
// of length zero.
Tree Reroot(const Tree& tree, int32_t document);

// For each document, the length of its path from node 0.
std::vector<double> DocumentDepths(const Tree& tree);

}  // namespace docdyn

#endif  // DOCDYN_CORE_TREE_TREE_H_
