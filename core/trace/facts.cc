#include "core/trace/facts.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <tuple>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "core/trace/contexts.h"
#include "core/trace/figures.h"
#include "core/trace/labels.h"
#include "core/trace/language.h"
#include "core/trace/merging.h"
#include "core/trace/names.h"
#include "core/trace/series.h"

namespace docdyn::tracing {
namespace {

constexpr size_t kMostFacts = 50;

// A series, and the list of values to which its mentions refer.
struct RankedSeries {
  absl::Span<const Value> values;
  Series mentions;
  double importance = 0;
};

// Equal for two ways of writing one value.
std::string KeyOf(const Value& value) {
  if (!value.number) return FoldTerm(value.text);
  const double ends[] = {*value.number, value.high.value_or(*value.number)};
  return {reinterpret_cast<const char*>(ends), sizeof(ends)};
}

// How far the values hang together, from 0 to 1: by each being near the last,
// or by being the same. The ages of different people do neither.
double Coherence(const Series& series, absl::Span<const Value> values) {
  std::vector<double> levels;
  double steps = 0;
  for (const Mention& mention : series) {
    if (!values[mention.value].number) return 1;
    levels.push_back(std::asinh(*values[mention.value].number));
    if (levels.size() > 1) steps += std::abs(levels.back() - levels.end()[-2]);
  }
  absl::c_sort(levels);
  const double count = levels.size();
  double spread = 0;  // These two are over all pairs.
  double equal = 0;
  for (size_t i = 1, run = 0; i < levels.size(); ++i) {
    spread += (levels[i] - levels[i - 1]) * i * (count - i);
    run = levels[i] == levels[i - 1] ? run + 1 : 0;
    equal += run;
  }
  if (spread == 0) return 1;
  const double pairs = count * (count - 1) / 2;
  return std::max(1 - steps / (count - 1) / (spread / pairs),
                  std::sqrt(equal / pairs));
}

// Boilerplate never changes, and what matters is said early, and said again.
// Zero for what is no fact at all, such as a section's number that stays put.
double Importance(const ScoredSeries& series, absl::Span<const Value> values) {
  absl::flat_hash_set<std::string> distinct;
  double prominence = 0;
  size_t doubtful = 0;
  size_t articles = 0;  // Such as "one" in "no one".
  for (const Mention& mention : series.mentions) {
    const Value& value = values[mention.value];
    distinct.insert(KeyOf(value));
    doubtful += value.doubtful;
    articles += value.doubtful && value.number <= 1;
    // Any story has ages and spans of time, each of some other thing.
    const double weight =
        (value.doubtful ? 0.1 : 1) * (value.duration ? 0.3 : 1);
    prominence += weight / std::sqrt(3.0 + mention.place);
  }
  const double count = series.mentions.size();
  if (2 * (distinct.size() == 1 ? doubtful : articles) >= count) return 0;
  const double movement =
      distinct.size() == 1 ? 0.15 : 1.5 - 1.0 / distinct.size();
  const double emphasis = 1 + std::min(1.0, series.restatements / count) / 2;
  const double coherence = Coherence(series.mentions, values);
  return series.evidence * movement * emphasis *
         (0.02 + coherence * coherence) * prominence / count;
}

// Says who first gave each value.
void Attribute(absl::Span<const TracedDocument> timeline,
               absl::Span<const std::string> keys, Fact& fact) {
  struct First {
    uint32_t document;
    bool guessed;
  };
  absl::flat_hash_map<absl::string_view, First> firsts;
  for (size_t i = 0; i < keys.size(); ++i) {
    const uint32_t document = fact.statements[i].document;
    const auto [first, is_new] = firsts.try_emplace(
        keys[i], First{document, timeline[document].guessed});
    if (!is_new &&
        document - first->second.document <= timeline[document].may_precede) {
      first->second.guessed = true;
    }
  }
  for (size_t i = 0; i < keys.size(); ++i) {
    fact.statements[i].first_document = firsts.at(keys[i]).document;
    fact.statements[i].first_guessed = firsts.at(keys[i]).guessed;
  }
}

// Of a statement whose value differs from that of `last`.
ValueStatus StatusOfChange(absl::Span<const TracedDocument> timeline,
                           const Statement& last, const Statement& statement) {
  const TracedDocument& document = timeline[statement.document];
  const bool is_news = statement.first_document == statement.document &&
                       (document.guessed || statement.document - last.document >
                                                document.may_precede);
  return is_news || document.source == timeline[last.document].source
             ? ValueStatus::kChanged
             : ValueStatus::kDisputed;
}

Fact Describe(absl::Span<const TracedDocument> timeline,
              const ClusterText& text, const RankedSeries& series) {
  Fact fact = {.label = LabelOf(text, series.values, series.mentions)};
  std::vector<std::string> keys;
  for (const Mention& mention : series.mentions) {
    const Value& value = series.values[mention.value];
    keys.push_back(KeyOf(value));
    fact.statements.push_back({mention.document, value.text, value.number,
                               value.high,
                               text.sentences[value.sentence].text});
  }
  Attribute(timeline, keys, fact);
  size_t longest_run = 1;  // Of the values before the latest.
  for (size_t i = 0; i < keys.size(); ++i) {
    Statement& statement = fact.statements[i];
    if (i > 0 && keys[i] == keys[i - 1]) {
      statement.status = ValueStatus::kRepeated;
    } else if (i > 0) {
      statement.status =
          StatusOfChange(timeline, fact.statements[i - 1], statement);
      longest_run = std::max(longest_run, i - fact.standing_since);
      fact.standing_since = i;
    }
    if (series.values[series.mentions[i].value].alternatives) {
      statement.status = ValueStatus::kDisputed;
    }
  }
  fact.settled = keys.size() - fact.standing_since > longest_run &&
                 fact.statements.back().status != ValueStatus::kDisputed;
  return fact;
}

}  // namespace

absl::StatusOr<std::vector<Fact>> FindFacts(
    absl::Span<const TracedDocument> timeline, const ClusterText& text,
    const ProgressFn& progress) {
  const Language& language = Language::Of(text);
  const std::vector<Value> figures = FindFigures(text, language);
  ASSIGN_OR_RETURN(std::vector<ScoredSeries> found,
                   FindSeries(figures, FindMentions(text, figures),
                              Contexts(text, figures), progress));
  const std::vector<Value> names = FindNames(text, language);

  std::vector<RankedSeries> ranked;
  for (const ScoredSeries& series : MergeSeries(std::move(found), figures)) {
    ranked.push_back({figures, series.mentions, Importance(series, figures)});
  }
  for (const ScoredSeries& series : FindNameSeries(text, names)) {
    ranked.push_back({names, series.mentions, Importance(series, names)});
  }
  std::ranges::sort(ranked, {}, [](const RankedSeries& series) {
    const Mention& first = series.mentions[0];
    return std::tuple(-series.importance, first.document, first.place,
                      series.values[first.value].begin);
  });
  std::vector<Fact> facts;
  absl::flat_hash_set<std::string> labels;
  for (const RankedSeries& series : ranked) {
    if (series.importance <= 0) break;
    Fact fact = Describe(timeline, text, series);
    // Erratic series under one label are the items of lists, such as ages.
    const bool is_item = !labels.insert(fact.label).second &&
                         Coherence(series.mentions, series.values) < 0.4;
    if (!fact.label.empty() && !is_item) facts.push_back(std::move(fact));
    if (facts.size() == kMostFacts) break;
  }
  return facts;
}

}  // namespace docdyn::tracing
