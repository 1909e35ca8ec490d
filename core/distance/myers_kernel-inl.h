// Compiled once for each instruction set, hence the guard that toggles.
#if defined(DOCDYN_CORE_DISTANCE_MYERS_KERNEL_INL_H_) == \
    defined(HWY_TARGET_TOGGLE)
#ifdef DOCDYN_CORE_DISTANCE_MYERS_KERNEL_INL_H_
#undef DOCDYN_CORE_DISTANCE_MYERS_KERNEL_INL_H_
#else
#define DOCDYN_CORE_DISTANCE_MYERS_KERNEL_INL_H_
#endif

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "core/distance/band-inl.h"
#include "core/distance/bits-inl.h"
#include "core/distance/kernels.h"
#include "core/distance/strip-inl.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace docdyn::HWY_NAMESPACE {

// Myers' bit-vector algorithm (J. ACM 46, 1999). Each uint64_t of a vector
// holds a limb of one lane: 63 rows, and a spare bit that catches the carry.
class MyersKernel {
 public:
  static constexpr size_t kLanes = kVectorSize;
  static constexpr int64_t kLimbRows = 63;
  // As many as stay in registers.
  static constexpr int64_t kStripLimbs = kRoomy ? 6 : 4;
  static constexpr int64_t kStripRows = kStripLimbs * kLimbRows;
  static constexpr int64_t kStageRows = kStripRows;
  static constexpr size_t kStageVectors = 1;
  static constexpr size_t kBatchColumns = 16384;

  explicit MyersKernel(KernelMemory& memory) : memory_(memory) {}

  void set_lanes(absl::Span<const TokenSpan> lanes) { lanes_ = lanes; }

  // Gives each word of the strip a slot in a table of the rows that it matches.
  // Slot 0, for all other words, matches none.
  void LoadStrip(int64_t row) {
    uint16_t* slots = memory_.slots.data();
    size_t count = 0;
    for (size_t lane = 0; lane < lanes_.size(); ++lane) {
      const TokenSpan words = StripOf(lane, row);
      lane_rows_[lane] = words.size();
      for (const Token word : words) {
        const uint16_t slot = slots[word];
        words_[count] = word;
        count += slot == 0;
        slots[word] = slot | (-(slot == 0) & count);
      }
    }
    word_count_ = count;
    slot_size_ = Limbs(lane_rows_[lanes_.size() - 1]) * kVectorSize;
    uint64_t* matches = Reserve(memory_.matches, (count + 1) * slot_size_);
    std::fill_n(matches, (count + 1) * slot_size_, 0);
    for (size_t lane = 0; lane < lanes_.size(); ++lane) {
      MarkMatches(StripOf(lane, row), matches + lane);
    }
  }

  void UnloadStrip() {
    for (size_t i = 0; i < word_count_; ++i) memory_.slots[words_[i]] = 0;
  }

  // Records only the sum of the vertical rises, which is all that is needed.
  template <int64_t kLimbs = kStripLimbs>
  void Advance(TokenSpan words, int64_t rows, uint64_t* horizontal,
               uint64_t* vertical) const {
    if constexpr (kLimbs > 1) {
      if (Limbs(rows) < kLimbs) {
        return Advance<kLimbs - 1>(words, rows, horizontal, vertical);
      }
    }
    VerticalStep steps[kLimbs];
    HWY_UNROLL(8)
    for (VerticalStep& step : steps) {
      step = {hn::Set(kBits, ~kSpareBit), hn::Zero(kBits)};
    }
    Wavefront<kLimbs, kRoomy ? kLimbs : 1, Cells>::Run(
        {memory_.slots.data(), memory_.matches.data(), slot_size_}, words,
        horizontal, steps);

    Bits rises = hn::Zero(kBits);
    HWY_UNROLL(8)
    for (int64_t limb = 0; limb < kLimbs; ++limb) {
      const Bits in_lane = RowsInLane(limb);
      rises = rises + hn::PopulationCount(steps[limb].plus & in_lane) +
              hn::PopulationCount(hn::AndNot(steps[limb].minus, in_lane));
    }
    hn::Store(rises, kBits, vertical);
  }

  static void SubtractVerticalRises(const uint64_t* vertical, int64_t /*rows*/,
                                    int32_t* slack) {
    for (size_t lane = 0; lane < kLanes; ++lane) slack[lane] -= vertical[lane];
  }

  static void SubtractHorizontalRises(const uint64_t* horizontal,
                                      int64_t columns, int32_t* slack) {
    Bits rises = hn::Set(kBits, 2 * columns);
    for (int64_t i = 0; i < 2 * columns; ++i) {
      rises = rises - hn::Load(kBits, horizontal + i * kVectorSize);
    }
    HWY_ALIGN uint64_t sums[kLanes];
    hn::Store(rises, kBits, sums);
    for (size_t lane = 0; lane < kLanes; ++lane) slack[lane] -= sums[lane];
  }

 private:
  static constexpr uint64_t kSpareBit = uint64_t{1} << kLimbRows;

  // Here a limb is one cell, and a horizontal step is in the lowest bit.
  struct Cells {
    HWY_INLINE const uint64_t* Matches(Token word) const {
      return table + slots[word] * slot_size;
    }

    static HWY_INLINE void Advance(const uint64_t* matches, int limb,
                                   HorizontalStep& horizontal,
                                   VerticalStep& vertical) {
      const Bits match = hn::Load(kBits, matches + limb * kVectorSize);
      // A horizontal -1 runs down from a match through vertical +1 steps, just
      // as a carry runs through ones.
      const Bits starts = match & vertical.plus;
      const Bits sum = starts + (vertical.plus + horizontal.minus);
      const Bits minus_above = hn::Xor3(starts, vertical.plus, sum);
      const Bits not_plus =
          EitherButNot(match | vertical.plus, sum, vertical.minus);
      const Bits shifted = not_plus + not_plus;
      const Bits not_plus_above = shifted | horizontal.not_plus;
      const Bits level = match | vertical.minus;
      vertical.plus =
          EitherButNot(minus_above, hn::AndNot(level, not_plus_above),
                       hn::Set(kBits, kSpareBit));
      vertical.minus = hn::AndNot(not_plus_above, level);
      horizontal.not_plus = hn::ShiftRight<kLimbRows>(shifted);
      horizontal.minus = hn::ShiftRight<kLimbRows>(sum);
    }

    const uint16_t* slots;
    const uint64_t* table;
    size_t slot_size;
  };

  static int64_t Limbs(int64_t rows) {
    return (rows + kLimbRows - 1) / kLimbRows;
  }

  TokenSpan StripOf(size_t lane, size_t row) const {
    return lanes_[lane].subspan(std::min(row, lanes_[lane].size()), kStripRows);
  }

  void MarkMatches(TokenSpan words, uint64_t* limb) const {
    const uint16_t* slots = memory_.slots.data();
    const size_t slot_size = slot_size_;
    for (size_t top = 0; top < words.size(); top += kLimbRows) {
      uint64_t bit = 1;
      for (const Token word : words.subspan(top, kLimbRows)) {
        limb[slots[word] * slot_size] |= bit;
        bit <<= 1;
      }
      limb += kVectorSize;
    }
  }

  // The bits of `limb` whose rows lie before the end of their lane.
  Bits RowsInLane(int64_t limb) const {
    HWY_ALIGN uint64_t masks[kLanes];
    for (size_t lane = 0; lane < kLanes; ++lane) {
      const int64_t rows = std::clamp<int64_t>(
          lane_rows_[lane] - limb * kLimbRows, 0, kLimbRows);
      masks[lane] = (uint64_t{1} << rows) - 1;
    }
    return hn::Load(kBits, masks);
  }

  KernelMemory& memory_;
  absl::Span<const TokenSpan> lanes_;

  // Of the loaded strip.
  int64_t lane_rows_[kLanes] = {};
  Token words_[kLanes * kStripRows];
  size_t word_count_ = 0;
  size_t slot_size_ = 0;
};

inline void CompareByMyers(absl::Span<const TokenSpan> lanes,
                           absl::Span<const Comparison> comparisons,
                           KernelMemory& memory) {
  MyersKernel kernel(memory);
  for (size_t first = 0; first < lanes.size(); first += MyersKernel::kLanes) {
    const auto group = lanes.subspan(first, MyersKernel::kLanes);
    kernel.set_lanes(group);
    Sweep(kernel, group, first, comparisons, memory);
  }
}

}  // namespace docdyn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // DOCDYN_CORE_DISTANCE_MYERS_KERNEL_INL_H_
