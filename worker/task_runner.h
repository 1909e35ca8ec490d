#ifndef DOCDYN_WORKER_TASK_RUNNER_H_
#define DOCDYN_WORKER_TASK_RUNNER_H_

#include <stop_token>

#include "absl/status/status.h"
#include "core/base/progress.h"
#include "core/distance/tile_computer.h"
#include "rpc/protocol.h"

namespace docdyn {

// Computes tasks on the calling thread, for a worker or for a local run.
class TaskRunner {
 public:
  // A task that cannot be computed gives a result with an error. So does one
  // that `stop` cuts short. The checksum is left to whoever sends the result.
  wire::TaskResult Run(Assignment assignment, const std::stop_token& stop);

 private:
  absl::Status Compute(Assignment& assignment, const ProgressFn& progress,
                       wire::TaskResult& result);

  TileComputer tiles_;
};

}  // namespace docdyn

#endif  // DOCDYN_WORKER_TASK_RUNNER_H_
