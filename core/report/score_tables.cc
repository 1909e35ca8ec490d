#include "core/report/score_tables.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "core/analysis/method.h"
#include "core/analysis/study_summary.h"
#include "core/report/terminal_text.h"
#include "core/stats/bootstrap.h"

namespace docdyn {
namespace {

// Past these, the files say it better than a screen can.
constexpr size_t kMostClustersShown = 120;
constexpr size_t kMostGroupsShown = 6;

// Fewer documents fall in order by chance too often.
constexpr size_t kFewestToScore = 4;

std::string IntervalText(const Estimate& estimate, int decimals = 2) {
  if (std::isnan(estimate.low)) return "-";
  return absl::StrFormat("%s to %*s", TauText(estimate.low, decimals),
                         decimals + 3, TauText(estimate.high, decimals));
}

std::string SignificantText(const TauSummary& taus) {
  return absl::StrCat(taus.significant, "/", taus.clusters);
}

std::string SpanText(double days) {
  if (std::isnan(days)) return "-";
  if (days < 2) return absl::StrFormat("%.1f hours", days * 24);
  if (days < 365) return absl::StrFormat("%.1f days ", days);
  return absl::StrFormat("%.1f years", days / 365.25);
}

std::string CorpusTable(const StudySummary& study, bool with_groups) {
  std::vector<TextRow> rows = {{"cluster", "documents", "time span", "sources",
                                with_groups ? "group" : ""}};
  for (const StudySummary::Entry& entry : study.entries()) {
    rows.push_back({SafeName(entry.name), absl::StrCat(entry.documents),
                    SpanText(entry.span_days), absl::StrCat(entry.sources),
                    SafeName(entry.group)});
  }
  return AlignColumns(rows);
}

std::string ClusterTauTable(const StudySummary& study) {
  std::vector<TextRow> rows = {{"cluster"}};
  for (const Method method : study.methods()) {
    const std::string name = MethodName(method);
    rows[0].push_back(absl::StrCat(absl::StripPrefix(name, "tree-"), " "));
  }
  for (const StudySummary::Entry& entry : study.entries()) {
    rows.push_back({SafeName(entry.name)});
    for (const Evaluation& found : entry.scores) {
      rows.back().push_back(TauText(found.tau) +
                            (found.p < kSignificanceLevel ? "*" : " "));
    }
  }
  return "Kendall's tau in each cluster, without the root (* significant)\n" +
         AlignColumns(rows);
}

// The root is given, so a tau that counts it is too easily significant. That is
// shown only beside the paper's.
std::string MethodTable(const GroupSummary& group, bool as_paper) {
  std::vector<TextRow> rows = {{"method", "median tau", "95% interval",
                                "significant", "with root", "significant"}};
  for (const auto& [method, without_root, with_root] : group.methods) {
    rows.push_back({MethodName(method), TauText(without_root.median.value),
                    IntervalText(without_root.median),
                    SignificantText(without_root),
                    as_paper ? TauText(with_root.median.value) : "",
                    as_paper ? SignificantText(with_root) : ""});
  }
  const std::string title =
      group.group.empty() ? ""
                          : absl::StrCat("Group ", SafeName(group.group), "\n");
  return title + AlignColumns(rows);
}

// The method with the highest mean tau, against each of the others.
std::string ComparisonTable(const GroupSummary& group) {
  Method best = group.comparisons.front().first;
  for (const MethodComparison& pair : group.comparisons) {
    if (pair.first == best && pair.mean_difference.value < 0)
      best = pair.second;
  }
  std::vector<TextRow> rows = {
      {"against", "mean gain", "95% interval", "better", "worse"}};
  for (MethodComparison pair : group.comparisons) {
    Estimate& gain = pair.mean_difference;
    if (pair.second == best) {
      std::swap(pair.first, pair.second);
      std::swap(pair.first_better, pair.second_better);
      gain = {-gain.value, -gain.high, -gain.low};
    }
    if (pair.first != best) continue;
    rows.push_back({MethodName(pair.second), TauText(gain.value, 3),
                    IntervalText(gain, 3), absl::StrCat(pair.first_better),
                    absl::StrCat(pair.second_better)});
  }
  return absl::StrCat(MethodName(best),
                      " has the highest mean tau. Paired by cluster:\n",
                      AlignColumns(rows));
}

std::string BriefScores(const StudySummary& study, const StudyResult& result) {
  size_t most_dated = 0;
  for (const StudySummary::Entry& entry : study.entries()) {
    most_dated = std::max<size_t>(most_dated, entry.scores.front().n);
  }
  if (most_dated == 0) return "";
  if (most_dated < kFewestToScore)
    return "Too few documents are dated to score the methods.\n";
  std::vector<MethodSummary> rows = result.summary;
  std::erase_if(rows, [](const MethodSummary& row) {
    return row.without_root.clusters == 0;
  });
  if (rows.empty()) return "";
  std::ranges::stable_sort(
      rows, std::ranges::greater(),
      [](const MethodSummary& row) { return row.without_root.median.value; });
  const bool any_significant =
      std::ranges::any_of(rows, [](const MethodSummary& row) {
        return row.without_root.significant > 0;
      });
  return absl::StrCat(
      "Each method against the dates, as median tau (1 is their order, 0 is "
      "chance):\n",
      absl::StrJoin(rows, ", ",
                    [](std::string* text, const MethodSummary& row) {
                      absl::StrAppend(text, MethodName(row.method), " ",
                                      TauText(row.without_root.median.value));
                    }),
      any_significant ? "\n"
                      : "\nNone does significantly better than chance.\n");
}

}  // namespace

std::string FormatScores(const StudySummary& study, const StudyResult& result) {
  if (study.methods() == *ParseMethods({})) return BriefScores(study, result);
  std::vector<std::string> parts;
  const std::vector<GroupSummary> groups = result.ByGroup();
  const GroupSummary& whole = groups.front();
  const bool as_paper = std::ranges::includes(study.methods(), PaperMethods());
  const bool show_clusters =
      as_paper && study.entries().size() <= kMostClustersShown;
  if (show_clusters) parts.push_back(CorpusTable(study, groups.size() > 1));
  if (std::ranges::all_of(whole.methods, [](const MethodSummary& method) {
        return method.with_root.clusters == 0;
      })) {
    parts.emplace_back(
        "No method is scored: that takes documents with different dates.\n");
    return absl::StrJoin(parts, "\n");
  }

  if (show_clusters) parts.push_back(ClusterTauTable(study));
  parts.push_back(MethodTable(whole, as_paper));
  if (groups.size() <= 1 + kMostGroupsShown) {
    for (size_t i = 1; i < groups.size(); ++i) {
      parts.push_back(MethodTable(groups[i], as_paper));
    }
  }
  if (as_paper && whole.comparisons.front().clusters >= kFewestForInterval) {
    parts.push_back(ComparisonTable(whole));
  }
  parts.push_back(
      absl::StrCat("Tau is 1 for the true order and near 0 for chance; "
                   "significant is p < 0.10.\n",
                   as_paper ? "\"With root\" counts the root, which is given, "
                              "as the paper does.\n"
                            : ""));
  return absl::StrJoin(parts, "\n");
}

}  // namespace docdyn
