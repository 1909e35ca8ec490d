#ifndef DOCDYN_CORE_TRACE_SERIES_H_
#define DOCDYN_CORE_TRACE_SERIES_H_

// Sorts a cluster's figures into series that each measure one thing.
//
// A series starts from a word that stands near figures in several documents.
// It then takes at most one figure from each document, so that their contexts
// are like the series' mean context and each value is a likely successor to the
// last. The best such path is found by dynamic programming, the mean is taken
// again, and the search repeats. Context tells the wind from the storm's own
// speed; smoothness tells a total from the regional counts beside it. The best
// series keeps its figures, and the others look again.

#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/base/progress.h"
#include "core/trace/contexts.h"
#include "core/trace/figures.h"

namespace docdyn::tracing {

struct ScoredSeries {
  Series mentions;
  // How much likelier it is than a chance gathering, roughly in nats.
  double evidence = 0;
  size_t restatements = 0;  // How often its documents say it again.
};

absl::StatusOr<std::vector<ScoredSeries>> FindSeries(
    absl::Span<const Value> figures, absl::Span<const Mention> mentions,
    const Contexts& contexts, const ProgressFn& progress);

}  // namespace docdyn::tracing

#endif  // DOCDYN_CORE_TRACE_SERIES_H_
