// Compiled once for each instruction set, hence the guard that toggles.
#if defined(DOCDYN_CORE_DISTANCE_STRIP_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef DOCDYN_CORE_DISTANCE_STRIP_INL_H_
#undef DOCDYN_CORE_DISTANCE_STRIP_INL_H_
#else
#define DOCDYN_CORE_DISTANCE_STRIP_INL_H_
#endif

// The inner loop of both kernels: passing columns through a strip of rows.
//
// Neighbouring cells of the table differ by a step of -1, 0 or +1. A step plus
// one is called its rise.

#include <cstddef>
#include <cstdint>

#include "core/distance/bits-inl.h"
#include "core/text/token_corpus.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace docdyn::HWY_NAMESPACE {

// The two encodings of a step. Each direction has the one that saves the cell
// an inversion. A horizontal step's rise is 2 less the bits that are set.
struct HorizontalStep {
  Bits not_plus;
  Bits minus;
};
struct VerticalStep {
  Bits plus;
  Bits minus;
};

// How many uint64_t a step takes in memory.
constexpr size_t kStepSize = 2 * kVectorSize;

HWY_INLINE HorizontalStep LoadStep(const uint64_t* from) {
  return {hn::Load(kBits, from), hn::Load(kBits, from + kVectorSize)};
}
HWY_INLINE void StoreStep(HorizontalStep step, uint64_t* to) {
  hn::Store(step.not_plus, kBits, to);
  hn::Store(step.minus, kBits, to + kVectorSize);
}

// Each cell waits for the one above it. So the rows are divided into parts that
// each run a column behind the part above, and do not wait for one another.
//
// `Cells` provides Matches(word), which finds the matches of a column, and
// Advance(matches, row, horizontal, vertical), which takes a cell's steps from
// its top and left to its bottom and right.
template <int kRows, int kParts, typename Cells>
class Wavefront {
 public:
  // Takes the steps in `horizontal`, one for each of `words`, from the top of
  // the strip to its foot, and those in `vertical` from its left to its right.
  static HWY_INLINE void Run(const Cells cells, TokenSpan words,
                             uint64_t* horizontal,
                             VerticalStep (&vertical)[kRows]) {
    Column columns[kParts] = {};
    const int64_t count = words.size();
    int64_t lead = 0;
    for (; lead < kParts - 1; ++lead) {
      Tick<true>(cells, words, lead, horizontal, vertical, columns);
    }
    HWY_UNROLL(2)
    for (; lead < count; ++lead) {
      Tick<false>(cells, words, lead, horizontal, vertical, columns);
    }
    for (; lead < count + kParts - 1; ++lead) {
      Tick<true>(cells, words, lead, horizontal, vertical, columns);
    }
  }

 private:
  static_assert(kRows % kParts == 0);
  static constexpr int kPartRows = kRows / kParts;

  struct Column {
    decltype(Cells().Matches(0)) matches;
    HorizontalStep step;
  };

  // Advances every part, the first through column `lead`. At an edge, some
  // parts have no column.
  template <bool kAtEdge>
  static HWY_INLINE void Tick(const Cells& cells, TokenSpan words, int64_t lead,
                              uint64_t* horizontal, VerticalStep* vertical,
                              Column* columns) {
    const auto busy = [=](int part) {
      return !kAtEdge || static_cast<size_t>(lead - part) < words.size();
    };
    if (busy(0)) {
      columns[0] = {cells.Matches(words[lead]),
                    LoadStep(horizontal + lead * kStepSize)};
    }
    HWY_UNROLL(8)
    for (int i = 0; i < kRows; ++i) {
      const int part = i % kParts;
      const int row = part * kPartRows + i / kParts;
      if (!busy(part)) continue;
      cells.Advance(columns[part].matches, row, columns[part].step,
                    vertical[row]);
    }
    constexpr int kLast = kParts - 1;
    if (busy(kLast)) {
      StoreStep(columns[kLast].step, horizontal + (lead - kLast) * kStepSize);
    }
    HWY_UNROLL(8)
    for (int part = kLast; part > 0; --part) {
      columns[part].matches = columns[part - 1].matches;
      columns[part].step.not_plus = columns[part - 1].step.not_plus;
      columns[part].step.minus = columns[part - 1].step.minus;
    }
  }
};

}  // namespace docdyn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // DOCDYN_CORE_DISTANCE_STRIP_INL_H_
