#include "core/report/findings.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/base/message.h"
#include "core/document/timestamp.h"
#include "core/report/cluster_data.h"
#include "core/report/score_tables.h"
#include "core/report/terminal_text.h"

namespace docdyn {
namespace {

// The result files hold the rest.
constexpr size_t kMostMessages = 10;  // Of errors, and of other kinds.
constexpr size_t kMostDocumentsListed = 40;
constexpr size_t kMostClustersListed = 5;
constexpr size_t kMostFactsListed = 3;

std::string Percent(double share) {
  return absl::StrFormat("%.0f%%", 100 * share);
}

std::string WhenText(const ClusterResult& result,
                     const DocumentResult& document) {
  if (document.time)
    return FormatTimestamp(*document.time) +
           (document.date_contradicted ? " (doubtful)" : "");
  const std::optional<Timestamp>& estimate = result.EstimateOf(document).time;
  return estimate ? "about " + FormatTimestamp(*estimate) : "";
}

std::string ParentText(const ClusterResult& result,
                       const DocumentResult& document) {
  if (!document.parent) return "";
  return absl::StrCat(document.relation, " of ",
                      SafeName(result.documents[*document.parent].id), ", ",
                      Percent(document.parent_confidence), " sure");
}

std::string StoryText(const ClusterResult& result) {
  std::vector<TextRow> rows = {{"", "id", "date", "source", "made from"}};
  for (const uint32_t index : result.TimelineOrder()) {
    const DocumentResult& document = result.documents[index];
    rows.push_back({absl::StrFormat("%2d", document.position),
                    SafeName(document.id), WhenText(result, document),
                    SafeName(document.source), ParentText(result, document)});
  }
  std::string text = AlignColumns(rows, rows.front().size());
  if (!result.root) {
    absl::StrAppend(&text, "\nThis order is from the texts alone, and ",
                    Percent(result.direction_confidence),
                    " sure not to run backwards.\n");
  }
  if (result.facts.empty()) return text;
  rows = {{"fact", "values", "latest", ""}};
  for (const FactSummary& fact :
       absl::MakeSpan(result.facts).subspan(0, kMostFactsListed)) {
    rows.push_back(
        {SafeName(fact.label), absl::StrCat(fact.values), SafeName(fact.latest),
         fact.settled
             ? "settled since " + SafeName(result.documents[fact.document].id)
             : "not settled"});
  }
  return absl::StrCat(text, "\n", AlignColumns(rows, rows.front().size()));
}

TextRow ClusterLine(const ClusterResult& result) {
  const std::optional<Timestamp> first = result.FirstTime();
  return {
      SafeName(result.name), absl::StrCat(result.size()),
      SafeName(
          std::ranges::min(result.documents, {}, &DocumentResult::position).id),
      first ? FormatTimestamp(*first) : "", SafeName(result.label)};
}

// Notes are alike if they start with the same three long words, leaving out
// what they quote.
std::string KindOfNote(absl::string_view text) {
  std::vector<absl::string_view> words;
  for (bool quoted = true;
       const absl::string_view part : absl::StrSplit(text, '"')) {
    quoted = !quoted;
    if (quoted) continue;
    for (const absl::string_view word : absl::StrSplit(part, ' ')) {
      if (word.size() > 4 && absl::ascii_isalpha(word[0]) && words.size() < 3)
        words.push_back(word);
    }
  }
  return absl::StrJoin(words, " ");
}

}  // namespace

void Findings::Add(const ClusterResult& result) {
  if (result.failed()) {
    if (errors_.size() == kMostMessages) return;
    errors_.push_back(absl::StrCat("cluster ", Quoted(result.name),
                                   " failed: ", result.error));
    return;
  }
  ++clusters_;
  documents_ += result.size();
  for (const Note& note : result.notes) AddRemark(result, note.text);
  if (result.methods.empty()) return;
  AddWarnings(result);

  undated_ += result.size() - result.CountDated();
  estimated_ += result.estimates.size();
  for (const DocumentResult& document : result.documents) {
    if (document.parent) ++relations_[document.relation];
  }
  if (clusters_ == 1 && result.size() <= kMostDocumentsListed)
    story_ = StoryText(result);
  if (largest_.size() < kMostClustersListed ||
      result.size() > largest_.back().first) {
    const auto place = std::ranges::find_if(largest_, [&](const auto& other) {
      return other.first < result.size();
    });
    largest_.emplace(place, result.size(), ClusterLine(result));
    largest_.resize(std::min(largest_.size(), kMostClustersListed));
  }
}

void Findings::AddWarnings(const ClusterResult& result) {
  const auto warn = [&](bool DocumentResult::* flag,
                        absl::string_view warning) {
    const auto first = std::ranges::find(result.documents, true, flag);
    const auto count = std::ranges::count(result.documents, true, flag);
    if (count == 0) return;
    AddRemark(result,
              absl::StrCat(
                  warning, ": ", Quoted(first->id),
                  count == 1 ? "" : absl::StrCat(" and ", count - 1, " more")));
  };
  warn(&DocumentResult::date_contradicted,
       "the texts speak against the dates given to some documents");
  warn(&DocumentResult::fragment,
       "some documents are fragments, whose distances are mostly length");
  std::vector<std::string> methods;
  for (const Evaluation& ranking : result.evaluations) {
    if (ReflectsLength(result, ranking))
      methods.push_back(MethodName(result.methods[ranking.method]));
  }
  if (methods.empty()) return;
  AddRemark(result, "some rankings reflect little but length: " +
                        absl::StrJoin(methods, ", "));
}

void Findings::AddRemark(const ClusterResult& result, const std::string& text) {
  std::string kind = KindOfNote(text);
  if (const auto like = std::ranges::find(remarks_, kind, &Remark::kind);
      like != remarks_.end()) {
    ++like->clusters;
  } else if (remarks_.size() < kMostMessages) {
    remarks_.push_back(
        {std::move(kind),
         absl::StrCat("cluster ", Quoted(result.name), ": ", text), 1});
  }
}

std::string Findings::Overview() const {
  std::vector<TextRow> rows = {
      {clusters_ > largest_.size() ? "largest clusters" : "cluster",
       "documents", "first", "from", "about"}};
  for (const auto& [size, line] : largest_) rows.push_back(line);
  std::string text = AlignColumns(rows, rows.front().size()) + "\n";
  if (undated_ > 0) {
    absl::StrAppend(
        &text, "Placed by their text: ", Counted(undated_, "undated document"),
        ", ", estimated_, " with an estimated date.\n");
  }
  absl::StrAppend(&text, "Made from an earlier document: ",
                  relations_.empty() ? "none" : "",
                  absl::StrJoin(relations_, ", ",
                                [](std::string* joined, const auto& relation) {
                                  absl::StrAppend(joined, relation.second,
                                                  " as ", relation.first);
                                }),
                  ".\n");
  return text;
}

std::string Findings::Summary(const StudySummary& study,
                              const StudyResult& result) const {
  std::string text = absl::StrCat(Counted(documents_, "document"), " in ",
                                  Counted(clusters_, "cluster"));
  if (!result.unclustered.empty())
    absl::StrAppend(&text, "; ", result.unclustered.size(), " unclustered");
  if (study.failed() > 0)
    absl::StrAppend(&text, "; ", Counted(study.failed(), "cluster"), " failed");
  text += "\n";
  if (largest_.empty()) return text;
  absl::StrAppend(&text, "\n",
                  clusters_ == 1 && !story_.empty() ? story_ : Overview());
  const std::string scores = FormatScores(study, result);
  return scores.empty() ? text : absl::StrCat(text, "\n", scores);
}

std::vector<std::string> Findings::Messages() const {
  std::vector<std::string> messages = errors_;
  for (const auto& [kind, first, clusters] : remarks_) {
    messages.push_back(clusters == 1
                           ? first
                           : absl::StrCat(first, " (and the like in ",
                                          Counted(clusters - 1, "more cluster"),
                                          "; see clusters.tsv)"));
  }
  return messages;
}

}  // namespace docdyn
