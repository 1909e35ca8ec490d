#ifndef DOCDYN_CORE_TREE_TOPOLOGY_H_
#define DOCDYN_CORE_TREE_TOPOLOGY_H_

#include <cstddef>
#include <cstdint>
#include <vector>

namespace docdyn::fit {

// The `column` of a node that is not a leaf.
inline constexpr int32_t kFork = -1;

// An unrooted binary tree of two or more leaves, hung from one of them. Nodes
// are in depth-first order, the smaller child first: node 0 is that leaf, and
// node 1 its only child. A branch has the index of the node below it.
struct Topology {
  int32_t nodes() const { return static_cast<int32_t>(parent.size()); }
  int32_t leaves() const { return nodes() / 2 + 1; }
  bool IsFork(int32_t node) const { return column[node] == kFork; }
  static int32_t FirstChild(int32_t fork) { return fork + 1; }
  int32_t SecondChild(int32_t fork) const { return fork + 1 + size[fork + 1]; }
  // Whether `node` is `clade` or lies below it.
  bool Holds(int32_t clade, int32_t node) const {
    return node >= clade && node < clade + size[clade];
  }

  std::vector<int32_t> parent;  // Node 0 is its own.
  std::vector<int32_t> size;    // The nodes in the clade.
  std::vector<int32_t> column;  // A leaf's place in the matrix.
  std::vector<double> length;
};

// A tree that is being edited: nodes in any order, with one or two children
// for each fork. It is reused from edit to edit, so as not to allocate.
class Draft {
 public:
  // Starts from `tree`, whose nodes keep their indices.
  void Reset(const Topology& tree);

  // Returns the new node. Node 0 is a leaf, and the top.
  int32_t Add(int32_t parent, double length, int32_t column);

  // Returns a new fork on the branch above `node`, `length` above it.
  int32_t Split(int32_t node, double length);

  void Hang(int32_t node, int32_t parent, double length);

  // Lays the draft out from the leaf `top`, without the forks that have one
  // child. The draft must be reset before it is edited again.
  void Build(int32_t top, Topology& tree);

  // Where Build put a node.
  int32_t Position(int32_t node) const { return position_[node]; }

 private:
  void TurnOver(int32_t top);
  void CountLeaves(int32_t top);

  std::vector<int32_t> parent_;
  std::vector<int32_t> column_;
  std::vector<double> length_;

  std::vector<int32_t> leaves_below_;
  std::vector<int32_t> children_;
  std::vector<int32_t> bottom_up_;
  std::vector<int32_t> position_;
};

}  // namespace docdyn::fit

#endif  // DOCDYN_CORE_TREE_TOPOLOGY_H_
