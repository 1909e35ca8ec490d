// Compiled once for each instruction set, hence the guard that toggles.
#if defined(DOCDYN_CORE_DISTANCE_BAND_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef DOCDYN_CORE_DISTANCE_BAND_INL_H_
#undef DOCDYN_CORE_DISTANCE_BAND_INL_H_
#else
#define DOCDYN_CORE_DISTANCE_BAND_INL_H_
#endif

// What both kernels share: the sweep down the table in strips of rows, and the
// band of columns to which each strip is confined.
//
// A Kernel provides:
//   kLanes, kStripRows
//   kStageRows       the band is narrowed after this many rows
//   kStageVectors    the room that a stage's vertical steps take
//   kBatchColumns    how many columns to pass over a strip while it is loaded
//   LoadStrip(row), UnloadStrip()
//   Advance(words, rows, horizontal, vertical)
//       Takes the horizontal steps above `words` to the foot of the strip, and
//       records the vertical steps of the last column. Only the first `rows`
//       rows matter.
//   SubtractVerticalRises(vertical, rows, slack)
//   SubtractHorizontalRises(horizontal, columns, slack)
//       Take the sum of each lane's rises off its slack. `columns` is a
//       multiple of 4. Rows past the end of a lane do not rise.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "core/base/large_buffer.h"
#include "core/base/stop.h"
#include "core/distance/bits-inl.h"
#include "core/distance/kernels.h"
#include "core/distance/strip-inl.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace docdyn::HWY_NAMESPACE {

// Makes `buffer` hold at least `size` entries, whose values are unspecified.
inline uint64_t* Reserve(LargeBuffer<uint64_t>& buffer, size_t size) {
  if (buffer.size() < size) {
    buffer = LargeBuffer<uint64_t>(std::max(size, 2 * buffer.size()));
  }
  return buffer.data();
}

// The state of one text's comparison with the lanes of one vector.
//
// A path that strays d diagonals to the right of the main one must come back to
// the corner, so it costs at least 2d - (text length - lane length), plus every
// rise so far down the band's right edge. That cannot exceed the lane's upper
// bound. What is left of the bound is the lane's slack on that side, and half
// the largest slack is how far the band reaches. The left is the mirror image,
// with the rises along the columns that the band has left behind. Steps outside
// the band are taken as +1, so every value is the cost of a real path, and the
// best path, which lies inside, is exact.
template <typename Kernel>
class Band {
 public:
  // `comparison` is not empty, and counts lanes as `lanes` does.
  Band(absl::Span<const TokenSpan> lanes, const Comparison& comparison)
      : lanes_(lanes.data()),
        comparison_(comparison),
        columns_(comparison.text.size()),
        rows_(lanes[comparison.end - 1].size()),
        first_unfinished_(comparison.begin) {
    for (size_t lane = comparison.begin; lane < comparison.end; ++lane) {
      const int32_t bound = comparison.distances[lane];
      const int32_t surplus = columns_ - lanes[lane].size();
      right_slack_[lane] = bound + surplus;
      left_slack_[lane] = bound - surplus;
    }
    right_reach_ = Reach(right_slack_);
    left_reach_ = Reach(left_slack_);
    const int64_t widest = left_reach_ + right_reach_ + 2 * Kernel::kStageRows;
    capacity_ = std::min(columns_, widest + widest / 2);
  }

  int64_t rows() const { return rows_; }

  // How many uint64_t of memory it needs, which are then lent by Attach.
  size_t memory_size() const {
    return capacity_ * kStepSize + Kernel::kStageVectors * kVectorSize;
  }
  void Attach(uint64_t* memory) {
    vertical_ = memory;
    horizontal_ = memory + Kernel::kStageVectors * kVectorSize;
  }

  // Computes the strip that starts at `row`, which `kernel` has loaded.
  void Advance(const Kernel& kernel, int64_t row) {
    const int64_t next_row = row + Kernel::kStripRows;
    Extend(std::min(columns_, next_row + right_reach_));
    Retreat(row);
    kernel.Advance(comparison_.text.subspan(begin_, end_ - begin_), rows_ - row,
                   Horizontal(begin_), vertical_);
    const int64_t stage_rows = row % Kernel::kStageRows + Kernel::kStripRows;
    if (stage_rows < Kernel::kStageRows && next_row < rows_) return;

    Kernel::SubtractVerticalRises(vertical_, stage_rows, right_slack_.data());
    if (next_row < rows_) Narrow(next_row);
  }

  // Stores the distances, once every row has been computed.
  void Finish() const {
    for (size_t lane = comparison_.begin; lane < comparison_.end; ++lane) {
      const int32_t surplus = columns_ - lanes_[lane].size();
      // The surplus, plus the rises down the right edge.
      comparison_.distances[lane] += 2 * surplus - right_slack_[lane];
    }
  }

 private:
  using Slack = std::array<int32_t, Kernel::kLanes>;

  int64_t Reach(const Slack& slack) const {
    int32_t most = INT32_MIN;
    for (size_t lane = first_unfinished_; lane < comparison_.end; ++lane) {
      most = std::max(most, slack[lane]);
    }
    return most >> 1;
  }

  uint64_t* Horizontal(int64_t column) const {
    return horizontal_ + (column - origin_) * kStepSize;
  }

  // Moves the right edge forward to `end`.
  void Extend(int64_t end) {
    if (end <= end_) return;
    if (end - origin_ > capacity_) {
      std::copy(Horizontal(counted_), Horizontal(end_), horizontal_);
      origin_ = counted_;
    }
    std::fill(Horizontal(end_), Horizontal(end), 0);
    end_ = end;
  }

  // Moves the left edge forward to where the rows from `row` on need it.
  void Retreat(int64_t row) {
    begin_ = std::clamp(row - left_reach_, begin_, end_);
  }

  void Narrow(int64_t row) {
    while (std::ssize(lanes_[first_unfinished_]) <= row) ++first_unfinished_;
    right_reach_ = Reach(right_slack_);
    // Columns left behind use up slack, which may leave more behind.
    do {
      Retreat(row);
      const int64_t count = (begin_ - counted_) / 4 * 4;
      Kernel::SubtractHorizontalRises(Horizontal(counted_), count,
                                      left_slack_.data());
      counted_ += count;
      left_reach_ = Reach(left_slack_);
    } while (std::min(row - left_reach_, end_) >= counted_ + 16);
  }

  const TokenSpan* lanes_;
  Comparison comparison_;
  int64_t columns_;
  int64_t rows_;
  size_t first_unfinished_;

  Slack left_slack_ = {};
  Slack right_slack_ = {};
  int64_t left_reach_;
  int64_t right_reach_;

  // The band is the columns in [begin_, end_). Those before counted_ have been
  // taken off the left slack.
  int64_t counted_ = 0;
  int64_t begin_ = 0;
  int64_t end_ = 0;

  // The steps of up to capacity_ columns, from origin_ on.
  uint64_t* horizontal_ = nullptr;
  int64_t origin_ = 0;
  int64_t capacity_;
  // The steps down the right edge in this stage.
  uint64_t* vertical_ = nullptr;
};

template <typename Kernel>
void SweepBatch(Kernel& kernel, std::vector<Band<Kernel>>& batch,
                uint64_t* memory) {
  int64_t rows = 0;
  for (Band<Kernel>& band : batch) {
    band.Attach(memory);
    memory += band.memory_size();
    rows = std::max(rows, band.rows());
  }
  for (int64_t row = 0; row < rows; row += Kernel::kStripRows) {
    StopIfRequested();
    kernel.LoadStrip(row);
    for (Band<Kernel>& band : batch) {
      if (row < band.rows()) band.Advance(kernel, row);
    }
    kernel.UnloadStrip();
  }
  for (const Band<Kernel>& band : batch) band.Finish();
}

// Does the part of `comparisons` that concerns `lanes`, which `kernel` holds
// and whose numbers start at `first_lane`. Texts go in batches: enough to repay
// loading each strip, and few enough that their steps stay in the cache.
template <typename Kernel>
void Sweep(Kernel& kernel, absl::Span<const TokenSpan> lanes, size_t first_lane,
           absl::Span<const Comparison> comparisons, KernelMemory& memory) {
  std::vector<Band<Kernel>> batch;
  while (!comparisons.empty()) {
    batch.clear();
    size_t size = 0;
    while (!comparisons.empty() && size < Kernel::kBatchColumns * kStepSize) {
      const Comparison& whole = comparisons.front();
      comparisons.remove_prefix(1);
      const size_t begin = std::max(whole.begin, first_lane);
      const size_t end = std::min(whole.end, first_lane + lanes.size());
      if (begin >= end) continue;
      batch.emplace_back(
          lanes, Comparison{whole.text, begin - first_lane, end - first_lane,
                            whole.distances + first_lane});
      size += batch.back().memory_size();
    }
    SweepBatch(kernel, batch, Reserve(memory.steps, size));
  }
}

}  // namespace docdyn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // DOCDYN_CORE_DISTANCE_BAND_INL_H_
