#ifndef DOCDYN_ENGINE_REPLICATE_WORK_H_
#define DOCDYN_ENGINE_REPLICATE_WORK_H_

// The resamplings behind the branch support of a sharded cluster, as tasks.

#include <cstddef>
#include <memory>
#include <vector>

#include "core/analysis/analyze.h"
#include "core/analysis/stage.h"
#include "engine/dispatcher.h"
#include "engine/run_state.h"

namespace docdyn {

// None if no support is wanted, or if no worker could take a replicate.
// `cluster` is its place in the plan.
std::vector<Work> ReplicateTasks(const std::shared_ptr<const RunState>& state,
                                 size_t cluster,
                                 const PreparedCluster& prepared);

// Reads their outputs from the journal. Null if there were no tasks.
StageContext::ReplicateFn ReplicateReader(const RunState& state, size_t cluster,
                                          const PreparedCluster& prepared);

}  // namespace docdyn

#endif  // DOCDYN_ENGINE_REPLICATE_WORK_H_
