#ifndef DOCDYN_ENGINE_JOB_PLAN_H_
#define DOCDYN_ENGINE_JOB_PLAN_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/analysis/estimate.h"
#include "core/analysis/options.h"
#include "engine/document_store.h"
#include "engine/engine.h"

namespace docdyn {

struct ClusterPlan {
  // The cluster's name and documents, which outlive the plan.
  const DocumentStore::Clusters::value_type* entry = nullptr;
  ClusterCost cost;
  // Its distances are cut into tiles, and the rest is computed centrally.
  // Otherwise a worker analyses it whole. The results are the same.
  bool sharded = false;

  const std::string& name() const { return entry->first; }
  absl::Span<const uint32_t> documents() const {
    return entry->second.documents;
  }
  const ClusterSize& size() const { return entry->second.size; }
  uint64_t input_bytes() const {
    return size().text_bytes + size().label_bytes;
  }
  // What a worker needs for it whole, or for one of its tiles.
  uint64_t whole_bytes() const;
  uint64_t tile_bytes() const;
};

// How a job's work is divided, from the sizes of its clusters alone.
struct JobPlan {
  // A job with no documents is INVALID_ARGUMENT, and one that needs more memory
  // than the engine has is RESOURCE_EXHAUSTED. `must_shard` may overrule the
  // choice for a cluster, given its index.
  static absl::StatusOr<JobPlan> Make(
      const DocumentStore::Clusters& clusters, const AnalysisOptions& options,
      const Engine& engine,
      absl::FunctionRef<std::optional<bool>(size_t)> must_shard = [](size_t) {
        return std::nullopt;
      });

  double seconds() const {
    return estimate.worker_seconds + estimate.central_seconds;
  }
  // Such a job goes ahead of others, and may use the memory kept for it.
  bool small() const { return IsSmall(estimate); }
  static bool IsSmall(const StudyEstimate& estimate) {
    return estimate.worker_seconds + estimate.central_seconds < 2;
  }

  std::vector<ClusterPlan> clusters;  // In the order of their names.
  // The indexes of the clusters that are not sharded, task by task.
  std::vector<std::vector<size_t>> batches;
  // How many sharded clusters are prepared at once: two if they fit, so that
  // workers compute the second's tiles while the first is fitted.
  size_t sharded_at_once = 2;
  uint64_t central_bytes = 0;  // At its peak, outside of tasks.
  uint64_t worker_bytes = 0;   // The memory that it expects of a worker.
  StudyEstimate estimate;
};

}  // namespace docdyn

#endif  // DOCDYN_ENGINE_JOB_PLAN_H_
