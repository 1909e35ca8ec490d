// The baseline `distance`: texts further from the root are later.

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "absl/status/status.h"
#include "core/analysis/stage.h"
#include "core/base/status_macros.h"

namespace docdyn {
namespace {

constexpr MethodKind kDistance = {
    .name = "distance", .place = 50, .baseline = true};

absl::Status ScoreByDistance(StageContext& cluster,
                             const ProgressFn& /*progress*/) {
  if (!cluster.result.root) return absl::OkStatus();
  const uint32_t root = *cluster.result.root;
  ASSIGN_OR_RETURN(const auto distances, cluster.distances(0));
  cluster.Score(cluster.Chosen(kDistance).front(), [&](size_t i) {
    const double edits = distances->At(root, i);
    const size_t longer = std::max(
        {cluster.tokens[root].size(), cluster.tokens[i].size(), size_t{1}});
    return cluster.options.normalize ? edits / longer : edits;
  });
  return absl::OkStatus();
}

}  // namespace

extern const Stage kDistanceStage = {.methods = {&kDistance, 1},
                                     .reads_distances = true,
                                     .run = ScoreByDistance};

}  // namespace docdyn
