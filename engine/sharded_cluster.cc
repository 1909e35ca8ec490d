#include "engine/sharded_cluster.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/base/digest.h"
#include "core/base/parallel.h"
#include "core/base/status_macros.h"
#include "core/base/stop.h"
#include "core/distance/tile_computer.h"
#include "engine/replicate_work.h"
#include "engine/task.h"

namespace docdyn {
namespace {

absl::Status ComputeTile(const TaskInput& input, OutputFn give) {
  // It keeps its panel for the thread's next tile, unless it is stopped midway.
  thread_local TileComputer kept;
  TileComputer computer = std::exchange(kept, {});
  ASSIGN_OR_RETURN(const std::string distances,
                   computer.Compute(input.request, input.blocks));
  kept = std::move(computer);
  give(0, distances);
  return absl::OkStatus();
}

}  // namespace

extern const TaskKind kTileTask = {"tile", ComputeTile};

ShardedCluster::Sharding::Sharding(const TokenCorpus& texts)
    : plan(texts), blocks(plan.block_count()), digests(plan.block_count()) {
  ParallelFor(blocks.size(), [this](size_t block) {
    blocks[block] = std::make_shared<std::string>(plan.EncodeBlock(block));
    digests[block] = Digest(*blocks[block]);
  });
}

ShardedCluster::ShardedCluster(std::shared_ptr<const RunState> state,
                               size_t index, PreparedCluster prepared)
    : state_(std::move(state)), index_(index), prepared_(std::move(prepared)) {
  for (const TextSet& set : prepared_.text_sets())
    shardings_.emplace_back(set.texts);
}

std::vector<Work> ShardedCluster::Tasks() const {
  std::vector<Work> tasks;
  for (size_t matrix = 0; matrix < shardings_.size(); ++matrix) {
    for (size_t tile = 0; tile < shardings_[matrix].plan.tiles().size();
         ++tile) {
      tasks.push_back(TileTask(matrix, tile));
    }
  }
  std::ranges::move(ReplicateTasks(state_, index_, prepared_),
                    std::back_inserter(tasks));
  double seconds = 1e-9;
  for (const Work& task : tasks) seconds += task.traits.seconds;
  // The job's plan had only sizes to go by, so tasks are scaled to add up to
  // its estimate.
  const double scale =
      state_->plan.clusters[index_].cost.distance_seconds / seconds;
  for (Work& task : tasks) task.progress_seconds = scale * task.traits.seconds;
  return tasks;
}

Work ShardedCluster::TileTask(size_t matrix, size_t index) const {
  const std::shared_ptr<const ShardedCluster> self = shared_from_this();
  const Sharding& sharding = shardings_[matrix];
  const Tile& tile = sharding.plan.tiles()[index];
  // Urgent, as the central fit can then overlap the job's batches.
  Work work = {
      .kind = &kTileTask,
      .traits = {.seconds = tile.seconds,
                 .memory_bytes = state_->plan.clusters[index_].tile_bytes(),
                 .urgent = true,
                 .max_losses = kMaxTaskLosses,
                 .patch = tile.patch},
      .outputs = {RunState::TileKey(index_, matrix, index)}};
  for (const uint32_t block : tile.blocks)
    work.input_bytes += sharding.blocks[block]->size();
  work.describe = [self, &sharding, &tile](Assignment& assignment) {
    if (self->state_->journal->Has(RunState::FailureKey(self->index_)))
      return absl::CancelledError();
    assignment.task.set_request(tile.layout);
    for (const uint32_t block : tile.blocks) {
      assignment.AddBlock(sharding.blocks[block], sharding.digests[block]);
    }
    return absl::OkStatus();
  };
  work.check = [self, &sharding, index](uint32_t /*output*/,
                                        absl::string_view bytes) {
    return sharding.plan.CheckResult(index, bytes);
  };
  work.give_up = [self](const absl::Status& last_loss) {
    self->state_->AbandonCluster(self->index_, last_loss);
    return std::vector<Work>();
  };
  return work;
}

absl::StatusOr<ClusterResult> ShardedCluster::Analyze(
    const ProgressFn& progress) const {
  return prepared_.Analyze(
      [this](size_t matrix) -> absl::StatusOr<StageContext::Distances> {
        ASSIGN_OR_RETURN(DistanceMatrix whole,
                         shardings_[matrix].plan.Assemble(ReaderOf(matrix)));
        return std::make_shared<const DistanceMatrix>(std::move(whole));
      },
      progress, ReplicateReader(*state_, index_, prepared_));
}

std::vector<NamedMatrix> ShardedCluster::Matrices() const {
  std::vector<NamedMatrix> matrices;
  for (std::string& name : MatrixNames(state_->options)) {
    const size_t matrix = matrices.size();
    matrices.push_back(
        {std::move(name), shardings_[matrix].plan.Stream(ReaderOf(matrix))});
  }
  return matrices;
}

TilePlan::TileReader ShardedCluster::ReaderOf(size_t matrix) const {
  return [this, matrix](size_t tile) {
    StopIfRequested();
    return state_->journal->Get(RunState::TileKey(index_, matrix, tile));
  };
}

}  // namespace docdyn
