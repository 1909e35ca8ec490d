#ifndef DOCDYN_CORE_ANALYSIS_ROOT_H_
#define DOCDYN_CORE_ANALYSIS_ROOT_H_

#include "core/analysis/cluster_result.h"
#include "core/ordering/timeline.h"

namespace docdyn {

// Adds to `result.notes` whatever may surprise the user about the root and the
// direction of `timeline`.
void ExplainRoot(const Timeline& timeline, bool root_is_marked,
                 ClusterResult& result);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ANALYSIS_ROOT_H_
