#ifndef DOCDYN_COORDINATOR_BATCH_WORK_H_
#define DOCDYN_COORDINATOR_BATCH_WORK_H_

#include <memory>

#include "coordinator/dispatcher.h"
#include "coordinator/run_state.h"

namespace docdyn {

// The tasks that analyse small clusters whole, for those that the journal
// lacks. The others are counted as done.
Work::List RemainingBatches(const std::shared_ptr<RunState>& state);

}  // namespace docdyn

#endif  // DOCDYN_COORDINATOR_BATCH_WORK_H_
