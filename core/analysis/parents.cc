// Who copied whom, once the timeline is known.

#include "core/lineage/parents.h"

#include <cstddef>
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

absl::Status LinkParents(StageContext& cluster, const ProgressFn& progress) {
  ClusterResult& result = cluster.result;
  if (result.documents.front().position == 0) return absl::OkStatus();
  std::vector<Appearance> appearances(result.size());
  for (size_t i = 0; i < result.size(); ++i) {
    const DocumentResult& document = result.documents[i];
    appearances[i] = {document.position, document.time, result.root == i};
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
  return absl::OkStatus();
}

}  // namespace

extern const Stage kParentsStage = {
    .wanted = Always, .cost = ParentsCost, .run = LinkParents};

}  // namespace docdyn
