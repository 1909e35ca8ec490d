#include "coordinator/job_plan.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "core/base/message.h"
#include "core/base/parallel.h"
#include "rpc/time.h"

namespace docdyn {
namespace {

// Below this, a task costs more to hand out than sharing it would save.
constexpr double kShortestTaskSeconds = 0.02;
// What a lost worker may cost, and a small job may have to wait.
constexpr double kUsualTaskSeconds = 0.5;
constexpr double kLongestTaskSeconds = 10;
constexpr uint64_t kUsualTaskBytes = 4'000'000;
constexpr uint64_t kLargestTaskBytes = 32'000'000;

// For a document's rankings, timeline and tree nodes, in all their forms.
constexpr uint64_t kResultBytesPerDocument = 400;
constexpr uint64_t kIndexBytesPerDocument = 80;
constexpr uint64_t kBaseMemoryBytes = 50'000'000;

// Sharding leaves the fit on one machine, so it is for a cluster that is too
// large for a task, or that would keep most workers waiting for one.
bool NeedsSharding(const ClusterPlan& cluster, double job_seconds) {
  return cluster.task_bytes > kLargestTaskBytes ||
         cluster.seconds() > std::clamp(job_seconds / 8, kShortestTaskSeconds,
                                        kLongestTaskSeconds);
}

// Batches follow the order of the clusters, in which results are written.
void GroupIntoBatches(JobPlan& plan) {
  const double target_seconds =
      std::clamp(plan.seconds / 256, kShortestTaskSeconds, kUsualTaskSeconds);
  double seconds = 0;
  uint64_t bytes = 0;
  for (size_t index = 0; index < plan.clusters.size(); ++index) {
    const ClusterPlan& cluster = plan.clusters[index];
    if (cluster.sharded) continue;
    seconds += cluster.seconds();
    bytes += cluster.task_bytes;
    if (plan.batches.empty() || seconds > target_seconds ||
        bytes > kUsualTaskBytes) {
      plan.batches.emplace_back();
      seconds = cluster.seconds();
      bytes = cluster.task_bytes;
    }
    plan.batches.back().push_back(index);
  }
}

v1::Estimate EstimateJob(const JobPlan& plan) {
  double central_seconds = 0;
  uint64_t cluster_memory = 0;
  uint64_t documents = 0;
  uint64_t matrix_bytes = 0;
  for (const ClusterPlan& cluster : plan.clusters) {
    if (cluster.sharded) central_seconds += cluster.cost.other_seconds;
    cluster_memory = std::max(cluster_memory, cluster.cost.memory_bytes);
    documents += cluster.documents;
    matrix_bytes += cluster.cost.matrix_bytes;
  }
  v1::Estimate estimate;
  *estimate.mutable_worker_time() =
      ToProto(absl::Seconds(std::max(0.0, plan.seconds - central_seconds)));
  *estimate.mutable_coordinator_time() =
      ToProto(absl::Seconds(central_seconds));
  estimate.set_memory_bytes(kBaseMemoryBytes + cluster_memory +
                            documents * kIndexBytesPerDocument);
  // The journal holds the results once more, and one triangle of each matrix.
  estimate.set_disk_bytes(matrix_bytes + matrix_bytes / 2 +
                          2 * documents * kResultBytesPerDocument);
  return estimate;
}

}  // namespace

JobPlan JobPlan::Make(const DocumentStore& documents,
                      const AnalysisOptions& options, int threads) {
  JobPlan plan;
  WithThreads(threads, [&] {
    for (const auto& [name, index] : documents.clusters()) {
      const size_t size = index.documents.size();
      const ClusterCost cost = EstimateCost(size, index.text_bytes, options,
                                            index.longest_text_bytes);
      plan.clusters.push_back(
          {.name = name,
           .documents = size,
           .cost = cost,
           .task_bytes = index.text_bytes + index.other_bytes +
                         cost.matrix_bytes + size * kResultBytesPerDocument});
      plan.seconds += plan.clusters.back().seconds();
    }
  });
  for (ClusterPlan& cluster : plan.clusters) {
    cluster.sharded = NeedsSharding(cluster, plan.seconds);
  }
  GroupIntoBatches(plan);
  return plan;
}

absl::StatusOr<v1::Estimate> AdmitJob(const JobPlan& plan,
                                      uint64_t memory_bytes) {
  if (plan.clusters.empty()) {
    return absl::InvalidArgumentError("there are no documents");
  }
  v1::Estimate estimate = EstimateJob(plan);
  const uint64_t needed = estimate.memory_bytes();
  if (needed <= memory_bytes) return estimate;
  const ClusterPlan& largest = *std::ranges::max_element(
      plan.clusters, {},
      [](const ClusterPlan& cluster) { return cluster.cost.memory_bytes; });
  return absl::ResourceExhaustedError(absl::StrCat(
      "cluster ", Quoted(largest.name), " of ", largest.documents,
      " documents needs ", FormatBytes(needed), " of memory (", needed,
      " bytes), and the limit is ", FormatBytes(memory_bytes)));
}

}  // namespace docdyn
