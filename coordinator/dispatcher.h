#ifndef DOCDYN_COORDINATOR_DISPATCHER_H_
#define DOCDYN_COORDINATOR_DISPATCHER_H_

#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "coordinator/scheduler.h"
#include "rpc/protocol.h"

namespace docdyn {

// A task, as the job that needs it sees it. Its methods are called from any
// thread, perhaps more than once and after the job has ended, so it shares the
// ownership of all that they touch.
class Work {
 public:
  using List = std::vector<std::shared_ptr<const Work>>;

  virtual ~Work() = default;

  // All but the job.
  virtual Scheduler::TaskTraits traits() const = 0;
  // What a worker needs to do it; or nothing, if it need not or cannot be done.
  virtual std::optional<Assignment> Describe() const = 0;
  // An error means that the result is unsound.
  virtual absl::Status Commit(const wire::TaskResult& result) const = 0;
  // Called when it has been lost too often. Returns tasks to try instead.
  virtual List GiveUp(const absl::Status& last_loss) const = 0;
};

// Where jobs and workers meet: the Scheduler, made safe for threads and given
// a clock. Workers may be remote or threads of this process.
class Dispatcher {
 public:
  struct Counts {
    uint64_t workers = 0;
    uint64_t slots = 0;
    uint64_t pending_tasks = 0;
    uint64_t leased_tasks = 0;
    // Since the start.
    uint64_t completed_tasks = 0;
    uint64_t backup_tasks = 0;
    uint64_t abandoned_tasks = 0;
    uint64_t lost_workers = 0;
  };

  // One job's tasks, which are withdrawn when it is destroyed.
  class Queue {
   public:
    explicit Queue(Dispatcher& dispatcher);
    Queue(const Queue&) = delete;
    Queue& operator=(const Queue&) = delete;
    ~Queue();

    void Add(const Work::List& tasks);

   private:
    Dispatcher& dispatcher_;
    Scheduler::JobId job_;
  };

  // One worker. Next and Finish may be called from different threads.
  class Seat {
   public:
    Seat(Dispatcher& dispatcher, int slots);
    Seat(const Seat&) = delete;
    Seat& operator=(const Seat&) = delete;
    ~Seat();

    // Waits for a task. Nothing once the worker has left.
    std::optional<Assignment> Next() { return Take(/*wait=*/true); }
    // Nothing if there is none for it now.
    std::optional<Assignment> TryNext() { return Take(/*wait=*/false); }

    // An unsound result is DATA_LOSS, and its task is still leased.
    absl::Status Finish(const wire::TaskResult& result);

    // Frees its tasks. Unless `reason` is OK, the running ones take the blame.
    // Later calls do nothing.
    void Leave(const absl::Status& reason);

   private:
    friend class Dispatcher;

    std::optional<Assignment> Take(bool wait);
    // Ends a lease, as done if `status` is OK.
    void Settle(Scheduler::TaskId task, const absl::Status& status);

    Dispatcher& dispatcher_;
    Scheduler::WorkerId worker_;
    std::condition_variable wake_;
    bool left_ = false;  // Guarded by the dispatcher's mutex.
  };

  Counts counts() const;

  // From now on no task is blamed for a worker that leaves, as all are about
  // to.
  void BeginShutdown();

 private:
  struct Entry {
    Scheduler::JobId job;
    std::shared_ptr<const Work> work;
  };

  // These two take the mutex, and WakeSeats needs it held.
  void Add(Scheduler::JobId job, const Work::List& tasks);
  void GiveUp(Scheduler::TaskId task, const absl::Status& last_loss);
  void WakeSeats();

  mutable std::mutex mutex_;  // Guards all that follows.
  Scheduler scheduler_;
  absl::flat_hash_map<Scheduler::TaskId, Entry> tasks_;
  absl::flat_hash_set<Scheduler::JobId> jobs_;
  absl::flat_hash_set<Seat*> seats_;
  uint64_t next_id_ = 1;
  bool shutting_down_ = false;
  Counts counts_;
};

}  // namespace docdyn

#endif  // DOCDYN_COORDINATOR_DISPATCHER_H_
