#include "core/lineage/subjects.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace docdyn::lineage {
namespace {

// A key word this far into a text counts half as much as at its start.
constexpr float kOpeningWords = 20;

}  // namespace

Subjects::Subjects(absl::Span<const TokenSpan> texts, size_t vocabulary_size)
    : weights_(vocabulary_size) {
  struct Usage {
    uint64_t times = 0;
    uint32_t holders = 0;
    uint32_t last_holder = 0;  // From 1.
  };
  std::vector<Usage> usages(vocabulary_size);
  for (uint32_t holder = 1; holder <= texts.size(); ++holder) {
    for (const Token word : texts[holder - 1]) {
      Usage& usage = usages[word];
      ++usage.times;
      usage.holders += usage.last_holder != holder;
      usage.last_holder = holder;
    }
  }
  for (size_t word = 0; word < vocabulary_size; ++word) {
    const double holders = std::max(usages[word].holders, 1U);
    const double repeats = usages[word].times / holders;
    const double rarity = std::log((texts.size() + 1) / holders);
    weights_[word] = {static_cast<float>(1 / std::sqrt(holders)),
                      static_cast<float>(rarity * repeats * repeats)};
  }
}

SubjectOverlap Subjects::Compare(TokenSpan text, TokenSpan other,
                                 std::vector<char>& marks) const {
  marks.resize(weights_.size());
  const SubjectOverlap one = ShareOf(text, other, marks);
  const SubjectOverlap two = ShareOf(other, text, marks);
  return {std::max(one.rare_words, two.rare_words),
          std::max(one.key_words, two.key_words)};
}

SubjectOverlap Subjects::ShareOf(TokenSpan part, TokenSpan whole,
                                 std::vector<char>& marks) const {
  for (const Token word : whole) marks[word] = 1;
  double rare = 0;
  double key = 0;
  double shared_rare = 0;
  double shared_key = 0;
  float depth = kOpeningWords;
  for (const Token word : part) {
    const float key_weight = weights_[word].key_words / depth++;
    const float shared = marks[word];
    rare += weights_[word].rare_words;
    key += key_weight;
    shared_rare += shared * weights_[word].rare_words;
    shared_key += shared * key_weight;
  }
  for (const Token word : whole) marks[word] = 0;
  if (part.empty()) return {};
  return {static_cast<float>(shared_rare / rare),
          static_cast<float>(shared_key / key)};
}

}  // namespace docdyn::lineage
