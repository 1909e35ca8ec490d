#ifndef DOCDYN_CORE_ANALYSIS_ESTIMATE_H_
#define DOCDYN_CORE_ANALYSIS_ESTIMATE_H_

#include <cstddef>
#include <cstdint>

#include "core/analysis/options.h"

namespace docdyn {

// About what one cluster's analysis takes. Times are seconds of one core.
struct ClusterCost {
  double distance_seconds = 0;
  double other_seconds = 0;
  uint64_t memory_bytes = 0;  // At its peak in PreparedCluster, with a matrix.
  uint64_t matrix_bytes = 0;  // Of all its matrices, as stored.
};

// From a cluster's size alone, so that it is known before any work.
ClusterCost EstimateCost(size_t documents, uint64_t text_bytes,
                         const AnalysisOptions& options);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ANALYSIS_ESTIMATE_H_
