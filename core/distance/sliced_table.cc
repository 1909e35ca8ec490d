#include "core/distance/sliced_table.h"

#include <algorithm>
#include <bit>

namespace docdyn {
namespace {

static_assert(std::endian::native == std::endian::little);

// Builds strips one after another. Its loops avoid branches, since whether a
// word has been seen before cannot be predicted.
//
// A strip's vectors start with one of zeros, then 64 that each have one bit of
// their first uint64_t set. Reading one of those from a little before its start
// moves the bit to any other uint64_t, so together they serve every lane.
class StripBuilder {
 public:
  StripBuilder(absl::Span<const TokenSpan> lanes, SlicedShape shape,
               uint16_t* slots)
      : lanes_(lanes),
        rows_(shape.strip_rows),
        vector_size_(shape.lanes / 64),
        slots_(slots),
        words_(lanes.size() * rows_ + SlicedStrip::kFirstWordSlot),
        cells_(lanes.size() * rows_) {}

  SlicedStrip Build(size_t top) {
    SlicedStrip strip;
    const size_t slot_count = AssignSlots(top);
    strip.words.assign(words_.begin() + SlicedStrip::kFirstWordSlot,
                       words_.begin() + slot_count);
    for (const Token word : strip.words) slots_[word] = 0;
    strip.offsets.resize(slot_count * rows_);
    strip.vectors = LargeBuffer<uint64_t>(AssignVectors(strip.offsets.data()));
    SetBits(strip.offsets.data(), strip.vectors);
    return strip;
  }

 private:
  // Which bit of a vector is `lane`'s.
  size_t Position(size_t lane) const {
    const size_t bytes = 8 * vector_size_;
    return (lane & (bytes - 1)) * 8 + (lane >> std::countr_zero(bytes));
  }

  // Fills words_ and cells_, and returns the number of slots.
  size_t AssignSlots(size_t top) {
    size_t count = SlicedStrip::kFirstWordSlot;
    uint16_t* cell = cells_.data();
    for (const TokenSpan lane : lanes_) {
      size_t row = 0;
      for (const Token word : lane.subspan(std::min(top, lane.size()), rows_)) {
        const bool is_new = slots_[word] == 0;
        const uint16_t slot = slots_[word] | (-is_new & count);
        slots_[word] = slot;
        words_[count] = word;
        count += is_new;
        *cell++ = slot * rows_ + row++;
      }
      while (row < rows_) *cell++ = SlicedStrip::kEndedSlot * rows_ + row++;
    }
    return count;
  }

  // Points each offset at a shared vector while one lane has its word, and at
  // its own from the second on. Returns the size of all vectors.
  size_t AssignVectors(uint16_t* offsets) const {
    const uint32_t first_own = 65 * vector_size_;
    uint32_t size = first_own;
    const uint16_t* cell = cells_.data();
    for (size_t lane = 0; lane < lanes_.size(); ++lane) {
      const size_t position = Position(lane);
      const uint32_t shared =
          (1 + position % 64) * vector_size_ - position / 64;
      for (size_t row = 0; row < rows_; ++row, ++cell) {
        const uint32_t offset = offsets[*cell];
        const uint32_t if_first = -(offset == 0);
        const uint32_t if_second = -(offset - 1 < first_own - 1);
        offsets[*cell] =
            (if_first & shared) | (if_second & size) | (~if_second & offset);
        size += if_second & vector_size_;
      }
    }
    return size;
  }

  void SetBits(const uint16_t* offsets, LargeBuffer<uint64_t>& vectors) const {
    std::fill_n(vectors.data(), vectors.size(), 0);
    const uint16_t* cell = cells_.data();
    for (size_t lane = 0; lane < lanes_.size(); ++lane) {
      const size_t position = Position(lane);
      uint64_t* part = vectors.data() + position / 64;
      const uint64_t bit = uint64_t{1} << position % 64;
      for (const uint16_t* end = cell + rows_; cell < end; ++cell) {
        part[offsets[*cell]] |= bit;
      }
    }
  }

  absl::Span<const TokenSpan> lanes_;
  size_t rows_;
  size_t vector_size_;
  uint16_t* slots_;
  std::vector<Token> words_;
  // By lane and row, an index into the strip's offsets.
  std::vector<uint16_t> cells_;
};

}  // namespace

SlicedTable::SlicedTable(absl::Span<const TokenSpan> lanes, SlicedShape shape,
                         std::vector<uint16_t>& slots)
    : lanes_(lanes) {
  StripBuilder builder(lanes, shape, slots.data());
  for (size_t top = 0; top < lanes.back().size(); top += shape.strip_rows) {
    strips_.push_back(builder.Build(top));
  }
}

}  // namespace docdyn
