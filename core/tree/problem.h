#ifndef DOCDYN_CORE_TREE_PROBLEM_H_
#define DOCDYN_CORE_TREE_PROBLEM_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "core/base/large_buffer.h"
#include "core/tree/row_kernels.h"
#include "core/tree/work_meter.h"

namespace docdyn::fit {

// What a fit minimises: the sum over pairs of leaves of weight * error^2.
// Masses are by column, and padded.
struct Objective {
  Weighting weighting;
  std::vector<float> masses;
};

// A distance matrix made ready for fitting. Distances are scaled to below one.
// Leaves are put in an order that depends on the distances alone, so that the
// order of the rows cannot change the tree.
class Problem {
 public:
  enum class Duplicates { kCollapse, kKeep };

  // What `table` points to must outlive the problem. `names`, which may be
  // empty, order the rows that are alike in every way.
  Problem(DistanceTable table, absl::Span<const std::string> names,
          Duplicates duplicates, WorkMeter& meter);

  // The most memory that its copy of distances takes.
  static uint64_t BytesFor(size_t rows);

  // The column of each leaf.
  const std::vector<int32_t>& leaves() const { return leaves_; }

  // The rows of the table that a leaf stands for.
  absl::Span<const int32_t> Documents(int32_t column) const {
    return documents_[column];
  }

  // The padded number of columns.
  size_t width() const { return PaddedWidth(documents_.size()); }

  // A leaf's distances, which may be put in `scratch`.
  const float* Row(int32_t column, float* scratch) const {
    if (copy_.size() > 0) return copy_.data() + column * width();
    LoadDistances(table_, column, scratch);
    return scratch;
  }

  // The distance in the table that is a distance of one here.
  double unit() const { return 1.0 / table_.scale; }

  Objective ObjectiveFor(double power) const;

 private:
  void ChooseScale(absl::Span<const RowSummary> summaries);
  void CollectLeaves(absl::Span<const int32_t> order,
                     absl::Span<const uint64_t> keys, Duplicates duplicates,
                     WorkMeter& meter);
  void CopyLeaves(WorkMeter& meter);

  DistanceTable table_;
  float smallest_positive_ = 1;
  std::vector<int32_t> leaves_;
  std::vector<std::vector<int32_t>> documents_;
  // The leaves' distances alone, where that takes little memory.
  LargeBuffer<float> copy_;
};

}  // namespace docdyn::fit

#endif  // DOCDYN_CORE_TREE_PROBLEM_H_
