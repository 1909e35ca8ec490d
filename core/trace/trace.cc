#include "core/trace/trace.h"

#include "core/base/status_macros.h"
#include "core/trace/cluster_text.h"
#include "core/trace/facts.h"
#include "core/trace/passages.h"

namespace docdyn {

absl::StatusOr<Trace> TraceCluster(absl::Span<const TracedDocument> timeline,
                                   const ProgressFn& progress) {
  ASSIGN_OR_RETURN(
      const tracing::ClusterText text,
      tracing::ReadClusterText(timeline, PartOf(progress, 0, 0.5)));
  Trace trace;
  ASSIGN_OR_RETURN(
      trace.facts,
      tracing::FindFacts(timeline, text, PartOf(progress, 0.5, 0.75)));
  RETURN_IF_ERROR(tracing::FollowPassages(timeline, text,
                                          PartOf(progress, 0.75, 1), trace));
  return trace;
}

}  // namespace docdyn
