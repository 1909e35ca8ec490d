#ifndef DOCDYN_TESTS_CORE_TRACE_TIMELINES_H_
#define DOCDYN_TESTS_CORE_TRACE_TIMELINES_H_

#include <string>
#include <vector>

#include "absl/types/span.h"
#include "core/trace/trace.h"

namespace docdyn {

// Dated texts from one source.
inline std::vector<TracedDocument> Versions(
    absl::Span<const std::string> texts) {
  std::vector<TracedDocument> timeline;
  for (const std::string& text : texts) timeline.push_back({text});
  return timeline;
}

inline Trace Traced(absl::Span<const TracedDocument> timeline) {
  return TraceCluster(timeline, IgnoreProgress).value();
}

}  // namespace docdyn

#endif  // DOCDYN_TESTS_CORE_TRACE_TIMELINES_H_
