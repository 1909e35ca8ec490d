#ifndef DOCDYN_WORKER_WORKER_H_
#define DOCDYN_WORKER_WORKER_H_

#include <cstdint>
#include <stop_token>
#include <string>

#include "absl/status/status.h"
#include "rpc/connection.h"

namespace docdyn {

struct WorkerOptions {
  std::string name;  // For the coordinator's log.
  int threads = 1;
  uint64_t memory_bytes = UINT64_MAX;  // The bound on the whole process.
  uint64_t cache_bytes = 256 << 20;    // Or a quarter of that, if it is less.
};

// Computes a coordinator's tasks until `stop` is requested, and then hands back
// those that it holds. It waits for a coordinator that is not up, and gives up
// only on one that refuses it.
absl::Status RunWorker(const Connection& connection,
                       const WorkerOptions& options,
                       const std::stop_token& stop);

}  // namespace docdyn

#endif  // DOCDYN_WORKER_WORKER_H_
