#include "tests/core/tree/reference.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace docdyn {
namespace {

// From parents in any order, in which the first `leaves` nodes are the leaves.
Tree FromParents(const std::vector<int>& parents, int leaves) {
  std::vector<std::vector<int>> children(parents.size());
  std::vector<std::pair<int, int>> pending;
  for (size_t node = 0; node < parents.size(); ++node) {
    if (parents[node] == Tree::kNone) {
      pending.emplace_back(node, Tree::kNone);
    } else {
      children[parents[node]].push_back(node);
    }
  }
  Tree tree;
  while (!pending.empty()) {
    const auto [node, parent] = pending.back();
    pending.pop_back();
    const int added = tree.Add(parent, 0, node < leaves ? node : Tree::kNone);
    for (const int child : children[node]) pending.emplace_back(child, added);
  }
  return tree;
}

// Calls `visit` with each two documents and the branches between them.
template <typename Visit>
void ForEachPath(const Tree& tree, Visit visit) {
  const int nodes = tree.parent.size();
  std::vector<int> path;
  for (int a = 0; a < nodes; ++a) {
    for (int b = 0; b < a && tree.document[a] != Tree::kNone; ++b) {
      if (tree.document[b] == Tree::kNone) continue;
      path.clear();
      for (int x = a, y = b; x != y;) {
        int& lower = x > y ? x : y;
        path.push_back(lower);
        lower = tree.parent[lower];
      }
      visit(tree.document[a], tree.document[b], path);
    }
  }
}

Eigen::VectorXd SolveFree(Eigen::MatrixXd gram, Eigen::VectorXd target,
                          const std::vector<bool>& free) {
  for (int at = 0; at < target.size(); ++at) {
    if (free[at]) continue;
    gram.row(at).setZero();
    gram.col(at).setZero();
    gram(at, at) = 1;
    target[at] = 0;
  }
  return gram.ldlt().solve(target);
}

Eigen::VectorXd LawsonHanson(const Eigen::MatrixXd& gram,
                             const Eigen::VectorXd& target) {
  Eigen::VectorXd x = Eigen::VectorXd::Zero(target.size());
  std::vector<bool> free(target.size());
  while (true) {
    const Eigen::VectorXd descent = target - gram * x;
    int entering = -1;
    for (int at = 0; at < x.size(); ++at) {
      if (!free[at] && descent[at] > 1e-11 * target[at]) entering = at;
    }
    if (entering < 0) return x;
    free[entering] = true;
    for (int leaving = entering; leaving >= 0;) {
      const Eigen::VectorXd wanted = SolveFree(gram, target, free);
      double share = 1;
      leaving = -1;
      for (int at = 0; at < x.size(); ++at) {
        if (x[at] + share * (wanted[at] - x[at]) < 0) {
          share = x[at] / (x[at] - wanted[at]);
          leaving = at;
        }
      }
      x += share * (wanted - x);
      if (leaving >= 0) x[leaving] = free[leaving] = false;
    }
  }
}

template <typename Entry>
void Fill(const Table& table, Matrix<Entry>& matrix) {
  for (size_t row = 0; row < table.size(); ++row) {
    std::ranges::copy(table[row], matrix.Row(row));
  }
}

}  // namespace

std::vector<std::string> NumberedLabels(size_t count) {
  std::vector<std::string> labels(count);
  for (size_t at = 0; at < count; ++at) labels[at] = "d" + std::to_string(at);
  return labels;
}

Tree RandomTree(int leaves, std::mt19937& random, int most_children) {
  std::vector<int> parents(leaves, Tree::kNone);
  std::vector<int> loose(leaves);
  std::iota(loose.begin(), loose.end(), 0);
  while (loose.size() > 1) {
    const int fork = parents.size();
    parents.push_back(Tree::kNone);
    for (size_t children = 2 + random() % (most_children - 1);
         children > 0 && !loose.empty(); --children) {
      std::swap(loose[random() % loose.size()], loose.back());
      parents[loose.back()] = fork;
      loose.pop_back();
    }
    loose.push_back(fork);
  }
  Tree tree = FromParents(parents, leaves);
  for (size_t node = 1; node < parents.size(); ++node) {
    tree.length[node] = 1 + random() % 20;
  }
  return tree;
}

Tree Caterpillar(int leaves) {
  Tree tree;
  int fork = tree.Add(Tree::kNone, 0);
  for (int leaf = 0; leaf < leaves; ++leaf) {
    tree.Add(fork, 1, leaf);
    if (leaf + 2 < leaves) fork = tree.Add(fork, 1);
  }
  return tree;
}

Table PathLengths(const Tree& tree) {
  const size_t leaves =
      tree.document.size() - std::ranges::count(tree.document, Tree::kNone);
  Table table(leaves, std::vector<double>(leaves));
  ForEachPath(tree, [&](int a, int b, const std::vector<int>& path) {
    for (const int branch : path) table[a][b] += tree.length[branch];
    table[b][a] = table[a][b];
  });
  return table;
}

Table NoisyDistances(int leaves, double noise, std::mt19937& random) {
  Table table = PathLengths(RandomTree(leaves, random));
  for (int a = 0; a < leaves; ++a) {
    for (int b = 0; b < a; ++b) {
      table[a][b] = table[b][a] =
          std::round(table[a][b] * (1 + noise * (random() % 1000) / 1000));
    }
  }
  return table;
}

AnyMatrix ToFloats(const Table& table) {
  Matrix<float> matrix(table.size(), table.size());
  Fill(table, matrix);
  return matrix;
}

DistanceMatrix ToIntegers(const Table& table, bool wide) {
  DistanceMatrix matrix(table.size(), table.size(), wide);
  matrix.Visit([&](auto& held) { Fill(table, held); });
  return matrix;
}

double SumOfSquares(const Tree& tree, const Table& distances, double power) {
  const Table paths = PathLengths(tree);
  double sum = 0;
  for (size_t a = 0; a < paths.size(); ++a) {
    for (size_t b = 0; b < paths.size(); ++b) {
      const double given = distances[a][b];
      if (given == 0) continue;
      sum += std::pow(given - paths[a][b], 2) / std::pow(given, power);
    }
  }
  return sum;
}

Tree WithBestLengths(Tree shape, const Table& distances, double power) {
  const int nodes = shape.parent.size();
  Eigen::MatrixXd gram = Eigen::MatrixXd::Zero(nodes, nodes);
  Eigen::VectorXd target = Eigen::VectorXd::Zero(nodes);
  ForEachPath(shape, [&](int a, int b, const std::vector<int>& path) {
    const double weight = std::pow(distances[a][b], -power);
    for (const int branch : path) {
      target[branch] += weight * distances[a][b];
      for (const int other : path) gram(branch, other) += weight;
    }
  });
  const Eigen::VectorXd lengths = LawsonHanson(gram, target);
  shape.length.assign(lengths.begin(), lengths.end());
  return shape;
}

std::vector<Tree> AllTopologies(int leaves) {
  // The first fork, which is node `leaves`, stays the top.
  std::vector<int> first(2 * leaves - 2, Tree::kNone);
  first[0] = first[1] = first[2] = leaves;
  std::vector<std::vector<int>> all = {first};
  for (int leaf = 3; leaf < leaves; ++leaf) {
    const int fork = leaves + leaf - 2;
    for (const std::vector<int>& parents : std::exchange(all, {})) {
      for (size_t branch = 0; branch < parents.size(); ++branch) {
        if (parents[branch] == Tree::kNone) continue;
        std::vector<int>& grown = all.emplace_back(parents);
        grown[fork] = parents[branch];
        grown[branch] = grown[leaf] = fork;
      }
    }
  }
  std::vector<Tree> trees;
  trees.reserve(all.size());
  for (const auto& parents : all) trees.push_back(FromParents(parents, leaves));
  return trees;
}

bool IsWellFormed(const Tree& tree, size_t documents) {
  std::vector<int> open = {Tree::kNone};
  std::vector<int> found;
  for (size_t node = 0; node < tree.parent.size(); ++node) {
    while (!open.empty() && open.back() != tree.parent[node]) open.pop_back();
    if (open.empty() || !(tree.length[node] >= 0)) return false;
    (tree.document[node] == Tree::kNone ? open.push_back(node)
                                        : found.push_back(tree.document[node]));
  }
  std::vector<int> wanted(documents);
  std::iota(wanted.begin(), wanted.end(), 0);
  std::ranges::sort(found);
  return found == wanted;
}

std::string Mutated(std::string text, const std::string& alphabet,
                    std::mt19937& random) {
  for (size_t edits = 1 + random() % 3; edits > 0 && !text.empty(); --edits) {
    const size_t at = random() % text.size();
    const size_t removed = random() % 3;
    const size_t added = random() % 3;
    text.replace(at, removed, added, alphabet[random() % alphabet.size()]);
  }
  return text;
}

}  // namespace docdyn
