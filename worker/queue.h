#ifndef DOCDYN_WORKER_QUEUE_H_
#define DOCDYN_WORKER_QUEUE_H_

#include <deque>
#include <optional>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"

namespace docdyn {

// Hands items from thread to thread, in order.
template <typename T>
class Queue {
 public:
  void Push(T item) {
    const absl::MutexLock lock(&mutex_);
    items_.push_back(std::move(item));
  }

  // Waits for an item. Nothing once the queue is closed and empty.
  std::optional<T> Pop() {
    const absl::MutexLock lock(&mutex_, absl::Condition(this, &Queue::Ready));
    if (items_.empty()) return std::nullopt;
    T item = std::move(items_.front());
    items_.pop_front();
    return item;
  }

  void Close() {
    const absl::MutexLock lock(&mutex_);
    closed_ = true;
  }

 private:
  bool Ready() const ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
    return closed_ || !items_.empty();
  }

  absl::Mutex mutex_;
  std::deque<T> items_ ABSL_GUARDED_BY(mutex_);
  bool closed_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace docdyn

#endif  // DOCDYN_WORKER_QUEUE_H_
