#ifndef DOCDYN_COORDINATOR_MEMORY_BUDGET_H_
#define DOCDYN_COORDINATOR_MEMORY_BUDGET_H_

#include <condition_variable>
#include <cstdint>
#include <mutex>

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
    std::unique_lock lock(mutex_);
    if (!released_.wait_for(lock, absl::ToChronoMicroseconds(timeout), fits)) {
      return false;
    }
    used_ += bytes;
    return true;
  }

  void Release(uint64_t bytes) {
    const std::lock_guard lock(mutex_);
    used_ -= bytes;
    released_.notify_all();
  }

 private:
  const uint64_t total_;
  std::mutex mutex_;  // Guards all that follows.
  std::condition_variable released_;
  uint64_t used_ = 0;
};

}  // namespace docdyn

#endif  // DOCDYN_COORDINATOR_MEMORY_BUDGET_H_
