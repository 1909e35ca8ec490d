#include "engine/task_pool.h"

#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>
#include <utility>

#include "engine/task.h"

namespace docdyn {

TaskPool::TaskPool(int threads, std::function<void(wire::TaskResult)> send)
    : send_(std::move(send)) {
  for (int thread = 0; thread < threads; ++thread) {
    threads_.emplace_back([this] { Work(ordinary_); });
  }
  threads_.emplace_back([this] { Work(express_); });
}

void TaskPool::Add(Assignment assignment) {
  const wire::Task& task = assignment.task;
  const std::lock_guard lock(mutex_);
  if (task.withdrawn()) {
    if (held_.contains(task.id())) held_[task.id()].request_stop();
    return;
  }
  Queue<Waiting>& queue = task.express() ? express_ : ordinary_;
  const std::stop_source withdrawn = held_[task.id()] = {};
  queue.Push({std::move(assignment), withdrawn});
}

void TaskPool::Stop() {
  stopped_.request_stop();
  ordinary_.Close();
  express_.Close();
}

void TaskPool::Work(Queue<Waiting>& queue) {
  while (const std::optional<Waiting> task = queue.Pop()) {
    const std::stop_callback stop_too(stopped_.get_token(),
                                      [&] { task->withdrawn.request_stop(); });
    RunTask(task->assignment, task->withdrawn.get_token(),
            [this](wire::TaskResult result) {
              if (!result.more()) {
                const std::lock_guard lock(mutex_);
                held_.erase(result.task_id());
              }
              if (!stopped_.stop_requested()) send_(std::move(result));
            });
  }
}

}  // namespace docdyn
