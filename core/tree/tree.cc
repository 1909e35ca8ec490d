#include "core/tree/tree.h"

#include <algorithm>
#include <cstddef>

namespace docdyn {

int32_t Tree::Add(int32_t parent_node, double branch, int32_t row) {
  parent.push_back(parent_node);
  length.push_back(branch);
  document.push_back(row);
  return static_cast<int32_t>(parent.size()) - 1;
}

Tree Reroot(const Tree& tree, int32_t document) {
  const auto nodes = static_cast<int32_t>(tree.parent.size());
  std::vector<int32_t> size(nodes, 1);
  for (int32_t node = nodes - 1; node > 0; --node) {
    size[tree.parent[node]] += size[node];
  }

  Tree rooted;
  int32_t above = rooted.Add(Tree::kNone, 0);
  rooted.Add(above, 0, document);

  // Climbs to the old top, hanging each ancestor from the one before, with the
  // subtrees that the climb does not pass through.
  std::vector<int32_t> copy_of(nodes);
  auto from = static_cast<int32_t>(std::ranges::find(tree.document, document) -
                                   tree.document.begin());
  double climbed = 0;
  while (from != 0) {
    const int32_t ancestor = tree.parent[from];
    const int32_t others = size[ancestor] - size[from] - 1;
    climbed += tree.length[from];
    // A top with two children is only a point on the branch between them.
    const bool dissolves = ancestor == 0 && others > 0 &&
                           others == size[from == 1 ? from + size[from] : 1];
    if (others > 0 && !dissolves) {
      above = rooted.Add(above, climbed);
      climbed = 0;
    }
    copy_of[ancestor] = above;
    const auto copy = [&](int32_t begin, int32_t end) {
      for (int32_t node = begin; node < end; ++node) {
        const int32_t parent = tree.parent[node];
        copy_of[node] =
            rooted.Add(copy_of[parent],
                       tree.length[node] + (parent == ancestor ? climbed : 0),
                       tree.document[node]);
      }
    };
    copy(ancestor + 1, from);
    copy(from + size[from], ancestor + size[ancestor]);
    from = ancestor;
  }
  return rooted;
}

std::vector<double> DocumentDepths(const Tree& tree) {
  std::vector<double> node_depths(tree.parent.size());
  std::vector<double> depths(tree.document.size() -
                             std::ranges::count(tree.document, Tree::kNone));
  for (size_t node = 1; node < node_depths.size(); ++node) {
    node_depths[node] = node_depths[tree.parent[node]] + tree.length[node];
    if (tree.document[node] != Tree::kNone) {
      depths[tree.document[node]] = node_depths[node];
    }
  }
  return depths;
}

}  // namespace docdyn
