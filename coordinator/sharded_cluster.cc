#include "coordinator/sharded_cluster.h"

#include <optional>
#include <utility>

#include "core/base/digest.h"
#include "core/base/parallel.h"
#include "core/base/status_macros.h"

namespace docdyn {

class ShardedCluster::TileWork : public Work {
 public:
  TileWork(std::shared_ptr<const ShardedCluster> cluster, size_t matrix,
           size_t tile)
      : cluster_(std::move(cluster)), matrix_(matrix), tile_(tile) {}

  std::string key() const {
    return RunState::TileKey(cluster_->index_, matrix_, tile_);
  }

  void CountAsDone() const {
    state().done_seconds +=
        tile().seconds * cluster_->progress_per_tile_second_;
  }

  // Urgent, as the central fit can then overlap the job's batches.
  Scheduler::TaskTraits traits() const override {
    return {.seconds = tile().seconds,
            .urgent = true,
            .max_losses = kMaxTaskLosses,
            .patch = tile().patch};
  }

  std::optional<Assignment> Describe() const override {
    const bool cluster_failed =
        state().journal->Has(RunState::AnalysisKey(cluster_->index_));
    if (cluster_failed) return std::nullopt;
    Assignment assignment;
    wire::Task::Tile& message = *assignment.task.mutable_tile();
    message.set_layout(tile().layout);
    for (const uint32_t block : tile().blocks) {
      message.add_blocks()->set_digest(sharding().digests[block]);
      assignment.blocks.push_back(sharding().blocks[block]);
    }
    return assignment;
  }

  absl::Status Commit(const wire::TaskResult& result) const override {
    if (result.parts_size() != 1) {
      return absl::DataLossError("a tile's result is not in one part");
    }
    RETURN_IF_ERROR(sharding().plan.CheckResult(tile_, result.parts(0)));
    if (state().journal->Put(key(), result.parts(0))) CountAsDone();
    return absl::OkStatus();
  }

  List GiveUp(const absl::Status& last_loss) const override {
    state().AbandonCluster(cluster_->index_, last_loss);
    return {};
  }

 private:
  RunState& state() const { return *cluster_->state_; }
  const Sharding& sharding() const { return cluster_->shardings_[matrix_]; }
  const Tile& tile() const { return sharding().plan.tiles()[tile_]; }

  const std::shared_ptr<const ShardedCluster> cluster_;
  const size_t matrix_;
  const size_t tile_;
};

ShardedCluster::Sharding::Sharding(const TokenCorpus& texts)
    : plan(texts), blocks(plan.block_count()), digests(plan.block_count()) {
  ParallelFor(blocks.size(), [this](size_t block) {
    blocks[block] = std::make_shared<std::string>(plan.EncodeBlock(block));
    digests[block] = Digest(*blocks[block]);
  });
}

ShardedCluster::ShardedCluster(std::shared_ptr<RunState> state, size_t index,
                               PreparedCluster prepared)
    : state_(std::move(state)), index_(index), prepared_(std::move(prepared)) {
  double tile_seconds = 0;
  for (const TextSet& set : prepared_.text_sets()) {
    for (const Tile& tile : shardings_.emplace_back(set.texts).plan.tiles()) {
      tile_seconds += tile.seconds;
    }
  }
  if (tile_seconds > 0) {
    progress_per_tile_second_ =
        state_->plan.clusters[index_].cost.distance_seconds / tile_seconds;
  }
}

Work::List ShardedCluster::RemainingTiles() const {
  Work::List tasks;
  for (size_t matrix = 0; matrix < shardings_.size(); ++matrix) {
    const size_t tile_count = shardings_[matrix].plan.tiles().size();
    for (size_t tile = 0; tile < tile_count; ++tile) {
      auto work = std::make_shared<TileWork>(shared_from_this(), matrix, tile);
      if (state_->journal->Has(work->key())) {
        work->CountAsDone();
      } else {
        tasks.push_back(std::move(work));
      }
    }
  }
  return tasks;
}

std::vector<std::string> ShardedCluster::TileKeys() const {
  std::vector<std::string> keys;
  for (size_t matrix = 0; matrix < shardings_.size(); ++matrix) {
    const size_t tile_count = shardings_[matrix].plan.tiles().size();
    for (size_t tile = 0; tile < tile_count; ++tile) {
      keys.push_back(RunState::TileKey(index_, matrix, tile));
    }
  }
  return keys;
}

absl::StatusOr<ClusterResult> ShardedCluster::Analyze(
    const ProgressFn& progress) const {
  const auto assemble = [this](size_t matrix) {
    return shardings_[matrix].plan.Assemble(ReaderOf(matrix));
  };
  return prepared_.Analyze(assemble, progress);
}

std::vector<NamedMatrix> ShardedCluster::Matrices(
    const std::function<absl::Status()>& tick) const {
  std::vector<NamedMatrix> matrices;
  matrices.reserve(shardings_.size());
  for (size_t matrix = 0; matrix < shardings_.size(); ++matrix) {
    MatrixStream stream = shardings_[matrix].plan.Stream(ReaderOf(matrix));
    stream.read = [tick, read = stream.read](MatrixStream::BandFn consume) {
      return read(
          [&](size_t first_row, const DistanceMatrix& band) -> absl::Status {
            RETURN_IF_ERROR(tick());
            return consume(first_row, band);
          });
    };
    matrices.push_back(
        {prepared_.text_sets()[matrix].matrix_name, std::move(stream)});
  }
  return matrices;
}

TilePlan::TileReader ShardedCluster::ReaderOf(size_t matrix) const {
  return [this, matrix](size_t tile) -> absl::StatusOr<std::string> {
    RETURN_IF_ERROR(state_->journal->status());  // The run may have stopped.
    auto result = state_->journal->Get(RunState::TileKey(index_, matrix, tile));
    // The fault is the disk's, and must not be recorded as the cluster's.
    if (!result.ok()) state_->journal->Close(result.status());
    return result;
  };
}

}  // namespace docdyn
