#ifndef DOCDYN_CORE_TREE_NORMAL_EQUATIONS_H_
#define DOCDYN_CORE_TREE_NORMAL_EQUATIONS_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "core/base/large_buffer.h"
#include "core/tree/problem.h"
#include "core/tree/strip_kernels.h"
#include "core/tree/topology.h"
#include "core/tree/work_meter.h"

namespace docdyn::fit {

// For one topology the sum of squares is a quadratic in the branch lengths,
// with a matrix G whose entry for two branches is the weight of the pairs that
// cross both. G is never formed: a product takes one pass over the pairs.
// Only so many of their weights are kept from pass to pass, and the rest are
// worked out again, so that a large fit needs little memory but its matrix.
class NormalEquations {
 public:
  // Each vector is by node. Sums count a pair once.
  struct Measures {
    double sum_of_squares = 0;
    std::vector<double> half_gradient;
    std::vector<double> crossing_weight;  // Of the pairs that use a branch.
    std::vector<double> fork_weight;      // Between a fork's two children.
  };

  // Both must outlive this.
  NormalEquations(const Problem& problem, WorkMeter& meter);

  static uint64_t BytesFor(size_t leaves);

  void Measure(const Topology& tree, const Objective& objective,
               Measures& measures);

  // G times `lengths`, for the tree that was last measured.
  void Multiply(const Topology& tree, absl::Span<const double> lengths,
                std::vector<double>& product);

 private:
  struct Totals {
    PairTotals Clear(size_t leaf_count, size_t node_count);
    void Add(const Totals& other);

    std::vector<double> leaves;
    std::vector<double> forks;
  };

  // A run of leaves that one task takes. The runs depend on the tree alone and
  // their totals are added in order, so the number of threads changes nothing.
  struct Share {
    int32_t first_leaf = 0;
    int32_t end_leaf = 0;
    double sum_of_squares = 0;
    Totals weights;
    Totals values;
  };

  // A task's room for one leaf's pairs.
  struct Rows {
    explicit Rows(size_t width) : room(3 * width), width(width) {}

    float* distances() { return room.data(); }
    float* weights() { return room.data() + width; }
    float* by_column() { return room.data() + 2 * width; }

    std::vector<float> room;
    size_t width;
  };

  void LayOut(const Topology& tree, const Objective& objective);
  void DivideIntoShares();
  Depths FindDepths(const Topology& tree, absl::Span<const double> lengths);
  absl::Span<const Strip> Strips(int32_t leaf) const;
  // Where a leaf's weights are kept, by leaf, or null if they are not.
  float* KeptWeights(int32_t leaf);
  // Writes the distances and weights of a leaf's pairs with the later leaves.
  void Weigh(int32_t leaf, Rows& rows, float* weights);
  // Counts a leaf's work, and returns whether to go on.
  bool Report(int32_t leaf);
  void MeasureShare(Depths depths, Share& share);
  void MultiplyShare(Depths depths, Share& share);
  void TotalByBranch(const Topology& tree, Totals Share::* totals,
                     std::vector<double>& by_branch);

  const Problem& problem_;
  WorkMeter& meter_;
  Weighting weighting_;
  LargeBuffer<float> kept_weights_;
  std::vector<Strip> strips_;
  std::vector<Share> shares_;

  // By node.
  std::vector<int32_t> first_leaf_;
  std::vector<int32_t> next_fork_;
  std::vector<double> node_depths_;

  // By leaf, in depth-first order.
  std::vector<int32_t> leaf_nodes_;
  std::vector<int32_t> columns_;
  std::vector<float> masses_;
  std::vector<size_t> first_strip_;
  std::vector<size_t> pairs_before_;  // Padding included.
  std::vector<double> leaf_depths_;
};

}  // namespace docdyn::fit

#endif  // DOCDYN_CORE_TREE_NORMAL_EQUATIONS_H_
