#ifndef DOCDYN_CORE_ANALYSIS_RANKING_H_
#define DOCDYN_CORE_ANALYSIS_RANKING_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "core/analysis/cluster_result.h"
#include "core/analysis/method.h"

namespace docdyn {

// Ranks documents by `scores` and evaluates that order. The root alone has rank
// 1. Among the others equal scores share the lowest of their places, and NaN
// comes last. `times` is from ComparableTimes.
Ranking RankDocuments(Method method, std::vector<double> scores, uint32_t root,
                      absl::Span<const double> times,
                      absl::Span<const uint32_t> lengths);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ANALYSIS_RANKING_H_
