#ifndef DOCDYN_ENGINE_QUEUE_H_
#define DOCDYN_ENGINE_QUEUE_H_

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <utility>

namespace docdyn {

// Hands items from thread to thread, in order.
template <typename T>
class Queue {
 public:
  explicit Queue(size_t capacity = SIZE_MAX) : capacity_(capacity) {}

  // Waits for room. The item is dropped if the queue is closed.
  void Push(T item) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock,
                  [this] { return closed_ || items_.size() < capacity_; });
    if (!closed_) items_.push_back(std::move(item));
    changed_.notify_all();
  }

  // Drops all that waits, to put `item` first.
  void Replace(T item) {
    const std::lock_guard lock(mutex_);
    items_ = {std::move(item)};
    changed_.notify_all();
  }

  // Waits for an item. Nothing once the queue is closed.
  std::optional<T> Pop() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return closed_ || !items_.empty(); });
    if (closed_) return std::nullopt;
    T item = std::move(items_.front());
    items_.pop_front();
    changed_.notify_all();
    return item;
  }

  void Close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    changed_.notify_all();
  }

 private:
  const size_t capacity_;
  std::mutex mutex_;  // Guards all that follows.
  std::condition_variable changed_;
  std::deque<T> items_;
  bool closed_ = false;
};

}  // namespace docdyn

#endif  // DOCDYN_ENGINE_QUEUE_H_
