#ifndef DOCDYN_ENGINE_RUN_STATE_H_
#define DOCDYN_ENGINE_RUN_STATE_H_

#include <cstddef>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "core/analysis/cluster_result.h"
#include "core/analysis/options.h"
#include "core/table/encoding.h"
#include "engine/document_store.h"
#include "engine/grouping_run.h"
#include "engine/job_plan.h"
#include "engine/job_run.h"
#include "engine/journal.h"

namespace docdyn {

// What the tasks of a job's clusters share with the thread that drives it.
// Clusters are known by their index in the plan.
struct RunState {
  // The journal's keys. A cluster's tables come from a worker, from the central
  // fit or from its failure. Its matrices come whole or in tiles.
  static std::string WholeKey(size_t cluster) { return absl::StrCat(cluster); }
  static std::string FitKey(size_t cluster) {
    return absl::StrCat(cluster, "/fit");
  }
  static std::string FailureKey(size_t cluster) {
    return absl::StrCat(cluster, "/failure");
  }
  static std::string MatrixKey(size_t cluster, size_t matrix) {
    return absl::StrCat(cluster, "/", matrix);
  }
  static std::string TileKey(size_t cluster, size_t matrix, size_t tile) {
    return absl::StrCat(cluster, "/", matrix, "/", tile);
  }

  void FailCluster(size_t cluster, const absl::Status& status) const {
    journal->Put(FailureKey(cluster),
                 EncodeTables(ClusterResult::Failed(
                     plan.clusters[cluster].name(), status)));
  }

  // For a cluster one of whose tasks was given up.
  void AbandonCluster(size_t cluster, const absl::Status& last_loss) const {
    FailCluster(cluster, absl::AbortedError(absl::StrCat(
                             "one of its tasks failed ", kMaxTaskLosses,
                             " times, last because ", last_loss.message())));
  }

  std::shared_ptr<const DocumentStore> documents;
  AnalysisOptions options;
  JobPlan plan;
  std::shared_ptr<Journal> journal;
  Grouping found;  // If the clusters were found, the plan points into it.
};

}  // namespace docdyn

#endif  // DOCDYN_ENGINE_RUN_STATE_H_
