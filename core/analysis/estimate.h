#ifndef DOCDYN_CORE_ANALYSIS_ESTIMATE_H_
#define DOCDYN_CORE_ANALYSIS_ESTIMATE_H_

#include <algorithm>
#include <cstdint>

#include "core/analysis/options.h"
#include "core/analysis/stage.h"

namespace docdyn {

// About what one cluster's analysis takes. Times are seconds of one core, and
// sizes are upper bounds for prose.
struct ClusterCost {
  double seconds() const { return distance_seconds + other_seconds; }

  double distance_seconds = 0;  // And of all else that workers can share.
  double other_seconds = 0;
  uint64_t prepared_bytes = 0;     // Of its PreparedCluster.
  uint64_t preparation_bytes = 0;  // Besides that, while it is made.
  uint64_t analysis_bytes = 0;     // Besides that, while the stages run.
  uint64_t result_bytes = 0;       // Of its ClusterResult.
  uint64_t matrix_bytes = 0;       // Of all its matrices, as stored.
  uint64_t shared_bytes = 0;  // Of the largest task that a stage shares out.

  uint64_t memory_bytes() const {
    return prepared_bytes + std::max(preparation_bytes, analysis_bytes);
  }
};

// From a cluster's size alone, so that it is known before any work. The memory
// is for a run on AvailableThreads().
ClusterCost EstimateCost(const ClusterSize& size,
                         const AnalysisOptions& options);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ANALYSIS_ESTIMATE_H_
