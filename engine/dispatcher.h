#ifndef DOCDYN_ENGINE_DISPATCHER_H_
#define DOCDYN_ENGINE_DISPATCHER_H_

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "engine/journal.h"
#include "engine/memory_budget.h"
#include "engine/protocol.h"
#include "engine/scheduler.h"
#include "engine/task.h"

namespace docdyn {

// A task, as the job that needs it sees it. Its functions are called from any
// thread, perhaps more than once and after the job has ended, so they share the
// ownership of all that they touch.
struct Work {
  const TaskKind* kind = nullptr;
  Scheduler::TaskTraits traits;      // All but the job and whether it is small.
  double progress_seconds = 0;       // What it adds to Queue::done_seconds().
  uint64_t input_bytes = 0;          // About the size of what `describe` makes.
  std::vector<std::string> outputs;  // The journal key of each.

  // Fills in the request and the blocks. CANCELLED drops the task as needless,
  // and any other error closes the journal.
  std::function<absl::Status(Assignment&)> describe;
  // If set, refuses an unsound output, unless that comes in several parts.
  std::function<absl::Status(uint32_t output, absl::string_view)> check;
  // Called when it has been lost too often. Returns tasks to try instead.
  std::function<std::vector<Work>(const absl::Status& last_loss)> give_up;
};

// Where jobs and workers meet: the Scheduler, made safe for threads and given
// a clock. Workers may be remote or threads of this process.
class Dispatcher {
 public:
  struct Counts {
    uint64_t workers = 0;
    uint64_t slots = 0;
    uint64_t most_worker_bytes = 0;  // The memory of the largest worker.
    uint64_t pending_tasks = 0;
    uint64_t leased_tasks = 0;
    // Since the start.
    uint64_t completed_tasks = 0;
    uint64_t backup_tasks = 0;
    uint64_t abandoned_tasks = 0;
    uint64_t lost_workers = 0;
  };

  // One job's tasks, which are withdrawn when it is destroyed. Their outputs go
  // to `journal`.
  class Queue {
   public:
    Queue(Dispatcher& dispatcher, std::shared_ptr<Journal> journal, bool small);
    Queue(const Queue&) = delete;
    Queue& operator=(const Queue&) = delete;
    ~Queue();

    // Those whose outputs the journal has are only counted as done.
    void Add(std::vector<Work> tasks) {
      dispatcher_.Add(job_, std::move(tasks));
    }
    double done_seconds() const;

   private:
    Dispatcher& dispatcher_;
    Scheduler::JobId job_;
  };

  // One worker, from joining to leaving. Thread-safe.
  class Worker {
   public:
    Worker(Dispatcher& dispatcher, int slots,
           uint64_t memory_bytes = UINT64_MAX);
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker() { Leave(absl::OkStatus()); }

    // Waits for a task, or for a notice that one is withdrawn. Nothing once the
    // worker has left.
    std::optional<Assignment> Next() { return Take(/*wait=*/true); }
    // Nothing if there is none for it now.
    std::optional<Assignment> TryNext() { return Take(/*wait=*/false); }

    // An unsound result is DATA_LOSS, and its task is still leased.
    absl::Status Accept(const wire::TaskResult& result);

    // Frees its tasks. Unless `reason` is OK, the running ones take the blame.
    // Later calls do nothing.
    void Leave(const absl::Status& reason);

   private:
    friend class Dispatcher;

    std::optional<Assignment> Take(bool wait);
    // Ends a lease, as done if `status` is OK.
    void Settle(Scheduler::TaskId task, const absl::Status& status);

    Dispatcher& dispatcher_;
    Scheduler::WorkerId id_;
    std::condition_variable wake_;
    bool left_ = false;  // Guarded by the dispatcher's mutex.
  };

  // Tasks and results on their way to and from workers take `transit_bytes` at
  // most. Workers wait for their turn while that is spent.
  explicit Dispatcher(uint64_t transit_bytes = UINT64_MAX);

  Counts counts() const;

  // From now on no task is blamed for a worker that leaves, as all are about
  // to.
  void BeginShutdown();

 private:
  struct Job {
    std::shared_ptr<Journal> journal;
    bool small = false;
    double done_seconds = 0;
  };
  struct Task {
    Scheduler::JobId job = 0;
    std::shared_ptr<Journal> journal;
    std::shared_ptr<const Work> work;
  };

  // These two take the mutex, and WakeWorkers needs it held.
  void Add(Scheduler::JobId id, std::vector<Work> tasks);
  void GiveUp(Scheduler::TaskId id, const absl::Status& last_loss);
  void WakeWorkers();

  MemoryBudget outgoing_;
  mutable std::mutex mutex_;  // Guards all that follows.
  Scheduler scheduler_;
  absl::flat_hash_map<Scheduler::TaskId, Task> tasks_;
  absl::flat_hash_map<Scheduler::JobId, Job> jobs_;
  absl::flat_hash_set<Worker*> workers_;
  uint64_t next_id_ = 1;
  bool shutting_down_ = false;
  Counts counts_;
};

}  // namespace docdyn

#endif  // DOCDYN_ENGINE_DISPATCHER_H_
