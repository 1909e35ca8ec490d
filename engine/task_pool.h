#ifndef DOCDYN_ENGINE_TASK_POOL_H_
#define DOCDYN_ENGINE_TASK_POOL_H_

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <stop_token>
#include <thread>
#include <vector>

#include "engine/protocol.h"
#include "engine/queue.h"

namespace docdyn {

// A worker's threads, which start tasks in the order received. One more thread
// takes only express tasks. Thread-safe.
class TaskPool {
 public:
  // `send` is called from those threads.
  TaskPool(int threads, std::function<void(wire::TaskResult)> send);
  ~TaskPool() { Stop(); }

  // Takes a task, or a notice that one is withdrawn.
  void Add(Assignment assignment);

  // Cuts all its tasks short, and starts no more. They are not answered.
  void Stop();

 private:
  struct Waiting {
    Assignment assignment;
    std::stop_source withdrawn;
  };

  void Work(Queue<Waiting>& queue);

  const std::function<void(wire::TaskResult)> send_;
  const std::stop_source stopped_;
  Queue<Waiting> ordinary_;
  Queue<Waiting> express_;
  std::mutex mutex_;                           // Guards `held_`.
  std::map<uint64_t, std::stop_source> held_;  // By task id.
  std::vector<std::jthread> threads_;          // Last, so that they end first.
};

}  // namespace docdyn

#endif  // DOCDYN_ENGINE_TASK_POOL_H_
