#include "core/analysis/study_summary.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "core/analysis/cluster_result.h"
#include "core/analysis/method.h"
#include "core/document/timestamp.h"
#include "core/stats/bootstrap.h"
#include "core/stats/correlation.h"

namespace docdyn {
namespace {

using Score = StudySummary::Score;
using Entries = std::vector<const StudySummary::Entry*>;

TauSummary SummarizeTaus(const Entries& entries, size_t method,
                         Correlation Score::* convention) {
  TauSummary summary;
  std::vector<double> taus;
  for (const StudySummary::Entry* entry : entries) {
    const Correlation& correlation = entry->scores[method].*convention;
    if (std::isnan(correlation.tau)) continue;
    taus.push_back(correlation.tau);
    if (correlation.p < kSignificanceLevel) ++summary.significant;
  }
  summary.clusters = taus.size();
  summary.median = BootstrapMedian(std::move(taus));
  return summary;
}

std::vector<MethodComparison> CompareMethods(const std::vector<Method>& methods,
                                             const Entries& entries) {
  const size_t count = methods.size();
  if (count < 2) return {};
  const auto undefined = [](const Score& score) {
    return std::isnan(score.without_root.tau);
  };
  std::vector<double> taus;  // A row for each cluster.
  for (const StudySummary::Entry* entry : entries) {
    if (std::ranges::all_of(entry->scores, undefined)) continue;
    for (const Score& score : entry->scores) {
      taus.push_back(undefined(score) ? 0 : score.without_root.tau);
    }
  }
  const PairedBootstrap bootstrap(taus, count);
  std::vector<MethodComparison> comparisons;
  for (size_t a = 0; a < count; ++a) {
    for (size_t b = a + 1; b < count; ++b) {
      MethodComparison comparison = {methods[a], methods[b],
                                     taus.size() / count,
                                     bootstrap.Difference(a, b)};
      for (size_t row = 0; row < taus.size(); row += count) {
        comparison.first_better += taus[row + a] > taus[row + b] ? 1 : 0;
        comparison.second_better += taus[row + a] < taus[row + b] ? 1 : 0;
      }
      comparisons.push_back(comparison);
    }
  }
  return comparisons;
}

GroupSummary SummarizeGroup(const std::string& name,
                            const std::vector<Method>& methods,
                            const Entries& entries) {
  GroupSummary group = {.group = name,
                        .comparisons = CompareMethods(methods, entries)};
  for (size_t i = 0; i < methods.size(); ++i) {
    group.methods.push_back({methods[i],
                             SummarizeTaus(entries, i, &Score::without_root),
                             SummarizeTaus(entries, i, &Score::with_root)});
  }
  return group;
}

}  // namespace

double ClusterProfile::SpanDays() const {
  if (!first || !last) return std::numeric_limits<double>::quiet_NaN();
  return absl::FDivDuration(last->start - first->start, absl::Hours(24));
}

ClusterProfile ProfileOf(const ClusterResult& result) {
  ClusterProfile profile = {.name = result.name,
                            .group = result.group,
                            .documents = result.documents.size()};
  absl::flat_hash_set<absl::string_view> sources;
  for (const DocumentResult& document : result.documents) {
    const Metadata& metadata = document.metadata;
    if (!metadata.source.empty()) sources.insert(metadata.source);
    if (!metadata.time) continue;
    ++profile.dated;
    if (!profile.first || metadata.time->start < profile.first->start) {
      profile.first = metadata.time;
    }
    if (!profile.last || metadata.time->start > profile.last->start) {
      profile.last = metadata.time;
    }
  }
  profile.sources = sources.size();
  return profile;
}

StudySummary::StudySummary(std::vector<Method> methods)
    : methods_(std::move(methods)) {}

void StudySummary::Add(const ClusterResult& result) {
  if (!result.status.ok()) {
    ++failed_;
    return;
  }
  Entry entry = {ProfileOf(result), std::vector<Score>(methods_.size())};
  for (const Ranking& ranking : result.rankings) {
    const auto method = std::ranges::find(methods_, ranking.method);
    if (method == methods_.end()) continue;
    entry.scores[method - methods_.begin()] = {ranking.without_root,
                                               ranking.with_root};
  }
  entries_.push_back(std::move(entry));
}

std::vector<GroupSummary> StudySummary::Summarize() const {
  std::map<std::string, Entries> members = {{"", {}}};
  for (const Entry& entry : entries_) {
    members[""].push_back(&entry);
    const std::string& group = entry.profile.group;
    if (!group.empty()) members[group].push_back(&entry);
  }
  std::vector<GroupSummary> groups;
  groups.reserve(members.size());
  for (const auto& [name, entries] : members) {
    groups.push_back(SummarizeGroup(name, methods_, entries));
  }
  return groups;
}

}  // namespace docdyn
