// Who copied whom, once the timeline is known.

#include <cstddef>
#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "core/analysis/stage.h"
#include "core/base/status_macros.h"
#include "core/ordering/lineage.h"

namespace docdyn {
namespace {

absl::Status LinkParents(StageContext& cluster,
                         const ProgressFn& /*progress*/) {
  ClusterResult& result = cluster.result;
  if (!result.root) return absl::OkStatus();
  ASSIGN_OR_RETURN(const auto distances, cluster.distances(0));
  std::vector<Placement> timeline(result.size());
  std::vector<std::optional<absl::Time>> times(result.size());
  for (size_t i = 0; i < result.size(); ++i) {
    timeline[i].position = result.documents[i].position;
    if (const auto& time = result.documents[i].time) times[i] = time->start;
  }
  const auto parents =
      FindParents(cluster.tokens, *distances, timeline, times, *result.root);
  for (size_t i = 0; i < parents.size(); ++i) {
    if (!parents[i]) continue;
    result.documents[i].parent = parents[i]->index;
    result.documents[i].parent_distance = parents[i]->distance;
  }
  return absl::OkStatus();
}

}  // namespace

extern const Stage kParentsStage = {.wanted = NeedsDistances,
                                    .run = LinkParents};

}  // namespace docdyn
