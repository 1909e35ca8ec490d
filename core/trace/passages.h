#ifndef DOCDYN_CORE_TRACE_PASSAGES_H_
#define DOCDYN_CORE_TRACE_PASSAGES_H_

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "core/base/progress.h"
#include "core/trace/cluster_text.h"
#include "core/trace/trace.h"

namespace docdyn::tracing {

// Fills the events and spans of `trace`. Each document is compared with its
// source's version before, and what is new there is sought in all earlier text.
absl::Status FollowPassages(absl::Span<const TracedDocument> timeline,
                            const ClusterText& text, const ProgressFn& progress,
                            Trace& trace);

}  // namespace docdyn::tracing

#endif  // DOCDYN_CORE_TRACE_PASSAGES_H_
