#ifndef DOCDYN_CORE_TRACE_FACTS_H_
#define DOCDYN_CORE_TRACE_FACTS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/base/progress.h"
#include "core/trace/cluster_text.h"
#include "core/trace/trace.h"

namespace docdyn::tracing {

// The facts of `timeline`, whose text is `text`, the most important first.
absl::StatusOr<std::vector<Fact>> FindFacts(
    absl::Span<const TracedDocument> timeline, const ClusterText& text,
    const ProgressFn& progress);

}  // namespace docdyn::tracing

#endif  // DOCDYN_CORE_TRACE_FACTS_H_
