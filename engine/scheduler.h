#ifndef DOCDYN_ENGINE_SCHEDULER_H_
#define DOCDYN_ENGINE_SCHEDULER_H_

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/btree_set.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"

namespace docdyn {

// Decides which worker runs which task. It does no I/O, takes no locks and is
// told the time, in seconds on any steady clock, so that it can be simulated.
//
// * Jobs take turns by the work that each has been given.
// * A worker holds a task for each slot and, while there are plenty, one more
//   for each, so that it never waits for the next. Together they fit in its
//   memory.
// * A small job's task never waits behind a large job's, which may take hours.
//   It goes by the worker's express lane, which holds one beside the slots.
// * A worker stays with a patch of tasks that share their input, so that it is
//   sent less. Workers are spread over the patches in turn.
// * A task that is overdue gets a backup on an idle worker. The first result
//   counts.
// * A task that was running on two workers when they were lost is a suspect. No
//   worker holds two, so one that kills workers takes no other down with it. It
//   goes to a worker whose last task succeeded, if there is one, so that one
//   faulty machine cannot condemn it.
class Scheduler {
 public:
  // Each is chosen by the caller and never used again.
  using JobId = uint64_t;
  using TaskId = uint64_t;
  using WorkerId = uint64_t;

  static constexpr uint32_t kNoPatch = 0;

  struct TaskTraits {
    JobId job = 0;
    bool small = false;  // Whether its job is.
    double seconds = 0;  // About how long it takes.
    uint64_t memory_bytes = 0;
    bool urgent = false;  // Goes before the job's other tasks.
    int max_losses = 1;   // It is given up at the last of these.
    // Equal for tasks in a row that share their input.
    uint32_t patch = kNoPatch;
  };

  // No more than `most_busy_workers` hold tasks at once.
  explicit Scheduler(size_t most_busy_workers = SIZE_MAX)
      : most_busy_workers_(most_busy_workers) {}

  // Among a job's tasks of one urgency, smaller ids go first.
  void AddTask(TaskId task, const TaskTraits& traits);
  // Returns the tasks that the job still had. Those that are running keep their
  // slots until they are answered.
  std::vector<TaskId> RemoveJob(JobId job);

  void AddWorker(WorkerId worker, int slots,
                 uint64_t memory_bytes = UINT64_MAX);
  // Frees the worker's tasks. If it was `lost`, the running ones take the
  // blame. Returns those that are given up.
  std::vector<TaskId> RemoveWorker(WorkerId worker, bool lost);

  // Leases the worker another task, if it should have one now.
  std::optional<TaskId> Assign(WorkerId worker, double now);
  bool Holds(WorkerId worker, TaskId task) const;
  bool IsExpress(WorkerId worker, TaskId task) const;

  // A task that the worker holds and nobody needs any more. Each is named once.
  std::optional<TaskId> TakeWithdrawn(WorkerId worker);

  // Each ends a lease that the worker holds, and returns whether that ends the
  // task: as done, or as given up.
  bool Complete(WorkerId worker, TaskId task);
  bool Fail(WorkerId worker, TaskId task);

  size_t task_count() const { return tasks_.size(); }
  size_t pending_count() const { return pending_count_; }
  size_t worker_count() const { return workers_.size(); }
  int slot_count() const { return slot_count_; }
  uint64_t most_worker_bytes() const {
    return worker_bytes_.empty() ? 0 : *worker_bytes_.rbegin();
  }
  uint64_t backup_count() const { return backup_count_; }

 private:
  // Orders a job's pending tasks.
  struct Turn {
    friend auto operator<=>(const Turn&, const Turn&) = default;
    bool can_wait = false;
    TaskId task = 0;
  };
  using Queue = absl::btree_set<Turn>;

  // Where in its queue a task that has been handed out stood.
  struct Cursor {
    Turn turn;
    uint32_t patch = kNoPatch;
  };
  struct Task {
    bool suspect() const { return losses >= 2; }

    TaskTraits traits;
    int leases = 0;  // It is pending while it has none.
    int losses = 0;
    int backups = 0;
    double due = 0;
  };
  struct Job {
    absl::flat_hash_set<TaskId> tasks;
    Queue pending;
    Queue pending_suspects;
    Cursor last_patch_begun;
    absl::flat_hash_map<WorkerId, Cursor> last_taken;
    double served = 0;  // The virtual time of its next task.
  };
  struct Lease {
    TaskId task;
    TaskTraits traits;
    bool suspect;
    bool express;
    bool withdrawn = false;
  };

  // Which tasks a worker can take now.
  struct Room {
    bool Fits(const Task& task) const {
      return task.traits.memory_bytes <= memory_bytes &&
             (suspect || !task.suspect()) &&
             (task.traits.small ? small : large);
    }

    uint64_t memory_bytes;
    bool suspect;
    bool small = true;
    bool large = true;
  };
  struct Worker {
    int idle_slots() const;

    int ordinary_leases() const;

    int slots = 0;
    uint64_t memory_bytes = 0;
    bool proven = false;
    // In the order given, so an express one and the first `slots` of the others
    // are running.
    absl::InlinedVector<Lease, 4> leases;
  };

  Queue& QueueOf(const Task& task);
  void Enqueue(TaskId id);
  std::optional<TaskId> TakePending(WorkerId worker, const Room& room);
  Queue::iterator Choose(WorkerId worker, Job& job, Queue& queue) const;
  std::optional<TaskId> TakeOverdue(WorkerId worker, const Room& room,
                                    double now);
  void DropLease(Worker& worker, TaskId id, bool succeeded);
  // Ends one of a task's leases without a result. True if it is given up.
  bool Release(TaskId id, bool blame);
  void Erase(TaskId id);

  size_t most_busy_workers_;
  size_t busy_workers_ = 0;
  absl::btree_multiset<uint64_t> worker_bytes_;
  absl::flat_hash_map<TaskId, Task> tasks_;
  absl::flat_hash_map<JobId, Job> jobs_;
  absl::flat_hash_map<WorkerId, Worker> workers_;
  absl::btree_set<std::pair<double /*due*/, TaskId>> leased_;
  double virtual_time_ = 0;
  size_t pending_count_ = 0;
  int slot_count_ = 0;
  int idle_slots_ = 0;
  int proven_workers_ = 0;
  uint64_t backup_count_ = 0;
};

}  // namespace docdyn

#endif  // DOCDYN_ENGINE_SCHEDULER_H_
