// Says when a cluster that was given is really a raw corpus.

#include "core/grouping/unrelated.h"

#include "absl/status/status.h"
#include "core/analysis/stage.h"

namespace docdyn {
namespace {

absl::Status NoteUnrelatedTexts(StageContext& cluster,
                                const ProgressFn& /*progress*/) {
  if (AreUnrelated(cluster.tokens, cluster.spellings)) {
    cluster.result.notes.push_back(
        {"its texts seem to be about different things, so their order means "
         "little; --find-clusters sorts them into stories first"});
  }
  return absl::OkStatus();
}

}  // namespace

extern const Stage kUnrelatedStage = {
    .wanted =
        [](const AnalysisOptions& options) { return !options.find_clusters; },
    .run = NoteUnrelatedTexts};

}  // namespace docdyn
