#include "coordinator/scheduler.h"

#include <algorithm>
#include <cmath>

#include "absl/algorithm/container.h"

namespace docdyn {
namespace {

// A task is overdue after this much time, and this multiple of its estimate.
constexpr double kGraceSeconds = 2;
constexpr double kSlowness = 4;

}  // namespace

int Scheduler::Worker::idle_slots() const {
  return std::max(0, slots - static_cast<int>(leases.size()));
}

void Scheduler::AddTask(TaskId task, const TaskTraits& traits) {
  tasks_.emplace(task, Task{.traits = traits});
  jobs_[traits.job].tasks.insert(task);
  Enqueue(task);
}

std::vector<Scheduler::TaskId> Scheduler::RemoveJob(JobId job) {
  const absl::flat_hash_set<TaskId>& remaining = jobs_[job].tasks;
  std::vector<TaskId> removed(remaining.begin(), remaining.end());
  for (const TaskId task : removed) Erase(task);
  jobs_.erase(job);
  return removed;
}

void Scheduler::AddWorker(WorkerId worker, int slots) {
  workers_.emplace(worker, Worker{.slots = slots});
  slot_count_ += slots;
  idle_slots_ += slots;
}

std::vector<Scheduler::TaskId> Scheduler::RemoveWorker(WorkerId worker,
                                                       bool lost) {
  const Worker removed = std::move(workers_.extract(worker).mapped());
  slot_count_ -= removed.slots;
  proven_workers_ -= removed.proven;
  idle_slots_ -= removed.idle_slots();
  std::vector<TaskId> given_up;
  for (int place = 0; const Lease& lease : removed.leases) {
    const bool running = place++ < removed.slots;
    if (Release(lease.task, lost && running)) given_up.push_back(lease.task);
  }
  return given_up;
}

std::optional<Scheduler::TaskId> Scheduler::Assign(WorkerId worker,
                                                   double now) {
  Worker& holder = workers_.at(worker);
  const bool idle = holder.idle_slots() > 0;
  if (!idle &&
      (std::cmp_greater_equal(holder.leases.size(), 2 * holder.slots) ||
       std::cmp_less_equal(pending_count_, idle_slots_))) {
    return std::nullopt;
  }
  double held_seconds = 0;
  bool allow_suspect = holder.proven || proven_workers_ == 0;
  for (const Lease& lease : holder.leases) {
    held_seconds += lease.seconds;
    allow_suspect &= !lease.suspect;
  }
  std::optional<TaskId> id = TakePending(worker, allow_suspect);
  if (!id && idle) id = TakeOverdue(worker, allow_suspect, now);
  if (!id) return std::nullopt;

  Task& task = tasks_.at(*id);
  const double wait = idle ? 0 : held_seconds / holder.slots;
  // Doubling keeps a task that is slow everywhere from filling the cluster.
  task.due =
      now + std::ldexp(kGraceSeconds + kSlowness * (wait + task.traits.seconds),
                       task.backups);
  leased_.emplace(task.due, *id);
  ++task.leases;
  holder.leases.push_back({*id, task.traits.seconds, task.suspect()});
  idle_slots_ -= idle;
  return id;
}

bool Scheduler::Holds(WorkerId worker, TaskId task) const {
  return absl::c_any_of(workers_.at(worker).leases, [task](const Lease& lease) {
    return lease.task == task;
  });
}

bool Scheduler::Complete(WorkerId worker, TaskId task) {
  DropLease(workers_.at(worker), task, /*succeeded=*/true);
  if (!tasks_.contains(task)) return false;
  Erase(task);
  return true;
}

bool Scheduler::Fail(WorkerId worker, TaskId task) {
  DropLease(workers_.at(worker), task, /*succeeded=*/false);
  return Release(task, /*blame=*/true);
}

Scheduler::Queue& Scheduler::QueueOf(const Task& task) {
  Job& job = jobs_.at(task.traits.job);
  return task.suspect() ? job.pending_suspects : job.pending;
}

void Scheduler::Enqueue(TaskId id) {
  const Task& task = tasks_.at(id);
  // A job saves up no turns while it has nothing to run.
  double& served = jobs_.at(task.traits.job).served;
  served = std::max(served, virtual_time_);
  QueueOf(task).emplace(!task.traits.urgent, id);
  ++pending_count_;
}

std::optional<Scheduler::TaskId> Scheduler::TakePending(WorkerId worker,
                                                        bool allow_suspect) {
  Queue* best_queue = nullptr;
  std::pair<double, JobId> best;
  for (auto& [id, job] : jobs_) {
    auto& queue = allow_suspect && !job.pending_suspects.empty()
                      ? job.pending_suspects
                      : job.pending;
    if (queue.empty()) continue;
    if (best_queue == nullptr || std::pair(job.served, id) < best) {
      best_queue = &queue;
      best = {job.served, id};
    }
  }
  if (best_queue == nullptr) return std::nullopt;
  Job& job = jobs_.at(best.second);
  const Queue::iterator turn = Choose(worker, job, *best_queue);
  const TaskId id = std::get<TaskId>(*turn);
  best_queue->erase(turn);
  --pending_count_;
  virtual_time_ = std::max(virtual_time_, best.first);
  job.served += tasks_.at(id).traits.seconds;
  return id;
}

Scheduler::Queue::iterator Scheduler::Choose(WorkerId worker, Job& job,
                                             Queue& queue) const {
  const auto patch_at = [&](Queue::iterator turn) {
    return turn == queue.end()
               ? kNoPatch
               : tasks_.at(std::get<TaskId>(*turn)).traits.patch;
  };
  if (patch_at(queue.begin()) == kNoPatch) return queue.begin();
  Bookmark& own = job.last_taken[worker];
  auto turn = queue.lower_bound(own.turn);
  if (patch_at(turn) != own.patch) {
    Bookmark& begun = job.last_patch_begun;
    turn = queue.lower_bound(begun.turn);
    while (patch_at(turn) == begun.patch) ++turn;
    if (patch_at(turn) == kNoPatch) turn = queue.begin();
    begun = {*turn, patch_at(turn)};
  }
  own = {*turn, patch_at(turn)};
  return turn;
}

std::optional<Scheduler::TaskId> Scheduler::TakeOverdue(WorkerId worker,
                                                        bool allow_suspect,
                                                        double now) {
  for (const auto& entry : leased_) {
    const auto [due, id] = entry;  // A copy, as the entry may be erased.
    if (due > now) break;
    Task& task = tasks_.at(id);
    if (Holds(worker, id) || (task.suspect() && !allow_suspect)) continue;
    leased_.erase({due, id});
    ++task.backups;
    ++backup_count_;
    return id;
  }
  return std::nullopt;
}

void Scheduler::DropLease(Worker& worker, TaskId id, bool succeeded) {
  proven_workers_ += succeeded - std::exchange(worker.proven, succeeded);
  idle_slots_ -= worker.idle_slots();
  worker.leases.erase(absl::c_find_if(
      worker.leases, [id](const Lease& lease) { return lease.task == id; }));
  idle_slots_ += worker.idle_slots();
}

bool Scheduler::Release(TaskId id, bool blame) {
  const auto found = tasks_.find(id);
  if (found == tasks_.end()) return false;
  Task& task = found->second;
  task.losses += blame;
  if (task.losses >= task.traits.max_losses) {
    Erase(id);
    return true;
  }
  if (--task.leases == 0) {
    leased_.erase({task.due, id});
    task.backups = 0;
    Enqueue(id);
  }
  return false;
}

void Scheduler::Erase(TaskId id) {
  const Task task = tasks_.extract(id).mapped();
  if (task.leases > 0) {
    leased_.erase({task.due, id});
  } else {
    QueueOf(task).erase({!task.traits.urgent, id});
    --pending_count_;
  }
  jobs_.at(task.traits.job).tasks.erase(id);
}

}  // namespace docdyn
