#include "worker/task_runner.h"

#include <new>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "core/analysis/analyze.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/distance/all_pairs.h"
#include "rpc/input_messages.h"
#include "rpc/result_messages.h"
#include "rpc/status.h"

namespace docdyn {
namespace {

absl::StatusOr<Analysis> AnalyzeWhole(wire::Task::Cluster& message,
                                      const AnalysisOptions& options,
                                      const ProgressFn& progress) {
  ASSIGN_OR_RETURN(
      Cluster cluster,
      FromProto(message.name(), std::move(*message.mutable_documents())));
  ASSIGN_OR_RETURN(
      const PreparedCluster prepared,
      PreparedCluster::Create(std::move(cluster), options, progress));
  Analysis analysis;
  for (const TextSet& set : prepared.text_sets()) {
    analysis.matrices.push_back(
        {set.matrix_name, AllPairsDistances(set.texts)});
  }
  const auto copy_matrix = [&](size_t index) {
    const DistanceMatrix& kept = analysis.matrices[index].distances;
    DistanceMatrix copy(kept.rows(), kept.columns(), kept.wide());
    absl::c_copy(kept.bytes(), copy.mutable_bytes().data());
    return copy;
  };
  ASSIGN_OR_RETURN(analysis.result, prepared.Analyze(copy_matrix, progress));
  return analysis;
}

}  // namespace

wire::TaskResult TaskRunner::Run(Assignment assignment,
                                 const std::stop_token& stop) {
  const ProgressFn progress = [&stop](double /*fraction*/) {
    return stop.stop_requested() ? absl::CancelledError() : absl::OkStatus();
  };
  wire::TaskResult result;
  result.set_task_id(assignment.task.id());
  absl::Status status;
  try {
    status = Compute(assignment, progress, result);
  } catch (const std::bad_alloc&) {
    status = OutOfMemory();
  }
  if (!status.ok()) {
    result.clear_parts();
    *result.mutable_error() = ToProto(status);
  }
  return result;
}

absl::Status TaskRunner::Compute(Assignment& assignment,
                                 const ProgressFn& progress,
                                 wire::TaskResult& result) {
  if (assignment.task.has_tile()) {
    std::vector<absl::string_view> blocks;
    blocks.reserve(assignment.blocks.size());
    for (const Block& block : assignment.blocks) blocks.emplace_back(*block);
    ASSIGN_OR_RETURN(*result.add_parts(),
                     tiles_.Compute(assignment.task.tile().layout(), blocks));
    return absl::OkStatus();
  }
  wire::Task::Batch& batch = *assignment.task.mutable_batch();
  ASSIGN_OR_RETURN(const AnalysisOptions options, FromProto(batch.options()));
  for (wire::Task::Cluster& cluster : *batch.mutable_clusters()) {
    absl::StatusOr<Analysis> analysis =
        AnalyzeWhole(cluster, options, progress);
    // Being stopped is no fault of the cluster.
    RETURN_IF_ERROR(progress(1));
    result.add_parts(EncodeAnalysis(
        analysis.ok() ? *std::move(analysis)
                      : FailedAnalysis(cluster.name(), analysis.status())));
  }
  return absl::OkStatus();
}

}  // namespace docdyn
