#ifndef DOCDYN_COORDINATOR_MEMORY_BUDGET_H_
#define DOCDYN_COORDINATOR_MEMORY_BUDGET_H_

#include <cstdint>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

namespace docdyn {

// Makes jobs take turns when their large steps would not fit in memory
// together. A small step may pass a large one that is waiting.
class MemoryBudget {
 public:
  explicit MemoryBudget(uint64_t bytes) : total_(bytes) {}

  uint64_t total() const { return total_; }

  // Returns whether `bytes` were free, or nothing else was reserved, in time.
  bool Reserve(uint64_t bytes, absl::Duration timeout) {
    const auto fits = [&] { return used_ == 0 || used_ + bytes <= total_; };
    const absl::MutexLock lock(&mutex_);
    if (!mutex_.AwaitWithTimeout(absl::Condition(&fits), timeout)) return false;
    used_ += bytes;
    return true;
  }

  void Release(uint64_t bytes) {
    const absl::MutexLock lock(&mutex_);
    used_ -= bytes;
  }

 private:
  const uint64_t total_;
  absl::Mutex mutex_;
  uint64_t used_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace docdyn

#endif  // DOCDYN_COORDINATOR_MEMORY_BUDGET_H_
