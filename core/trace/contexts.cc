#include "core/trace/contexts.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "absl/strings/string_view.h"
#include "core/text/icu_support.h"
#include "core/text/string_pool.h"

namespace docdyn::tracing {
namespace {

// How a word's weight falls with what lies between it and the figure.
struct Fading {
  float nearest;
  float per_word;
  float per_pause;
  float per_figure;
};
constexpr Fading kFadingAfter = {1, 0.78F, 0.4F, 0.3F};
constexpr Fading kFadingBefore = {0.85F, 0.85F, 0.6F, 0.6F};

// Enough of a word to stand for all its endings.
absl::string_view StemOf(absl::string_view word) {
  constexpr int kStemLength = 5;
  if (word.size() > 3 && word.back() == 's') word.remove_suffix(1);
  absl::string_view rest = word;
  for (int length = 0; length < kStemLength && !rest.empty();) {
    // A Korean syllable is three letters.
    const char32_t c = TakeCharacter(rest);
    length += c >= U'가' && c <= U'힣' ? 3 : 1;
  }
  return word.substr(0, word.size() - rest.size());
}

}  // namespace

Contexts::Contexts(const ClusterText& text, absl::Span<const Value> figures) {
  StringPool stems(text.words.size());
  for (uint32_t word = 0; word < text.words.size(); ++word) {
    stems_.push_back(stems.Intern(StemOf(text.words[word])));
  }
  stem_count_ = stems.size();

  std::vector<bool> numeric;  // For each term of the current sentence.
  for (size_t i = 0; i < figures.size(); ++i) {
    const uint32_t sentence = figures[i].sentence;
    const absl::Span<const Term> terms = text.TermsOf(sentence);
    if (i == 0 || figures[i - 1].sentence != sentence) {
      numeric.assign(terms.size(), false);
      for (size_t j = i; j < figures.size() && figures[j].sentence == sentence;
           ++j) {
        std::fill(numeric.begin() + figures[j].begin,
                  numeric.begin() + figures[j].end, true);
      }
    }
    AddSide(terms, numeric, figures[i].end, 1);
    AddSide(terms, numeric, figures[i].begin - size_t{1}, -1);
    starts_.push_back(entries_.size());
  }
  WeighByUse(text);
}

// Walks away from a figure. Words past a pause or another figure are probably
// about something else.
void Contexts::AddSide(absl::Span<const Term> terms,
                       const std::vector<bool>& numeric, size_t nearest,
                       int step) {
  const bool after = step > 0;
  const Fading& fading = after ? kFadingAfter : kFadingBefore;
  float weight = fading.nearest;
  for (size_t i = nearest; i < terms.size() && weight > 0.15F; i += step) {
    if (terms[after ? i : i + 1].after_pause) weight *= fading.per_pause;
    if (numeric[i] || terms[i].kind == TermKind::kNumeral) {
      weight *= numeric[i] ? fading.per_figure : fading.per_word;
      continue;
    }
    const uint32_t feature = Nearby(terms[i].word);
    // The unit of the figure before, as "cases" in "47 cases and 28 deaths".
    const bool is_taken =
        !after && i > 0 && numeric[i - 1] && !terms[i].after_pause;
    Add(feature, is_taken ? weight / 4 : weight);
    if (i == nearest && !is_taken) {
      Add(feature + (after ? kJustAfter : kJustBefore), weight / 2);
    }
    weight *= fading.per_word;
  }
}

void Contexts::Add(uint32_t feature, float weight) {
  for (Entry& entry : absl::MakeSpan(entries_).subspan(starts_.back())) {
    if (entry.feature != feature) continue;
    entry.weight = std::max(entry.weight, weight);
    return;
  }
  entries_.push_back({feature, weight});
}

void Contexts::WeighByUse(const ClusterText& text) {
  std::vector<float> uses(stem_count_, 1);
  std::vector<float> nearness(stem_count_);
  for (const Term& term : text.terms) ++uses[stems_[term.word]];
  for (const Entry& entry : entries_) {
    if (IsNearby(entry.feature))
      nearness[entry.feature / kSides] += entry.weight;
  }
  for (size_t figure = 0; figure + 1 < starts_.size(); ++figure) {
    const absl::Span<Entry> context = absl::MakeSpan(entries_).subspan(
        starts_[figure], starts_[figure + 1] - starts_[figure]);
    float squares = 0;
    for (Entry& entry : context) {
      const uint32_t stem = entry.feature / kSides;
      entry.weight *=
          std::sqrt(std::sqrt(std::min(1.0F, nearness[stem] / uses[stem])));
      squares += entry.weight * entry.weight;
    }
    for (Entry& entry : context) entry.weight /= std::sqrt(squares);
  }
}

void Profile::Clear() {
  for (const uint32_t feature : used_) sums_[feature] = 0;
  used_.clear();
  squares_ = 0;
}

void Profile::Add(uint32_t figure) {
  for (const auto [feature, weight] : contexts_[figure]) {
    if (sums_[feature] == 0) used_.push_back(feature);
    squares_ += weight * (2.0 * sums_[feature] + weight);
    sums_[feature] += weight;
  }
}

float Profile::Product(uint32_t figure) const {
  float product = 0;
  for (const auto [feature, weight] : contexts_[figure]) {
    product += sums_[feature] * weight;
  }
  return product;
}

// Only an empty sum has a length below one; the bound is for that.
float Profile::Likeness(uint32_t figure) const {
  return Product(figure) / std::sqrt(std::max(squares_, 0.5));
}

float Profile::LikenessToRest(uint32_t figure) const {
  const double product = Product(figure);
  return (product - 1) / std::sqrt(std::max(squares_ - 2 * product + 1, 0.5));
}

std::vector<uint32_t> Profile::MainFeatures(size_t count) const {
  std::vector<uint32_t> features;
  std::ranges::copy_if(used_, std::back_inserter(features), Contexts::IsNearby);
  count = std::min(count, features.size());
  std::ranges::partial_sort(
      features, features.begin() + count, {},
      [&](uint32_t feature) { return std::pair(-sums_[feature], feature); });
  features.resize(count);
  return features;
}

}  // namespace docdyn::tracing
