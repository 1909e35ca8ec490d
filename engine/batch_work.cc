#include "engine/batch_work.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/analysis/analyze.h"
#include "core/base/status_macros.h"
#include "core/base/stop.h"
#include "core/distance/all_pairs.h"
#include "core/table/encoding.h"
#include "engine/messages.h"
#include "engine/task.h"

namespace docdyn {
namespace {

// Gives each matrix as soon as it is computed, by its index, so that only one
// is held.
absl::StatusOr<ClusterResult> AnalyzeWhole(wire::Batch::Cluster& message,
                                           const AnalysisOptions& options,
                                           OutputFn give_matrix) {
  ASSIGN_OR_RETURN(
      Cluster cluster,
      FromProto(message.name(), std::move(*message.mutable_documents())));
  ASSIGN_OR_RETURN(
      const PreparedCluster prepared,
      PreparedCluster::Create(std::move(cluster), options, ProgressOrStop));
  std::vector<bool> given(prepared.text_sets().size());
  const auto compute = [&](size_t index) {
    auto matrix = std::make_shared<const DistanceMatrix>(
        AllPairsDistances(prepared.text_sets()[index].texts));
    give_matrix(index, {matrix->bytes().data(), matrix->bytes().size()});
    given[index] = true;
    return matrix;
  };
  ASSIGN_OR_RETURN(ClusterResult result,
                   prepared.Analyze(compute, ProgressOrStop));
  for (size_t index = 0; index < given.size(); ++index) {
    if (!given[index]) compute(index);
  }
  return result;
}

// The outputs of each cluster are in the order of WholeClusterKeys.
absl::Status ComputeBatch(const TaskInput& input, OutputFn give) {
  wire::Batch batch;
  if (!batch.ParseFromArray(input.request.data(), input.request.size())) {
    return absl::DataLossError("a batch cannot be read");
  }
  ASSIGN_OR_RETURN(const AnalysisOptions options, FromProto(batch.options()));
  const uint32_t matrices = MatrixNames(options).size();
  for (uint32_t first = 0;
       wire::Batch::Cluster & cluster : *batch.mutable_clusters()) {
    absl::StatusOr<ClusterResult> result = AnalyzeWhole(
        cluster, options, [&](uint32_t matrix, absl::string_view bytes) {
          give(first + matrix, bytes);
        });
    if (!result.ok()) {
      for (uint32_t matrix = 0; matrix < matrices; ++matrix)
        give(first + matrix, "");
      result = ClusterResult::Failed(cluster.name(), result.status());
    }
    give(first + matrices, EncodeTables(*result));
    first += matrices + 1;
  }
  return absl::OkStatus();
}

}  // namespace

extern const TaskKind kBatchTask = {"batch", ComputeBatch};

namespace {

absl::Status DescribeBatch(const RunState& state,
                           absl::Span<const size_t> clusters,
                           Assignment& assignment) {
  wire::Batch batch;
  *batch.mutable_options() = ToProto(state.options);
  for (const size_t cluster : clusters) {
    const ClusterPlan& plan = state.plan.clusters[cluster];
    wire::Batch::Cluster& added = *batch.add_clusters();
    added.set_name(plan.name());
    ASSIGN_OR_RETURN(*added.mutable_documents(),
                     state.documents->Load(plan.documents()));
  }
  assignment.task.set_request(batch.SerializeAsString());
  return absl::OkStatus();
}

absl::Status CheckOutput(const RunState& state, const ClusterPlan& plan,
                         bool is_tables, absl::string_view bytes) {
  const size_t size = plan.size().documents;
  bool sound = bytes.empty() ||
               bytes.size() == size * size * sizeof(uint16_t) ||
               bytes.size() == size * size * sizeof(uint32_t);
  if (is_tables) {
    ASSIGN_OR_RETURN(const ClusterResult result,
                     DecodeTables(bytes, state.options.methods));
    sound = result.name == plan.name() &&
            (result.failed() || result.size() == size);
  }
  return sound ? absl::OkStatus()
               : absl::DataLossError("a result is of another cluster");
}

Work BatchTask(const std::shared_ptr<const RunState>& state,
               const std::vector<size_t>& clusters) {
  // Several clusters are soon parted, to find the one at fault.
  Work work = {
      .kind = &kBatchTask,
      .traits = {.max_losses = clusters.size() > 1 ? 2 : kMaxTaskLosses}};
  for (const size_t cluster : clusters) {
    const ClusterPlan& plan = state->plan.clusters[cluster];
    work.progress_seconds = work.traits.seconds += plan.cost.seconds();
    work.traits.memory_bytes =
        std::max(work.traits.memory_bytes, plan.whole_bytes());
    work.input_bytes += plan.input_bytes();
    std::ranges::move(WholeClusterKeys(state->options, cluster),
                      std::back_inserter(work.outputs));
  }
  work.describe = [=](Assignment& assignment) {
    return DescribeBatch(*state, clusters, assignment);
  };
  work.check = [=, each = work.outputs.size() / clusters.size()](
                   uint32_t output, absl::string_view bytes) {
    return CheckOutput(*state, state->plan.clusters[clusters[output / each]],
                       output % each == each - 1, bytes);
  };
  work.give_up = [=](const absl::Status& last_loss) {
    std::vector<Work> singles;
    if (clusters.size() == 1) {
      state->AbandonCluster(clusters.front(), last_loss);
    } else {
      for (const size_t cluster : clusters)
        singles.push_back(BatchTask(state, {cluster}));
    }
    return singles;
  };
  return work;
}

}  // namespace

std::vector<Work> BatchTasks(const std::shared_ptr<const RunState>& state) {
  std::vector<Work> tasks;
  for (std::vector<size_t> batch : state->plan.batches) {
    std::erase_if(batch, [&](size_t cluster) {
      return state->journal->Has(RunState::FailureKey(cluster));
    });
    if (!batch.empty()) tasks.push_back(BatchTask(state, batch));
  }
  return tasks;
}

std::vector<std::string> WholeClusterKeys(const AnalysisOptions& options,
                                          size_t cluster) {
  std::vector<std::string> keys = MatrixNames(options);
  for (size_t matrix = 0; matrix < keys.size(); ++matrix)
    keys[matrix] = RunState::MatrixKey(cluster, matrix);
  keys.push_back(RunState::WholeKey(cluster));
  return keys;
}

std::vector<NamedMatrix> WholeClusterMatrices(const RunState& state,
                                              size_t cluster) {
  const size_t size = state.plan.clusters[cluster].size().documents;
  std::vector<NamedMatrix> matrices;
  for (std::string& name : MatrixNames(state.options)) {
    const std::string key = RunState::MatrixKey(cluster, matrices.size());
    const bool wide =
        state.journal->SizeOf(key) > size * size * sizeof(uint16_t);
    const auto read = [=, &journal =
                              *state.journal](MatrixStream::BandFn consume) {
      const size_t row_bytes =
          size * (wide ? sizeof(uint32_t) : sizeof(uint16_t));
      const size_t band_rows = 1 + 4 * Journal::kPartBytes / row_bytes;
      for (size_t row = 0; row < size; row += band_rows) {
        StopIfRequested();
        DistanceMatrix band(std::min(band_rows, size - row), size, wide);
        RETURN_IF_ERROR(
            journal.Read(key, row * row_bytes, band.mutable_bytes()));
        RETURN_IF_ERROR(consume(row, band));
      }
      return absl::OkStatus();
    };
    matrices.push_back({std::move(name), {size, wide, read}});
  }
  return matrices;
}

}  // namespace docdyn
