#ifndef DOCDYN_CORE_DISTANCE_SLICED_TABLE_H_
#define DOCDYN_CORE_DISTANCE_SLICED_TABLE_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "core/base/large_buffer.h"
#include "core/text/token_corpus.h"

namespace docdyn {

struct SlicedShape {
  size_t lanes = 0;  // The bits in a vector.
  size_t strip_rows = 0;
};

// For a few rows, the lanes in which each word stands. Lane n is bit n / B of
// byte n % B, in a vector of B bytes.
//
// A vector for every word and row would overflow the cache, yet nearly all of
// them have one bit set or none. Those are shared, through offsets.
struct SlicedStrip {
  // Slot 0 stands for all words that are absent, and this one for the end of a
  // lane: it is in every row past the lane's last word.
  static constexpr uint16_t kEndedSlot = 1;
  static constexpr uint16_t kFirstWordSlot = 2;

  // The word in each slot from kFirstWordSlot on.
  std::vector<Token> words;
  // By slot and row, where the vector starts in `vectors`.
  std::vector<uint16_t> offsets;
  LargeBuffer<uint64_t> vectors;
};

// A vector's worth of lanes, prepared for CompareBySlices.
class SlicedTable {
 public:
  // `lanes`, of which there are from 1 to shape.lanes, go from short to long
  // and must outlive the table. `slots` is as in KernelMemory.
  SlicedTable(absl::Span<const TokenSpan> lanes, SlicedShape shape,
              std::vector<uint16_t>& slots);

  absl::Span<const TokenSpan> lanes() const { return lanes_; }
  const SlicedStrip& strip(size_t index) const { return strips_[index]; }

 private:
  absl::Span<const TokenSpan> lanes_;
  std::vector<SlicedStrip> strips_;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_DISTANCE_SLICED_TABLE_H_
