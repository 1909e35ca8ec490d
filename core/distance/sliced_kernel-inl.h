// Compiled once for each instruction set, hence the guard that toggles.
#if defined(DOCDYN_CORE_DISTANCE_SLICED_KERNEL_INL_H_) == \
    defined(HWY_TARGET_TOGGLE)
#ifdef DOCDYN_CORE_DISTANCE_SLICED_KERNEL_INL_H_
#undef DOCDYN_CORE_DISTANCE_SLICED_KERNEL_INL_H_
#else
#define DOCDYN_CORE_DISTANCE_SLICED_KERNEL_INL_H_
#endif

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "absl/types/span.h"
#include "core/distance/band-inl.h"
#include "core/distance/bits-inl.h"
#include "core/distance/kernels.h"
#include "core/distance/sliced_table.h"
#include "core/distance/strip-inl.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace docdyn::HWY_NAMESPACE {

// Each bit of a vector belongs to a different lane, so a cell takes no shift or
// carry: only eight logic operations, or five with AVX-512.
class SlicedKernel {
 public:
  static constexpr size_t kLanes = 64 * kVectorSize;
  // The vertical steps of a strip stay in registers.
  static constexpr int64_t kStripRows = kRoomy ? 8 : 4;
  static constexpr int64_t kStageRows = 32;
  static constexpr size_t kStageVectors = 2 * kStageRows;
  static constexpr size_t kBatchColumns = 5120;

  SlicedKernel(const SlicedTable& table, KernelMemory& memory)
      : table_(table), slots_(memory.slots.data()) {}

  void LoadStrip(int64_t row) {
    strip_ = &table_.strip(row / kStripRows);
    row_in_stage_ = row % kStageRows;
    uint16_t slot = SlicedStrip::kFirstWordSlot;
    for (const Token word : strip_->words) slots_[word] = slot++;
  }

  void UnloadStrip() {
    for (const Token word : strip_->words) slots_[word] = 0;
  }

  void Advance(TokenSpan words, int64_t /*rows*/, uint64_t* horizontal,
               uint64_t* vertical) const {
    VerticalStep steps[kStripRows];
    HWY_UNROLL(8)
    for (VerticalStep& step : steps) {
      step = {hn::Set(kBits, ~uint64_t{0}), hn::Zero(kBits)};
    }
    const Cells cells = {slots_, strip_->offsets.data(),
                         strip_->vectors.data()};
    Wavefront<kStripRows, kRoomy ? 4 : 1, Cells>::Run(cells, words, horizontal,
                                                      steps);

    // In the horizontal encoding, so that one function can add up both.
    const uint16_t* ends = cells.offsets + SlicedStrip::kEndedSlot * kStripRows;
    HWY_UNROLL(8)
    for (int64_t row = 0; row < kStripRows; ++row) {
      const Bits ended = hn::LoadU(kBits, cells.vectors + ends[row]);
      StoreStep({hn::Not(steps[row].plus) | ended, steps[row].minus | ended},
                vertical + (row_in_stage_ + row) * kStepSize);
    }
  }

  static void SubtractVerticalRises(const uint64_t* vertical, int64_t rows,
                                    int32_t* slack) {
    SubtractHorizontalRises(vertical, rows, slack);
  }

  static void SubtractHorizontalRises(const uint64_t* horizontal,
                                      int64_t columns, int32_t* slack) {
    constexpr int64_t kMostInAByte = 124;
    for (int64_t first = 0; first < columns; first += kMostInAByte) {
      const int32_t steps = std::min(columns - first, kMostInAByte);
      HWY_ALIGN uint64_t counts[8 * kVectorSize];
      CountBits(horizontal + first * kStepSize, 2 * steps, counts);
      const auto* bytes = reinterpret_cast<const uint8_t*>(counts);
      for (size_t lane = 0; lane < kLanes; ++lane) {
        slack[lane] -= 2 * steps - bytes[lane];
      }
    }
  }

 private:
  struct Cells {
    HWY_INLINE const uint16_t* Matches(Token word) const {
      return offsets + slots[word] * kStripRows;
    }

    HWY_INLINE void Advance(const uint16_t* matches, int row,
                            HorizontalStep& horizontal,
                            VerticalStep& vertical) const {
      // Whether the cell equals the one above and to the left of it.
      const Bits level = hn::Or3(hn::LoadU(kBits, vectors + matches[row]),
                                 horizontal.minus, vertical.minus);
      const Bits minus = level & vertical.plus;
      const Bits not_plus = EitherButNot(vertical.plus, level, vertical.minus);
      vertical.minus = hn::AndNot(horizontal.not_plus, level);
      vertical.plus = OrButNot(horizontal.minus, horizontal.not_plus, level);
      horizontal.not_plus = not_plus;
      horizontal.minus = minus;
    }

    const uint16_t* slots;
    const uint16_t* offsets;
    const uint64_t* vectors;
  };

  // Adds two bits to `digit`, in every lane, and returns the carry.
  static HWY_INLINE Bits AddBits(Bits& digit, Bits a, Bits b) {
    const Bits carry = Majority(a, b, digit);
    digit = hn::Xor3(a, b, digit);
    return carry;
  }

  // Adds 2^kLevel vectors to the lowest kLevel digits, and returns the carry.
  template <int kLevel>
  static HWY_INLINE Bits AddVectors(const uint64_t* vectors, Bits* digits) {
    if constexpr (kLevel == 0) {
      return hn::Load(kBits, vectors);
    } else {
      const Bits a = AddVectors<kLevel - 1>(vectors, digits);
      const Bits b = AddVectors<kLevel - 1>(
          vectors + (kVectorSize << (kLevel - 1)), digits);
      return AddBits(digits[kLevel - 1], a, b);
    }
  }

  // One of the three rounds that transpose 8 x 8 bits in every byte position.
  template <int kShift>
  static HWY_INLINE void SwapBits(Bits* digits, uint64_t mask) {
    HWY_UNROLL(8)
    for (int low = 0; low < 8; ++low) {
      if (low & kShift) continue;
      Bits& high = digits[low | kShift];
      const Bits change =
          (hn::ShiftRight<kShift>(digits[low]) ^ high) & hn::Set(kBits, mask);
      high = high ^ change;
      digits[low] = digits[low] ^ hn::ShiftLeft<kShift>(change);
    }
  }

  // Stores a byte for each lane: how many of `count` vectors have its bit set.
  // `count` is a multiple of 8.
  static void CountBits(const uint64_t* vectors, int count, uint64_t* counts) {
    Bits digits[8];
    HWY_UNROLL(8)
    for (Bits& digit : digits) digit = hn::Zero(kBits);
    for (int i = 0; i < count; i += 8) {
      Bits carry = AddVectors<3>(vectors + i * kVectorSize, digits);
      HWY_UNROLL(8)
      for (int place = 3; place < 8; ++place) {
        const Bits next = digits[place] & carry;
        digits[place] = digits[place] ^ carry;
        carry = next;
      }
    }
    SwapBits<4>(digits, 0x0F0F0F0F0F0F0F0F);
    SwapBits<2>(digits, 0x3333333333333333);
    SwapBits<1>(digits, 0x5555555555555555);
    HWY_UNROLL(8)
    for (int i = 0; i < 8; ++i) {
      hn::Store(digits[i], kBits, counts + i * kVectorSize);
    }
  }

  const SlicedTable& table_;
  uint16_t* slots_;
  const SlicedStrip* strip_ = nullptr;
  int64_t row_in_stage_ = 0;
};

inline SlicedShape NativeSlicedShape() {
  return {SlicedKernel::kLanes, SlicedKernel::kStripRows};
}

inline void CompareBySlices(const SlicedTable& table,
                            absl::Span<const Comparison> comparisons,
                            KernelMemory& memory) {
  SlicedKernel kernel(table, memory);
  Sweep(kernel, table.lanes(), 0, comparisons, memory);
}

}  // namespace docdyn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // DOCDYN_CORE_DISTANCE_SLICED_KERNEL_INL_H_
