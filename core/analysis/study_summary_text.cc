// A study's summary as text for a terminal.

#include <unicode/utf8.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "core/analysis/method.h"
#include "core/analysis/study_summary.h"
#include "core/base/message.h"
#include "core/stats/bootstrap.h"

namespace docdyn {
namespace {

// Past these, the files say it better than a screen can.
constexpr size_t kMostClustersShown = 120;
constexpr size_t kMostGroupsShown = 6;

using TextRow = std::vector<std::string>;

size_t CharacterCount(absl::string_view utf8) {
  return std::ranges::count_if(utf8, [](char c) { return !U8_IS_TRAIL(c); });
}

// The first column is aligned left and the others right.
std::string AlignColumns(const std::vector<TextRow>& rows) {
  std::vector<size_t> widths(rows.front().size());
  for (const TextRow& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], CharacterCount(row[i]));
    }
  }
  std::string text;
  for (const TextRow& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - CharacterCount(row[i]), ' ');
      text += i == 0 ? row[i] + padding : absl::StrCat("  ", padding, row[i]);
    }
    absl::StripTrailingAsciiWhitespace(&text);
    text += '\n';
  }
  return text;
}

// A user's name for something, in quotes only if it had to be made safe.
std::string SafeName(const std::string& name) {
  const std::string quoted = Quoted(name);
  return quoted.substr(1, quoted.size() - 2) == name ? name : quoted;
}

std::string Counted(size_t count, absl::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

std::string TauText(double tau, int decimals = 2) {
  if (std::isnan(tau)) return "-";
  std::string text = absl::StrFormat("%.*f", decimals, tau);
  if (text.find_first_not_of("-0.") == std::string::npos) {
    return std::string(absl::StripPrefix(text, "-"));
  }
  return text;
}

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

std::string Headline(const StudySummary& study, size_t unclustered) {
  size_t documents = 0;
  for (const auto& entry : study.entries()) documents += entry.documents;
  return absl::StrCat(
      Counted(documents, "document"), " in ",
      Counted(study.entries().size(), "cluster"),
      unclustered == 0 ? "" : absl::StrCat("; ", unclustered, " unclustered"),
      study.failed() == 0
          ? ""
          : absl::StrCat("; ", Counted(study.failed(), "cluster"), " failed"),
      "\n");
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

std::string MethodTable(const GroupSummary& group) {
  std::vector<TextRow> rows = {{"method", "median tau", "95% interval",
                                "significant", "with root", "significant"}};
  for (const auto& [method, without_root, with_root] : group.methods) {
    rows.push_back(
        {MethodName(method), TauText(without_root.median.value),
         IntervalText(without_root.median), SignificantText(without_root),
         TauText(with_root.median.value), SignificantText(with_root)});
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

}  // namespace

std::string FormatStudyTables(const StudySummary& study,
                              const StudyResult& result) {
  std::vector<std::string> parts = {Headline(study, result.unclustered.size())};
  if (study.methods().empty() || study.entries().empty()) return parts.front();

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
  parts.push_back(MethodTable(whole));
  if (groups.size() <= 1 + kMostGroupsShown) {
    for (size_t i = 1; i < groups.size(); ++i) {
      parts.push_back(MethodTable(groups[i]));
    }
  }
  if (as_paper && whole.comparisons.front().clusters >= kFewestForInterval) {
    parts.push_back(ComparisonTable(whole));
  }
  parts.emplace_back(
      "Tau is 1 for the true order and near 0 for chance; significant is "
      "p < 0.10.\n\"With root\" counts the root, which is given, as the paper "
      "does.\n");
  return absl::StrJoin(parts, "\n");
}

}  // namespace docdyn
