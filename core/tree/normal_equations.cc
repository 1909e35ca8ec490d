#include "core/tree/normal_equations.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "core/base/parallel.h"
#include "core/tree/row_kernels.h"

namespace docdyn::fit {
namespace {

constexpr size_t kMostShares = 32;
constexpr size_t kLeastPairsPerShare = size_t{1} << 18;

// A leaf has a strip for node 0, or one for each fork whose smaller child it
// is in, and those number at most half the logarithm on average.
size_t MostStrips(size_t leaves) {
  return leaves * std::bit_width(leaves) / 2 + 1;
}

// A leaf's weights start at the vector that holds the next leaf.
size_t FirstWeight(size_t leaf) {
  return (leaf + 1) / kRowPadding * kRowPadding;
}

size_t KeptWeightCount(size_t leaves) {
  constexpr size_t kMost = size_t{1} << 24;
  return std::min(kMost, leaves * (leaves / 2 + 2 * kRowPadding));
}

size_t SharesFor(size_t pairs) {
  return std::clamp<size_t>(pairs / kLeastPairsPerShare, 1, kMostShares);
}

}  // namespace

PairTotals NormalEquations::Totals::Clear(size_t leaf_count,
                                          size_t node_count) {
  leaves.assign(leaf_count, 0);
  forks.assign(node_count, 0);
  return {leaves.data(), forks.data()};
}

void NormalEquations::Totals::Add(const Totals& other) {
  for (size_t at = 0; at < leaves.size(); ++at) leaves[at] += other.leaves[at];
  for (size_t at = 0; at < forks.size(); ++at) forks[at] += other.forks[at];
}

NormalEquations::NormalEquations(const Problem& problem, WorkMeter& meter)
    : problem_(problem),
      meter_(meter),
      kept_weights_(KeptWeightCount(problem.leaves().size())) {}

uint64_t NormalEquations::BytesFor(size_t leaves) {
  return KeptWeightCount(leaves) * sizeof(float) +
         MostStrips(leaves) * sizeof(Strip) +
         SharesFor(leaves * leaves / 2) * 6 * leaves * sizeof(double) +
         AvailableThreads() * 3 * leaves * sizeof(float);
}

void NormalEquations::LayOut(const Topology& tree, const Objective& objective) {
  const int32_t nodes = tree.nodes();
  const int32_t leaves = tree.leaves();
  first_leaf_.resize(nodes);
  next_fork_.resize(nodes);
  leaf_nodes_.resize(leaves);
  int32_t seen = 0;
  for (int32_t node = 0; node < nodes; ++node) {
    first_leaf_[node] = seen;
    leaf_nodes_[seen] = node;
    seen += tree.IsFork(node) ? 0 : 1;
    // The nearest fork that has this node in its first child, or else node 0.
    const int32_t parent = tree.parent[node];
    next_fork_[node] = node == parent + 1 ? parent : next_fork_[parent];
  }

  columns_.resize(leaves);
  masses_.assign(PaddedWidth(leaves), 0);
  first_strip_.resize(leaves + 1);
  strips_.clear();
  pairs_before_.resize(leaves + 1);
  strips_.push_back({.leaf = 0, .fork = 0, .begin = 1, .end = leaves});
  for (int32_t leaf = 0; leaf < leaves; ++leaf) {
    columns_[leaf] = tree.column[leaf_nodes_[leaf]];
    masses_[leaf] = objective.masses[columns_[leaf]];
    int32_t begin = leaf + 1;
    for (int32_t fork = next_fork_[leaf_nodes_[leaf]]; fork != 0;
         fork = next_fork_[fork]) {
      const int32_t end = first_leaf_[fork] + (tree.size[fork] + 1) / 2;
      strips_.push_back(
          {.leaf = leaf, .fork = fork, .begin = begin, .end = end});
      begin = end;
    }
    first_strip_[leaf + 1] = strips_.size();
    pairs_before_[leaf + 1] =
        pairs_before_[leaf] + masses_.size() - FirstWeight(leaf);
  }
  weighting_ = objective.weighting;
  DivideIntoShares();
}

void NormalEquations::DivideIntoShares() {
  const size_t pairs = pairs_before_.back();
  shares_.resize(SharesFor(pairs));
  // A leaf costs its pairs, and the reading of its whole row. The last leaf has
  // no pairs of its own.
  const size_t row_cost = problem_.width() / 4;
  const auto last = static_cast<int32_t>(columns_.size()) - 1;
  const size_t cost = pairs + last * row_cost;
  int32_t leaf = 0;
  for (size_t index = 0; index < shares_.size(); ++index) {
    shares_[index].first_leaf = leaf;
    const size_t end_cost = cost * (index + 1) / shares_.size();
    while (leaf < last && pairs_before_[leaf] + leaf * row_cost < end_cost) {
      ++leaf;
    }
    shares_[index].end_leaf = leaf;
  }
}

Depths NormalEquations::FindDepths(const Topology& tree,
                                   absl::Span<const double> lengths) {
  node_depths_.resize(tree.nodes());
  for (int32_t node = 1; node < tree.nodes(); ++node) {
    node_depths_[node] = node_depths_[tree.parent[node]] + lengths[node];
  }
  leaf_depths_.resize(masses_.size());
  for (size_t leaf = 0; leaf < leaf_nodes_.size(); ++leaf) {
    leaf_depths_[leaf] = node_depths_[leaf_nodes_[leaf]];
  }
  return {leaf_depths_.data(), node_depths_.data()};
}

absl::Span<const Strip> NormalEquations::Strips(int32_t leaf) const {
  return {strips_.data() + first_strip_[leaf],
          first_strip_[leaf + 1] - first_strip_[leaf]};
}

float* NormalEquations::KeptWeights(int32_t leaf) {
  if (pairs_before_[leaf + 1] > kept_weights_.size()) return nullptr;
  return kept_weights_.data() + (pairs_before_[leaf] - FirstWeight(leaf));
}

void NormalEquations::Weigh(int32_t leaf, Rows& rows, float* weights) {
  const size_t leaves = columns_.size();
  const int32_t* columns = columns_.data();
  const float* row = problem_.Row(columns[leaf], rows.by_column());
  float* distances = rows.distances();
#pragma GCC unroll 8
  for (size_t other = leaf + 1; other < leaves; ++other) {
    distances[other] = row[columns[other]];
  }
  const size_t from = FirstWeight(leaf);
  WeighRow(weighting_, distances + from, masses_[leaf], masses_.data() + from,
           masses_.size() - from, weights + from);
}

bool NormalEquations::Report(int32_t leaf) {
  constexpr int32_t kRowsPerReport = 64;
  return leaf % kRowsPerReport != 0 ||
         meter_.Add(kRowsPerReport * masses_.size() / 2);
}

void NormalEquations::MeasureShare(Depths depths, Share& share) {
  const size_t width = masses_.size();
  const PairTotals weight_totals =
      share.weights.Clear(width, next_fork_.size());
  const PairTotals error_totals = share.values.Clear(width, next_fork_.size());
  share.sum_of_squares = 0;
  Rows rows(problem_.width());
  for (int32_t leaf = share.first_leaf; leaf < share.end_leaf && Report(leaf);
       ++leaf) {
    float* weights = KeptWeights(leaf);
    if (weights == nullptr) weights = rows.weights();
    Weigh(leaf, rows, weights);
    share.sum_of_squares +=
        MeasureStrips(Strips(leaf), rows.distances(), weights, depths,
                      weight_totals, error_totals);
  }
}

void NormalEquations::MultiplyShare(Depths depths, Share& share) {
  const PairTotals totals =
      share.values.Clear(masses_.size(), next_fork_.size());
  std::optional<Rows> rows;
  for (int32_t leaf = share.first_leaf; leaf < share.end_leaf && Report(leaf);
       ++leaf) {
    float* weights = KeptWeights(leaf);
    if (weights == nullptr) {
      if (!rows) rows.emplace(problem_.width());
      weights = rows->weights();
      Weigh(leaf, *rows, weights);
    }
    WeighPaths(Strips(leaf), weights, depths, totals);
  }
}

// The pairs that cross a branch are those with a leaf below it, less twice
// those with their fork below it. Leaves the grand totals in the first share.
void NormalEquations::TotalByBranch(const Topology& tree,
                                    Totals Share::* totals,
                                    std::vector<double>& by_branch) {
  Totals& sum = shares_[0].*totals;
  for (size_t index = 1; index < shares_.size(); ++index) {
    sum.Add(shares_[index].*totals);
  }
  by_branch.resize(tree.nodes());
  for (int32_t node = 0; node < tree.nodes(); ++node) {
    by_branch[node] = -2 * sum.forks[node];
  }
  for (size_t leaf = 0; leaf < leaf_nodes_.size(); ++leaf) {
    by_branch[leaf_nodes_[leaf]] = sum.leaves[leaf];
  }
  for (int32_t node = tree.nodes() - 1; node > 1; --node) {
    by_branch[tree.parent[node]] += by_branch[node];
  }
  by_branch[0] = 0;
}

void NormalEquations::Measure(const Topology& tree, const Objective& objective,
                              Measures& measures) {
  LayOut(tree, objective);
  const Depths depths = FindDepths(tree, tree.length);
  ParallelFor(shares_.size(),
              [&](size_t index) { MeasureShare(depths, shares_[index]); });
  measures.sum_of_squares = 0;
  for (const Share& share : shares_) {
    measures.sum_of_squares += share.sum_of_squares;
  }
  TotalByBranch(tree, &Share::values, measures.half_gradient);
  TotalByBranch(tree, &Share::weights, measures.crossing_weight);
  measures.fork_weight = shares_[0].weights.forks;
}

void NormalEquations::Multiply(const Topology& tree,
                               absl::Span<const double> lengths,
                               std::vector<double>& product) {
  const Depths depths = FindDepths(tree, lengths);
  ParallelFor(shares_.size(),
              [&](size_t index) { MultiplyShare(depths, shares_[index]); });
  TotalByBranch(tree, &Share::values, product);
}

}  // namespace docdyn::fit
