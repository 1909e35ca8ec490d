#ifndef DOCDYN_ENGINE_DISK_BUDGET_H_
#define DOCDYN_ENGINE_DISK_BUDGET_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "core/base/file.h"

namespace docdyn {

// Keeps a new job out of the room that accepted ones still need. Thread-safe.
class DiskBudget {
 public:
  struct Need {
    uint64_t bytes = 0;
    // What these already hold is no longer needed.
    std::vector<Path> files;
  };
  // Room is set aside for as long as this lives.
  using Promise = std::shared_ptr<const Need>;

  // RESOURCE_EXHAUSTED unless the disk that holds `folder` has room for `need`
  // besides the other promises.
  absl::StatusOr<Promise> Request(const Path& folder, Need need);

  // For a job that was accepted before a restart.
  Promise Renew(Need need);

 private:
  Promise Add(Need need) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  absl::Mutex mutex_;
  std::vector<std::weak_ptr<const Need>> promises_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace docdyn

#endif  // DOCDYN_ENGINE_DISK_BUDGET_H_
