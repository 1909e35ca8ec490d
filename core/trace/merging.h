#ifndef DOCDYN_CORE_TRACE_MERGING_H_
#define DOCDYN_CORE_TRACE_MERGING_H_

#include <vector>

#include "absl/types/span.h"
#include "core/trace/figures.h"
#include "core/trace/series.h"

namespace docdyn::tracing {

// Makes one series of those that are one fact in other words or other units.
// They need share no word, so their values must show it. `all` has the best
// first.
std::vector<ScoredSeries> MergeSeries(std::vector<ScoredSeries> all,
                                      absl::Span<const Value> figures);

}  // namespace docdyn::tracing

#endif  // DOCDYN_CORE_TRACE_MERGING_H_
