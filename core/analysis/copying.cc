#include "core/analysis/copying.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "absl/time/time.h"
#include "core/lineage/parents.h"

namespace docdyn {

void CopyingTally::Add(const ClusterResult& result) {
  for (const DocumentResult& child : result.documents) {
    if (child.source.empty()) continue;
    const uint32_t copier = NumberOf(child.source);
    ++sources_[copier].documents;
    // Every report of a story has a likeliest parent, copied from or not.
    const bool may_be_independent =
        child.relation == RelationName(Relation::kRewrite) &&
        child.parent_confidence < 0.5;
    if (!child.parent || may_be_independent) continue;
    const DocumentResult& parent = result.documents[*child.parent];
    if (parent.source.empty() || parent.source == child.source) continue;
    double hours = kUndefined;
    if (child.time && parent.time) {
      // A day starts before the instants in it, which it may yet follow.
      hours = std::max(
          0.0, absl::ToDoubleHours(child.time->start - parent.time->start));
    }
    copies_.push_back({NumberOf(parent.source), copier, clusters_, hours});
  }
  ++clusters_;
}

std::vector<SourceCopying> CopyingTally::Rows() const {
  const auto pair_of = [](const Copy& copy) {
    return std::pair(copy.source, copy.copier);
  };
  std::vector<Copy> copies = copies_;
  std::ranges::sort(copies, {}, [](const Copy& copy) {
    return std::tie(copy.source, copy.copier, copy.cluster);
  });
  std::vector<SourceCopying> rows;
  for (auto copy = copies.begin(); copy != copies.end();) {
    const auto first = copy;
    const Source& copier = sources_[first->copier];
    SourceCopying row = {sources_[first->source].name, copier.name};
    std::vector<double> hours;
    for (; copy != copies.end() && pair_of(*copy) == pair_of(*first); ++copy) {
      ++row.documents;
      if (copy == first || copy->cluster != copy[-1].cluster) ++row.clusters;
      if (!std::isnan(copy->hours)) hours.push_back(copy->hours);
    }
    row.share = static_cast<double>(row.documents) / copier.documents;
    if (!hours.empty()) {
      std::ranges::sort(hours);
      row.median_hours =
          std::midpoint(hours[(hours.size() - 1) / 2], hours[hours.size() / 2]);
    }
    rows.push_back(std::move(row));
  }
  std::ranges::sort(rows, [](const SourceCopying& a, const SourceCopying& b) {
    return std::tie(b.documents, a.source, a.copied_by) <
           std::tie(a.documents, b.source, b.copied_by);
  });
  return rows;
}

uint32_t CopyingTally::NumberOf(const std::string& source) {
  const auto [found, is_new] = numbers_.try_emplace(source, sources_.size());
  if (is_new) sources_.push_back({source});
  return found->second;
}

}  // namespace docdyn
