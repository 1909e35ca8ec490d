#ifndef DOCDYN_ENGINE_BATCH_WORK_H_
#define DOCDYN_ENGINE_BATCH_WORK_H_

// Clusters that a worker analyses whole, several to a task.

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "core/output/study.h"
#include "engine/dispatcher.h"
#include "engine/run_state.h"

namespace docdyn {

// The tasks for the clusters that are not sharded.
std::vector<Work> BatchTasks(const std::shared_ptr<const RunState>& state);

// The journal keys of all that such a task gives for one cluster.
std::vector<std::string> WholeClusterKeys(const AnalysisOptions& options,
                                          size_t cluster);

// The matrices of a cluster that did not fail, which the journal must have. The
// streams read from it.
std::vector<NamedMatrix> WholeClusterMatrices(const RunState& state,
                                              size_t cluster);

}  // namespace docdyn

#endif  // DOCDYN_ENGINE_BATCH_WORK_H_
