#ifndef DOCDYN_ENGINE_SHARDED_CLUSTER_H_
#define DOCDYN_ENGINE_SHARDED_CLUSTER_H_

#include <cstddef>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/analysis/analyze.h"
#include "core/base/progress.h"
#include "core/distance/tile_plan.h"
#include "core/output/study.h"
#include "engine/dispatcher.h"
#include "engine/run_state.h"

namespace docdyn {

// A large cluster: workers put its tiles and replicates in the journal, and the
// rest is computed here. It is always owned by a shared_ptr.
class ShardedCluster : public std::enable_shared_from_this<ShardedCluster> {
 public:
  // `index` is the cluster's place in the plan.
  ShardedCluster(std::shared_ptr<const RunState> state, size_t index,
                 PreparedCluster prepared);

  std::vector<Work> Tasks() const;

  // These need the outputs of all those to be in the journal. The streams read
  // from this.
  absl::StatusOr<ClusterResult> Analyze(const ProgressFn& progress) const;
  std::vector<NamedMatrix> Matrices() const;

 private:
  // One for each of the cluster's matrices.
  struct Sharding {
    explicit Sharding(const TokenCorpus& texts);

    TilePlan plan;
    std::vector<Block> blocks;
    std::vector<std::string> digests;
  };

  Work TileTask(size_t matrix, size_t index) const;
  TilePlan::TileReader ReaderOf(size_t matrix) const;

  const std::shared_ptr<const RunState> state_;
  const size_t index_;
  const PreparedCluster prepared_;
  std::deque<Sharding> shardings_;
};

}  // namespace docdyn

#endif  // DOCDYN_ENGINE_SHARDED_CLUSTER_H_
