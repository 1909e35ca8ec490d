#ifndef DOCDYN_ENGINE_DISK_BUDGET_H_
#define DOCDYN_ENGINE_DISK_BUDGET_H_

#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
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

  // Whether `need` could be written in `folder` now. It finds a quota too, by
  // allocating the room for a moment.
  static absl::Status Probe(const Path& folder, const Need& need);

 private:
  Promise Add(Need need);

  std::mutex mutex_;  // Guards `promises_`.
  std::vector<std::weak_ptr<const Need>> promises_;
};

}  // namespace docdyn

#endif  // DOCDYN_ENGINE_DISK_BUDGET_H_
