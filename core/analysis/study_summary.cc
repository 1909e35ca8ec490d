#include "core/analysis/study_summary.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "core/stats/bootstrap.h"

namespace docdyn {
namespace {

using Entries = std::vector<const StudySummary::Entry*>;

TauSummary SummarizeTaus(const Entries& entries, size_t method,
                         double Evaluation::* tau, double Evaluation::* p) {
  TauSummary summary;
  std::vector<double> taus;
  for (const StudySummary::Entry* entry : entries) {
    const Evaluation& score = entry->scores[method];
    if (std::isnan(score.*tau)) continue;
    taus.push_back(score.*tau);
    if (score.*p < kSignificanceLevel) ++summary.significant;
  }
  summary.clusters = taus.size();
  summary.median = BootstrapMedian(std::move(taus));
  return summary;
}

void CompareMethods(const std::string& group,
                    const std::vector<Method>& methods, const Entries& entries,
                    std::vector<MethodComparison>& rows) {
  const size_t count = methods.size();
  if (count < 2) return;
  const auto undefined = [](const Evaluation& score) {
    return std::isnan(score.tau);
  };
  std::vector<double> taus;  // A row for each cluster.
  for (const StudySummary::Entry* entry : entries) {
    if (std::ranges::all_of(entry->scores, undefined)) continue;
    for (const Evaluation& score : entry->scores) {
      taus.push_back(undefined(score) ? 0 : score.tau);
    }
  }

  const PairedBootstrap bootstrap(taus, count);
  for (size_t a = 0; a < count; ++a) {
    for (size_t b = a + 1; b < count; ++b) {
      MethodComparison comparison = {group, methods[a], methods[b],
                                     taus.size() / count,
                                     bootstrap.Difference(a, b)};
      for (size_t row = 0; row < taus.size(); row += count) {
        comparison.first_better += taus[row + a] > taus[row + b] ? 1 : 0;
        comparison.second_better += taus[row + a] < taus[row + b] ? 1 : 0;
      }
      rows.push_back(comparison);
    }
  }
}

}  // namespace

void StudySummary::Add(const ClusterResult& result) {
  if (result.failed()) {
    ++failed_;
    return;
  }
  entries_.push_back({result.name, result.group, result.size(),
                      result.CountSources(), result.SpanDays(),
                      result.evaluations});
  entries_.back().scores.resize(methods_.size());
  copying_.Add(result);
}

StudyResult StudySummary::Summarize() const {
  std::map<std::string, Entries> members = {{"", {}}};
  for (const Entry& entry : entries_) {
    members[""].push_back(&entry);
    if (!entry.group.empty()) members[entry.group].push_back(&entry);
  }
  StudyResult result = {.copying = copying_.Rows()};
  for (const auto& [group, entries] : members) {
    for (size_t i = 0; i < methods_.size(); ++i) {
      const MethodSummary row = {
          methods_[i],
          SummarizeTaus(entries, i, &Evaluation::tau, &Evaluation::p),
          SummarizeTaus(entries, i, &Evaluation::tau_with_root,
                        &Evaluation::p_with_root)};
      if (group.empty()) {
        result.summary.push_back(row);
      } else {
        result.groups.push_back({row, group});
      }
    }
    CompareMethods(group, methods_, entries, result.comparisons);
  }
  return result;
}

std::vector<GroupSummary> StudyResult::ByGroup() const {
  std::vector<GroupSummary> parts = {{.methods = summary}};
  for (const GroupMethodSummary& row : groups) {
    if (row.group != parts.back().group) parts.push_back({row.group});
    parts.back().methods.push_back(row);
  }
  auto part = parts.begin();
  for (const MethodComparison& row : comparisons) {
    if (row.group != part->group) ++part;
    part->comparisons.push_back(row);
  }
  return parts;
}

}  // namespace docdyn
