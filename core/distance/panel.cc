#include "core/distance/panel.h"

#include <algorithm>

#include "core/base/large_buffer.h"
#include "core/distance/cost_model.h"
#include "core/distance/upper_bound.h"

namespace docdyn {
namespace {

// Tokens below this are renumbered through an array, and others by hashing.
constexpr Token kLowTokens = 1 << 22;

// Below this length, a pair is computed as quickly as it is bounded.
constexpr size_t kShortestToBound = 1500;
// The search for a bound may follow one shared run for so many cells, which
// keeps it to a part of the time that it can save.
constexpr size_t kCellsPerRun = 50'000;

size_t TotalWords(absl::Span<const TokenSpan> texts) {
  size_t words = 0;
  for (const TokenSpan text : texts) words += text.size();
  return words;
}

}  // namespace

Panel::Panel(absl::Span<const TokenSpan> lanes)
    : shape_(NativeSlicedShape()), words_(TotalWords(lanes)) {
  Token* next = words_.data();
  for (const TokenSpan lane : lanes) {
    lanes_.emplace_back(next, lane.size());
    for (const Token word : lane) {
      Token& number = NumberOf(word);
      if (number == 0) number = ++word_count_;
      *next++ = number;
    }
  }
  for (size_t begin = 0; begin < lanes.size(); begin += shape_.lanes) {
    Group& group = groups_.emplace_back(
        Group{begin, begin, std::min(begin + shape_.lanes, lanes.size())});
    for (size_t end = begin + 1; end <= group.end; ++end) {
      if (SlicedExcess(begin, end) <= SlicedExcess(begin, group.sliced_end)) {
        group.sliced_end = end;
      }
    }
  }
}

inline Token& Panel::NumberOf(Token word) {
  if (word >= low_numbers_.size()) [[unlikely]] {
    if (word >= kLowTokens) return high_numbers_[word];
    low_numbers_.resize(std::min(2 * word + 1, kLowTokens));
  }
  return low_numbers_[word];
}

double Panel::SlicedExcess(size_t begin, size_t end) const {
  if (begin >= end) return 0;
  const TokenSpan longest = lanes_[end - 1];
  return kSlicedBreakEven * shape_.lanes * longest.size() -
         (longest.end() - lanes_[begin].begin());
}

void Panel::Compare(absl::Span<const Row> rows, KernelMemory& memory) {
  size_t words = 0;
  for (const Row& row : rows) words += row.text.size();
  LargeBuffer<Token> renumbered(words);
  std::vector<Row> own_rows;
  Token* next = renumbered.data();
  for (const Row& row : rows) {
    own_rows.push_back({{next, row.text.size()}, row.distances});
    for (const Token word : row.text) *next++ = NumberOf(word);
    SetUpperBounds(own_rows.back());
  }
  if (memory.slots.size() <= word_count_) memory.slots.resize(word_count_ + 1);
  for (Group& group : groups_) CompareGroup(group, own_rows, memory);
}

void Panel::SetUpperBounds(const Row& row) const {
  std::ranges::fill(row.distances, row.text.size());
  std::optional<UpperBound> bound;
  // From the lane nearest in length, for as long as it mostly pays.
  int patience = 2;
  for (size_t lane = row.distances.size(); lane-- > 0 && patience > 0;) {
    const TokenSpan other = lanes_[lane];
    if (other.size() < kShortestToBound) break;
    if (!bound) bound.emplace(row.text);
    row.distances[lane] =
        bound->To(other, other.size() * other.size() / kCellsPerRun);
    const size_t shared_words = row.text.size() - row.distances[lane];
    patience += shared_words > other.size() / 4 ? 2 : -1;
  }
}

void Panel::CompareGroup(Group& group, absl::Span<const Row> rows,
                         KernelMemory& memory) {
  const size_t sliced_size = group.sliced_end - group.begin;
  const auto lanes = lanes_.data() + group.begin;
  std::vector<Comparison> sliced;
  std::vector<Comparison> myers;
  double saving = 0;
  for (const Row& row : rows) {
    const size_t end = std::min(row.distances.size(), group.end);
    if (end <= group.begin) continue;
    const size_t sliced_end = std::min(end, group.sliced_end);
    const double excess = SlicedExcess(group.begin, sliced_end);
    const size_t split = excess < 0 ? sliced_end - group.begin : 0;
    saving -= std::min(excess, 0.0) * row.text.size();
    uint32_t* distances = row.distances.data() + group.begin;
    sliced.push_back({row.text, 0, split, distances});
    myers.push_back({row.text, split, end - group.begin, distances});
  }
  if (!group.table &&
      saving > kSlicedTableWordCells * TotalWords({lanes, sliced_size})) {
    group.table.emplace(absl::MakeSpan(lanes, sliced_size), shape_,
                        memory.slots);
  }
  if (group.table) {
    CompareBySlices(*group.table, sliced, memory);
  } else {
    for (Comparison& comparison : myers) comparison.begin = 0;
  }
  std::erase_if(myers, [](const Comparison& c) { return c.begin == c.end; });
  CompareByMyers({lanes, group.end - group.begin}, myers, memory);
}

}  // namespace docdyn
