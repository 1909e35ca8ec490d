#ifndef DOCDYN_COORDINATOR_SHARDED_CLUSTER_H_
#define DOCDYN_COORDINATOR_SHARDED_CLUSTER_H_

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/dispatcher.h"
#include "coordinator/run_state.h"
#include "core/analysis/analyze.h"
#include "core/base/progress.h"
#include "core/distance/tile_plan.h"
#include "core/output/study.h"

namespace docdyn {

// A large cluster: workers put its tiles in the journal, and the rest is
// computed here. It is always owned by a shared_ptr.
class ShardedCluster : public std::enable_shared_from_this<ShardedCluster> {
 public:
  // `index` is the cluster's place in the plan.
  ShardedCluster(std::shared_ptr<RunState> state, size_t index,
                 PreparedCluster prepared);

  // The tiles that the journal lacks. The others are counted as done.
  Work::List RemainingTiles() const;

  // The journal keys of all its tiles.
  std::vector<std::string> TileKeys() const;

  // These need every tile to be in the journal.
  absl::StatusOr<ClusterResult> Analyze(const ProgressFn& progress) const;
  // The streams read from this. They call `tick` before each band, and stop if
  // it gives an error.
  std::vector<NamedMatrix> Matrices(
      const std::function<absl::Status()>& tick) const;

 private:
  class TileWork;

  // One for each of the cluster's matrices.
  struct Sharding {
    explicit Sharding(const TokenCorpus& texts);

    TilePlan plan;
    std::vector<Block> blocks;
    std::vector<std::string> digests;
  };

  TilePlan::TileReader ReaderOf(size_t matrix) const;

  const std::shared_ptr<RunState> state_;
  const size_t index_;
  const PreparedCluster prepared_;
  std::deque<Sharding> shardings_;
  // The job's plan had only sizes to go by, so tiles are scaled to add up to
  // its estimate.
  double progress_per_tile_second_ = 0;
};

}  // namespace docdyn

#endif  // DOCDYN_COORDINATOR_SHARDED_CLUSTER_H_
