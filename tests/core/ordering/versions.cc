#include "tests/core/ordering/versions.h"

#include <algorithm>
#include <numeric>
#include <random>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/stats/correlation.h"

namespace docdyn {

Family MakeFamily(size_t size, int edits, size_t reach, int seed) {
  std::mt19937 random(seed);
  // Small numbers are common, as some words are.
  const auto draw_word = [&] {
    const size_t limit = 1 + random() % 20'000;
    return absl::StrCat("w", seed, "x", random() % limit);
  };
  std::vector<std::vector<std::string>> words(size);
  std::generate_n(std::back_inserter(words[0]), 120, draw_word);
  Family family = {{absl::StrJoin(words[0], " ")}, {0}};
  for (size_t text = 1; text < size; ++text) {
    const size_t source = text - 1 - random() % std::min(text, reach);
    words[text] = words[source];
    for (int edit = 0; edit < edits; ++edit) {
      const size_t position = random() % words[text].size();
      words[text][position] = draw_word();
    }
    family.texts.push_back(absl::StrJoin(words[text], " "));
    family.sources.push_back(source);
  }
  return family;
}

Timestamp Hour(double hour) {
  constexpr int64_t kSomeMidnight = 999'993'600;
  return {.start =
              absl::FromUnixSeconds(kSomeMidnight) + absl::Hours(hour + 0.5)};
}

Times EveryNthDate(size_t size, size_t step) {
  Times dates(size);
  for (size_t text = 0; text < size; text += step) dates[text] = Hour(text);
  return dates;
}

OrderedCluster::OrderedCluster(const std::vector<std::string>& texts)
    : tokens_(
          Tokenize(std::vector<absl::string_view>(texts.begin(), texts.end()),
                   Tokenizer::kWhitespace)),
      canonical_index_(texts.size()),
      chronology_(tokens_.corpus, tokens_.words) {
  for (size_t i = 0; i < texts.size(); ++i) {
    canonical_index_[tokens_.source_index[i]] = i;
  }
}

template <typename T>
std::vector<T> OrderedCluster::AsGiven(const std::vector<T>& canonical) const {
  std::vector<T> given;
  given.reserve(canonical.size());
  for (const size_t index : canonical_index_) given.push_back(canonical[index]);
  return given;
}

std::vector<TokenSpan> OrderedCluster::spans() const {
  std::vector<TokenSpan> spans;
  spans.reserve(canonical_index_.size());
  for (const size_t i : canonical_index_) spans.push_back(tokens_.corpus[i]);
  return spans;
}

std::vector<double> OrderedCluster::Walk(size_t root) {
  return AsGiven(
      chronology_.WalkScores(canonical_index_[root], IgnoreProgress).value());
}

Times OrderedCluster::Canonical(const Times& dates) const {
  Times canonical;
  for (const size_t i : tokens_.source_index) canonical.push_back(dates[i]);
  return canonical;
}

Timeline OrderedCluster::CanonicalTimeline(const Times& dates,
                                           std::optional<uint32_t> named_root) {
  if (named_root) named_root = canonical_index_[*named_root];
  return chronology_.FindTimeline(named_root, Canonical(dates), IgnoreProgress)
      .value();
}

Timeline OrderedCluster::Find(const Times& dates,
                              std::optional<uint32_t> named_root) {
  Timeline timeline = CanonicalTimeline(dates, named_root);
  timeline.placements = AsGiven(timeline.placements);
  if (timeline.root) timeline.root = tokens_.source_index[*timeline.root];
  return timeline;
}

std::vector<bool> OrderedCluster::Fragments(const Times& dates) {
  return AsGiven(
      FindFragments(tokens_.corpus, CanonicalTimeline(dates).placements));
}

std::vector<double> Positions(const Timeline& timeline) {
  std::vector<double> positions;
  positions.reserve(timeline.placements.size());
  for (const Placement& placement : timeline.placements) {
    positions.push_back(placement.position);
  }
  return positions;
}

double TauWithOrder(const std::vector<double>& values) {
  std::vector<double> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  return KendallTau(values, order).tau;
}

}  // namespace docdyn
