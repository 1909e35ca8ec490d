#ifndef DOCDYN_CORE_TREE_FORK_LIST_H_
#define DOCDYN_CORE_TREE_FORK_LIST_H_

#include <array>
#include <cstdint>
#include <vector>

#include "core/tree/topology.h"

namespace docdyn::fit {

// A tree as placement walks it: fork by fork, in depth-first order.
struct ForkList {
  struct Branch {
    bool IsLeaf() const { return column != kFork; }

    int32_t node;
    int32_t column;
    int32_t fork;  // Its place in the list, if it is one.
    double length;
  };
  struct Fork {
    int32_t node;
    // How often the way from the top enters a first child. Of the forks whose
    // parents have been passed, no two are on one level.
    int32_t level;
    double length;
    std::array<Branch, 2> children;
  };

  // `from` must outlive its use.
  void Reset(const Topology& from);

  const Topology* tree = nullptr;
  Branch trunk = {};  // Node 1's.
  std::vector<Fork> forks;
};

}  // namespace docdyn::fit

#endif  // DOCDYN_CORE_TREE_FORK_LIST_H_
