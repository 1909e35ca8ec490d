#include "engine/job_plan.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "core/base/message.h"
#include "core/base/parallel.h"

namespace docdyn {
namespace {

// Below this, a task costs more to hand out than sharing it would save.
constexpr double kShortestTaskSeconds = 0.02;
// What a lost worker usually costs.
constexpr double kUsualTaskSeconds = 0.5;
constexpr double kLongTaskSeconds = 10;
constexpr double kLongestTaskSeconds = 600;
constexpr uint64_t kUsualTaskBytes = 2'000'000;
constexpr uint64_t kLargestTaskBytes = 32'000'000;
// Taken for a worker's memory while none has joined.
constexpr uint64_t kUsualWorkerBytes = 2'000'000'000;

// Memory for the whole run: the store's index, the plan, the journal's index
// and the summary; and the buffers of the files.
constexpr uint64_t kIndexBytesPerDocument = 90;
constexpr uint64_t kIndexBytesPerCluster = 700;
constexpr uint64_t kIndexBytesPerScore = 80;
constexpr uint64_t kWriterBytes = 12'000'000;
constexpr uint64_t kReportBytes = 20'000'000;

// Sharding leaves the stages on one machine, one cluster after another. So it
// is for a cluster that no worker can take, or that would keep most workers
// waiting for one, for longer than the job's stages would take centrally.
void ChooseSharding(const Engine& engine, JobPlan& plan) {
  double seconds = 0;
  double stage_seconds = 0;
  for (const ClusterPlan& cluster : plan.clusters) {
    seconds += cluster.cost.seconds();
    stage_seconds += cluster.cost.other_seconds;
  }
  const double longest = std::clamp(
      seconds / 6, kShortestTaskSeconds,
      std::clamp(stage_seconds, kLongTaskSeconds, kLongestTaskSeconds));
  const Dispatcher::Counts counts = engine.dispatcher.counts();
  plan.worker_bytes =
      counts.workers > 0 ? counts.most_worker_bytes : kUsualWorkerBytes;
  if (engine.local)
    plan.worker_bytes = engine.memory.total() / 2 / engine.threads;
  const uint64_t largest =
      std::min(kLargestTaskBytes, engine.transit_bytes / 6);
  for (ClusterPlan& cluster : plan.clusters) {
    cluster.sharded = cluster.cost.seconds() > longest ||
                      cluster.input_bytes() > largest ||
                      cluster.whole_bytes() > plan.worker_bytes;
  }
}

// Batches follow the order of the clusters, in which results are written.
void GroupIntoBatches(JobPlan& plan) {
  const double target_seconds =
      std::clamp(plan.seconds() / 256, kShortestTaskSeconds, kUsualTaskSeconds);
  double seconds = 0;
  uint64_t bytes = 0;
  for (size_t index = 0; index < plan.clusters.size(); ++index) {
    const ClusterPlan& cluster = plan.clusters[index];
    if (cluster.sharded) continue;
    seconds += cluster.cost.seconds();
    bytes += cluster.input_bytes();
    if (plan.batches.empty() || seconds > target_seconds ||
        bytes > kUsualTaskBytes) {
      plan.batches.emplace_back();
      seconds = cluster.cost.seconds();
      bytes = cluster.input_bytes();
    }
    plan.batches.back().push_back(index);
  }
}

// The journal, results.h5 and the tables each hold the results, and the last
// two the extra fields. A row of a table repeats the cluster's name and an id,
// and a tree's file takes a block of the disk.
uint64_t DiskBytes(const ClusterPlan& cluster, const AnalysisOptions& options) {
  constexpr uint64_t kBlockBytes = 4096;
  constexpr uint64_t kGroupBytes = 1500;
  const uint64_t trees =
      std::ranges::count(options.methods, true,
                         [](Method method) { return method.kind->fits_tree; });
  return cluster.cost.matrix_bytes * (cluster.sharded ? 3 : 4) / 2 +
         2 * cluster.cost.result_bytes +
         5 * cluster.entry->second.extra_bytes / 2 +
         options.methods.size() * cluster.size().label_bytes +
         trees * kBlockBytes + kGroupBytes;
}

// The memory that a cluster takes centrally: to be written it is held both
// encoded and decoded.
uint64_t CentralBytes(const ClusterPlan& cluster) {
  const ClusterCost& cost = cluster.cost;
  if (!cluster.sharded) return 2 * cost.result_bytes;
  return std::max(cost.memory_bytes(),
                  cost.prepared_bytes + 2 * cost.result_bytes);
}

absl::Status TooLarge(const ClusterPlan& cluster,
                      const AnalysisOptions& options, uint64_t needed,
                      const Engine& engine) {
  return absl::ResourceExhaustedError(absl::StrCat(
      "the job needs ", FormatBytes(needed), " of memory (", needed,
      " bytes), and the limit is ", FormatBytes(engine.memory_bytes),
      ". Its largest cluster is ", Quoted(cluster.name()), ", of ",
      cluster.size().documents, " documents. Raise ",
      engine.local ? "" : "the coordinator's ", "--memory, ",
      cluster.cost.matrix_bytes > 0 && !options.distances_only()
          ? "use --methods walk, which needs no matrix, "
          : "",
      options.find_clusters ? "raise --granularity, "
                            : "use --find-clusters if it is not one story, ",
      "or divide the input"));
}

}  // namespace

uint64_t ClusterPlan::whole_bytes() const {
  // The tiles lie beside the matrix while it is put together, and the results
  // beside their encoding.
  return tile_bytes() + 2 * std::max(input_bytes(), kUsualTaskBytes) +
         cost.memory_bytes() + cost.matrix_bytes + cost.result_bytes;
}

uint64_t ClusterPlan::tile_bytes() const {
  if (cost.matrix_bytes == 0) return 0;
  constexpr uint64_t kTextsInATile = 1024;
  const uint64_t words = std::min(
      size().most_words(), kTextsInATile * size().most_words_in_a_text());
  return 2'000'000 + std::min<uint64_t>(words * 12, 100'000'000) +
         100 * size().most_words_in_a_text();
}

absl::StatusOr<JobPlan> JobPlan::Make(
    const DocumentStore::Clusters& clusters, const AnalysisOptions& options,
    const Engine& engine,
    absl::FunctionRef<std::optional<bool>(size_t)> must_shard) {
  JobPlan plan;
  if (clusters.empty()) {
    if (options.find_clusters) return plan;
    return absl::InvalidArgumentError("there are no documents");
  }
  plan.clusters.reserve(clusters.size());
  WithThreads(engine.threads, [&] {
    for (const auto& entry : clusters) {
      plan.clusters.push_back(
          {&entry, EstimateCost(entry.second.size, options)});
    }
  });
  ChooseSharding(engine, plan);

  StudyEstimate& estimate = plan.estimate;
  uint64_t index_bytes = 0;
  uint64_t input_bytes = 0;
  uint64_t task_bytes = 0;
  uint64_t prepared_bytes = 0;
  size_t sharded = 0;
  for (size_t index = 0; ClusterPlan & cluster : plan.clusters) {
    const ClusterCost& cost = cluster.cost;
    cluster.sharded = must_shard(index++).value_or(cluster.sharded);
    estimate.worker_seconds +=
        cluster.sharded ? cost.distance_seconds : cost.seconds();
    estimate.disk_bytes += DiskBytes(cluster, options);
    input_bytes += cluster.input_bytes();
    index_bytes += kIndexBytesPerCluster + 3 * cluster.name().size() +
                   kIndexBytesPerScore * options.methods.size() +
                   kIndexBytesPerDocument * cluster.size().documents;
    task_bytes = std::max(task_bytes, cluster.sharded ? cluster.tile_bytes()
                                                      : cluster.whole_bytes());
    if (cluster.sharded) {
      if (cost.shared_bytes <= plan.worker_bytes)
        task_bytes = std::max(task_bytes, cost.shared_bytes);
      ++sharded;
      estimate.central_seconds += cost.other_seconds;
      prepared_bytes = std::max(prepared_bytes, cost.prepared_bytes);
    }
  }
  GroupIntoBatches(plan);

  const uint64_t report_bytes =
      options.distances_only()
          ? 0
          : std::min(kReportBytes, 1'000'000 + 4 * input_bytes);
  estimate.disk_bytes += report_bytes;
  const ClusterPlan& largest =
      *std::ranges::max_element(plan.clusters, {}, CentralBytes);
  plan.central_bytes =
      kWriterBytes + report_bytes + index_bytes + CentralBytes(largest);
  if (!engine.local) task_bytes = 0;
  const uint64_t needed =
      engine.overhead_bytes + plan.central_bytes + task_bytes;
  if (needed > engine.memory_bytes)
    return TooLarge(largest, options, needed, engine);

  // What is left over makes the job quicker.
  if (sharded < 2 || prepared_bytes > engine.memory_bytes - needed) {
    plan.sharded_at_once = 1;
    prepared_bytes = 0;
  }
  plan.central_bytes += prepared_bytes;
  estimate.memory_bytes =
      std::min(engine.memory_bytes,
               needed + prepared_bytes + (engine.threads - 1) * task_bytes);
  return plan;
}

}  // namespace docdyn
