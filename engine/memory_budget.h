#ifndef DOCDYN_ENGINE_MEMORY_BUDGET_H_
#define DOCDYN_ENGINE_MEMORY_BUDGET_H_

#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>

#include "absl/time/time.h"

namespace docdyn {

// Makes those who need memory take turns when they would not fit together. A
// small one may pass a large one that is waiting. Thread-safe.
class MemoryBudget {
 public:
  // The memory is set aside for as long as this lives.
  using Reservation = std::shared_ptr<const void>;

  explicit MemoryBudget(uint64_t bytes) : total_(bytes) {}

  uint64_t total() const { return total_; }

  // Null unless `bytes` were free, or nothing else was reserved, in time.
  Reservation Reserve(uint64_t bytes, absl::Duration timeout) {
    const auto fits = [&] { return used_ == 0 || used_ + bytes <= total_; };
    std::unique_lock lock(mutex_);
    if (!fits() &&
        !released_.wait_for(lock, absl::ToChronoMicroseconds(timeout), fits)) {
      return nullptr;
    }
    used_ += bytes;
    return {this, [this, bytes](const void* /*budget*/) {
              const std::lock_guard lock(mutex_);
              used_ -= bytes;
              released_.notify_all();
            }};
  }

 private:
  const uint64_t total_;
  std::mutex mutex_;  // Guards all that follows.
  std::condition_variable released_;
  uint64_t used_ = 0;
};

}  // namespace docdyn

#endif  // DOCDYN_ENGINE_MEMORY_BUDGET_H_
