#ifndef DOCDYN_CORE_TRACE_LABELS_H_
#define DOCDYN_CORE_TRACE_LABELS_H_

#include <string>

#include "absl/types/span.h"
#include "core/trace/cluster_text.h"
#include "core/trace/figures.h"

namespace docdyn::tracing {

// The words around the most typical mention in `series`, less those that few
// of the others have, and with ___ for the value. Empty if there are none.
std::string LabelOf(const ClusterText& text, absl::Span<const Value> values,
                    const Series& series);

}  // namespace docdyn::tracing

#endif  // DOCDYN_CORE_TRACE_LABELS_H_
