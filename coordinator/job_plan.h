#ifndef DOCDYN_COORDINATOR_JOB_PLAN_H_
#define DOCDYN_COORDINATOR_JOB_PLAN_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/document_store.h"
#include "core/analysis/estimate.h"
#include "core/analysis/options.h"
#include "docdyn/v1/job.pb.h"

namespace docdyn {

struct ClusterPlan {
  double seconds() const { return cost.distance_seconds + cost.other_seconds; }

  std::string name;
  size_t documents = 0;
  ClusterCost cost;
  uint64_t task_bytes = 0;  // Of its documents and results together.
  // Its distances are cut into tiles, and the rest is computed centrally.
  // Otherwise a worker analyses it whole. The results are the same.
  bool sharded = false;
};

// How a job's work is divided, from the sizes of its clusters alone.
struct JobPlan {
  // The `threads` of the central fit change only the memory that it needs.
  static JobPlan Make(const DocumentStore& documents,
                      const AnalysisOptions& options, int threads);

  std::vector<ClusterPlan> clusters;  // In the order of their names.
  // The indexes of the clusters that are not sharded, task by task.
  std::vector<std::vector<size_t>> batches;
  double seconds = 0;  // Of one core, for all of it.
};

// Estimates a job before any work, and refuses one with no documents. One that
// needs more than `memory_bytes` is RESOURCE_EXHAUSTED.
absl::StatusOr<v1::Estimate> AdmitJob(const JobPlan& plan,
                                      uint64_t memory_bytes);

}  // namespace docdyn

#endif  // DOCDYN_COORDINATOR_JOB_PLAN_H_
