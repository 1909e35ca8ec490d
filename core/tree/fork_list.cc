#include "core/tree/fork_list.h"

namespace docdyn::fit {

void ForkList::Reset(const Topology& from) {
  tree = &from;
  forks.resize(from.leaves() - 2);
  const auto branch = [&](int32_t node, int32_t fork) {
    return Branch{node, from.column[node], fork, from.length[node]};
  };
  const auto enter = [&](const Branch& to, int32_t level) {
    if (!to.IsLeaf()) forks[to.fork] = {to.node, level, to.length};
  };
  trunk = branch(1, 0);
  enter(trunk, 0);
  int32_t next = 0;
  for (Fork& fork : forks) {
    const int32_t first = Topology::FirstChild(fork.node);
    ++next;
    fork.children = {branch(first, next), branch(from.SecondChild(fork.node),
                                                 next + from.size[first] / 2)};
    enter(fork.children[0], fork.level + 1);
    enter(fork.children[1], fork.level);
  }
}

}  // namespace docdyn::fit
