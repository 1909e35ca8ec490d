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
  // At its peak in PreparedCluster, with a matrix, on AvailableThreads(): an
  // upper bound for prose.
  uint64_t memory_bytes = 0;
  uint64_t preparation_bytes = 0;  // The same, before it has a matrix.
  uint64_t matrix_bytes = 0;       // Of all its matrices, as stored.
};

// From a cluster's size alone, so that it is known before any work.
// `longest_text_bytes` decides the width of the matrix; where it is zero, the
// longest text is taken to be a few times the average.
ClusterCost EstimateCost(size_t documents, uint64_t text_bytes,
                         const AnalysisOptions& options,
                         uint64_t longest_text_bytes = 0);

// Seconds of one core for a word of text, in each stage that is linear.
inline constexpr double kTokenizeSecondsPerWord = 25e-9;
inline constexpr double kModelSecondsPerWord = 10e-9;
inline constexpr double kSummarySecondsPerWord = 80e-9;

}  // namespace docdyn

#endif  // DOCDYN_CORE_ANALYSIS_ESTIMATE_H_
