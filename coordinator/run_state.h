#ifndef DOCDYN_COORDINATOR_RUN_STATE_H_
#define DOCDYN_COORDINATOR_RUN_STATE_H_

#include <atomic>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "coordinator/document_store.h"
#include "coordinator/job_plan.h"
#include "coordinator/journal.h"
#include "core/analysis/options.h"
#include "rpc/result_messages.h"

namespace docdyn {

// How often a task may take a worker down before its cluster fails. Workers die
// for other reasons too, so it is not small.
inline constexpr int kMaxTaskLosses = 6;

// What a running job's tasks share with the thread that drives it. Clusters are
// known by their index in the plan.
struct RunState {
  RunState(std::shared_ptr<const DocumentStore> documents,
           const AnalysisOptions& options, JobPlan plan,
           std::unique_ptr<Journal> journal)
      : documents(std::move(documents)),
        options(options),
        plan(std::move(plan)),
        journal(std::move(journal)) {}

  // The journal's keys.
  static std::string AnalysisKey(size_t cluster) {
    return absl::StrCat(cluster);
  }
  static std::string TileKey(size_t cluster, size_t matrix, size_t tile) {
    return absl::StrCat(cluster, "/", matrix, "/", tile);
  }

  void FailCluster(size_t cluster, const absl::Status& status) {
    journal->Put(
        AnalysisKey(cluster),
        EncodeAnalysis(FailedAnalysis(plan.clusters[cluster].name, status)));
  }

  // For a cluster one of whose tasks was given up.
  void AbandonCluster(size_t cluster, const absl::Status& last_loss) {
    FailCluster(cluster, absl::AbortedError(absl::StrCat(
                             "one of its tasks failed ", kMaxTaskLosses,
                             " times, last because ", last_loss.message())));
  }

  const std::shared_ptr<const DocumentStore> documents;
  const AnalysisOptions options;
  const JobPlan plan;
  const std::unique_ptr<Journal> journal;
  // How much of plan.seconds is done.
  std::atomic<double> done_seconds = 0;
};

}  // namespace docdyn

#endif  // DOCDYN_COORDINATOR_RUN_STATE_H_
