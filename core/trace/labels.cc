#include "core/trace/labels.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace docdyn::tracing {
namespace {

// The terms around `value` that a label may show: those of its own clause, or
// of the one before if the value opens its own; and three, if it can.
std::pair<size_t, size_t> LabelWindow(absl::Span<const Term> terms,
                                      const Value& value) {
  constexpr size_t kMostBefore = 6;
  constexpr size_t kMostAfter = 4;
  const auto is_word = [&](size_t i) {
    return terms[i].kind != TermKind::kNumeral;
  };
  size_t begin = value.begin;
  while (begin > 0 && value.begin - begin < kMostBefore && is_word(begin - 1) &&
         (begin == value.begin || !terms[begin].after_pause)) {
    --begin;
  }
  // Not the unit of the figure before.
  if (begin > 0 && begin < value.begin && !is_word(begin - 1) &&
      !terms[begin].after_pause) {
    ++begin;
  }
  size_t end = value.end;
  while (end < terms.size() && end - value.end < kMostAfter && is_word(end) &&
         !terms[end].after_pause) {
    ++end;
  }
  const auto is_short = [&] {
    return end - value.end + value.begin - begin < 3;
  };
  while (is_short() && begin > 0 && is_word(begin - 1)) --begin;
  while (is_short() && end < terms.size() && is_word(end)) ++end;
  return {begin, end};
}

}  // namespace

std::string LabelOf(const ClusterText& text, absl::Span<const Value> values,
                    const Series& series) {
  const auto for_each_word = [&](const Mention& mention, const auto& visit) {
    const Value& value = values[mention.value];
    const absl::Span<const Term> terms = text.TermsOf(value.sentence);
    const auto [begin, end] = LabelWindow(terms, value);
    for (size_t i = begin; i < end; ++i) {
      if (i < value.begin || i >= value.end) visit(terms[i].word);
    }
  };
  absl::flat_hash_map<uint32_t, size_t> uses;
  for (const Mention& mention : series) {
    for_each_word(mention, [&](uint32_t word) { ++uses[word]; });
  }
  const Value* typical = nullptr;
  double most = 0;
  for (const Mention& mention : series) {
    double sum = 0;
    for_each_word(mention, [&](uint32_t word) {
      sum += uses[word] / std::sqrt(text.word_counts[word]);
    });
    if (sum > std::exchange(most, std::max(most, sum)))
      typical = &values[mention.value];
  }
  if (typical == nullptr) return "";

  const absl::Span<const Term> terms = text.TermsOf(typical->sentence);
  auto [begin, end] = LabelWindow(terms, *typical);
  const auto is_spare = [&](size_t i) {
    const absl::string_view word = text.words[terms[i].word];
    const size_t count = uses[terms[i].word];
    // A word after the value that is seldom found elsewhere may say what it
    // counts, as "dead" does where other reports have "killed".
    const bool tells =
        i >= typical->end && 2 * count >= text.word_counts[terms[i].word];
    const bool is_joined =
        i < typical->begin && terms[i].end == terms[i + 1].begin;
    return (2 * count < series.size() && !tells && !is_joined) ||
           (i > 0 && word.size() <= 3 && absl::ascii_isalpha(word[0]));
  };
  // Three words are kept, if there are so many.
  const auto is_long = [&] {
    return end - typical->end + typical->begin - begin > 3;
  };
  while (is_long() && end > typical->end + 1 && is_spare(end - 1)) --end;
  while (is_long() && begin < typical->begin && is_spare(begin)) ++begin;
  const absl::string_view sentence = text.sentences[typical->sentence].text;
  const auto part = [&](size_t from, size_t to) {
    return sentence.substr(from, to - from);
  };
  return absl::StrCat(part(terms[begin].begin, terms[typical->begin].begin),
                      "___",
                      part(terms[typical->end - 1].end, terms[end - 1].end));
}

}  // namespace docdyn::tracing
