// Who copied whom, once the timeline is known.

#include "core/lineage/parents.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "core/analysis/stage.h"
#include "core/base/status_macros.h"

namespace docdyn {
namespace {

StageCost ParentsCost(const ClusterSize& size,
                      const AnalysisOptions& /*options*/) {
  return {EstimateParentsSeconds(size.documents, size.typical_words()),
          EstimateParentsBytes(size.documents, size.most_words())};
}

// No document is older than a sure parent. Parents come first in the timeline,
// so a bound passes down a line of undated ones.
void BoundEstimatesByParents(ClusterResult& result) {
  constexpr double kSureParent = 0.9;
  for (const uint32_t index : result.TimelineOrder()) {
    const DocumentResult& child = result.documents[index];
    const auto estimate = std::ranges::lower_bound(
        result.estimates, index, {}, &DocumentResult::Estimate::document);
    if (estimate == result.estimates.end() || estimate->document != index ||
        !child.parent || child.parent_confidence < kSureParent) {
      continue;
    }
    const DocumentResult& parent = result.documents[*child.parent];
    const std::optional<Timestamp>& bound =
        parent.time ? parent.time : result.EstimateOf(parent).earliest;
    if (!bound || !bound->is_plain() || parent.date_contradicted) continue;
    if (!estimate->earliest || estimate->earliest->start < bound->start) {
      estimate->earliest = bound;
    }
    if (estimate->time->end() <= bound->start) estimate->time = bound;
    if (estimate->latest && estimate->latest->end() <= bound->start) {
      estimate->latest = bound;
    }
  }
}

absl::Status LinkParents(StageContext& cluster, const ProgressFn& progress) {
  ClusterResult& result = cluster.result;
  if (result.documents.front().position == 0) return absl::OkStatus();
  std::vector<Appearance> appearances(result.size());
  for (size_t i = 0; i < result.size(); ++i) {
    const DocumentResult& document = result.documents[i];
    const bool placed_by_text = result.EstimateOf(document).time.has_value();
    appearances[i] = {document.position,
                      placed_by_text ? std::nullopt : document.time,
                      result.root == i};
  }
  ASSIGN_OR_RETURN(const auto parents,
                   FindParents(cluster.tokens, appearances, progress));
  for (size_t i = 0; i < parents.size(); ++i) {
    if (!parents[i]) continue;
    DocumentResult& document = result.documents[i];
    document.parent = parents[i]->index;
    document.parent_distance = parents[i]->distance;
    document.parent_confidence = parents[i]->confidence;
    document.relation = std::string(RelationName(parents[i]->relation));
  }
  BoundEstimatesByParents(result);
  return absl::OkStatus();
}

}  // namespace

extern const Stage kParentsStage = {
    .wanted = Always, .cost = ParentsCost, .run = LinkParents};

}  // namespace docdyn
