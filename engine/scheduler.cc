#include "engine/scheduler.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"

namespace docdyn {
namespace {

// A task is overdue after this much time, and this multiple of its estimate.
constexpr double kGraceSeconds = 2;
constexpr double kSlowness = 4;

}  // namespace

int Scheduler::Worker::ordinary_leases() const {
  return std::ranges::count(leases, false, &Lease::express);
}

int Scheduler::Worker::idle_slots() const {
  return std::max(0, slots - ordinary_leases());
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

void Scheduler::AddWorker(WorkerId worker, int slots, uint64_t memory_bytes) {
  workers_.emplace(worker, Worker{slots, memory_bytes});
  worker_bytes_.insert(memory_bytes);
  slot_count_ += slots;
  idle_slots_ += slots;
}

std::vector<Scheduler::TaskId> Scheduler::RemoveWorker(WorkerId worker,
                                                       bool lost) {
  const Worker removed = std::move(workers_.extract(worker).mapped());
  slot_count_ -= removed.slots;
  busy_workers_ -= !removed.leases.empty();
  worker_bytes_.erase(worker_bytes_.find(removed.memory_bytes));
  proven_workers_ -= removed.proven;
  idle_slots_ -= removed.idle_slots();
  std::vector<TaskId> given_up;
  for (int place = 0; const Lease& lease : removed.leases) {
    const bool running = lease.express || place++ < removed.slots;
    if (Release(lease.task, lost && running)) given_up.push_back(lease.task);
  }
  return given_up;
}

std::optional<Scheduler::TaskId> Scheduler::Assign(WorkerId worker,
                                                   double now) {
  Worker& holder = workers_.at(worker);
  if (holder.leases.empty() && busy_workers_ >= most_busy_workers_)
    return std::nullopt;
  const bool idle = holder.idle_slots() > 0;
  Room room = {holder.memory_bytes, holder.proven || proven_workers_ == 0};
  double held_seconds = 0;
  bool behind_large = false;
  for (const Lease& lease : holder.leases) {
    held_seconds += lease.traits.seconds;
    behind_large |= !idle && !lease.traits.small;
    room.memory_bytes -= lease.traits.memory_bytes;
    room.suspect &= !lease.suspect;
  }
  if (!idle) {
    // What idle workers could start at once is left to them, if they may.
    const bool spare = busy_workers_ >= most_busy_workers_ ||
                       std::cmp_greater(pending_count_, idle_slots_);
    room.large = spare && holder.ordinary_leases() < 2 * holder.slots;
    room.small = behind_large
                     ? std::ranges::none_of(holder.leases, &Lease::express)
                     : room.large;
  }

  std::optional<TaskId> id = TakePending(worker, room);
  if (!id && idle) id = TakeOverdue(worker, room, now);
  if (!id) return std::nullopt;

  Task& task = tasks_.at(*id);
  const bool express = behind_large && task.traits.small;
  const double wait = idle || express ? 0 : held_seconds / holder.slots;
  // Doubling keeps a task that is slow everywhere from filling the cluster.
  task.due =
      now + std::ldexp(kGraceSeconds + kSlowness * (wait + task.traits.seconds),
                       task.backups);
  leased_.emplace(task.due, *id);
  ++task.leases;
  busy_workers_ += holder.leases.empty();
  holder.leases.push_back({*id, task.traits, task.suspect(), express});
  idle_slots_ -= idle;
  return id;
}

bool Scheduler::Holds(WorkerId worker, TaskId task) const {
  return absl::c_any_of(workers_.at(worker).leases, [task](const Lease& lease) {
    return lease.task == task;
  });
}

bool Scheduler::IsExpress(WorkerId worker, TaskId task) const {
  return std::ranges::find(workers_.at(worker).leases, task, &Lease::task)
      ->express;
}

std::optional<Scheduler::TaskId> Scheduler::TakeWithdrawn(WorkerId worker) {
  for (Lease& lease : workers_.at(worker).leases) {
    if (!tasks_.contains(lease.task) && !std::exchange(lease.withdrawn, true))
      return lease.task;
  }
  return std::nullopt;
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
  QueueOf(task).insert({!task.traits.urgent, id});
  ++pending_count_;
}

std::optional<Scheduler::TaskId> Scheduler::TakePending(WorkerId worker,
                                                        const Room& room) {
  Queue* best_queue = nullptr;
  std::pair<double, JobId> best;
  for (auto& [id, job] : jobs_) {
    auto& queue = room.suspect && !job.pending_suspects.empty()
                      ? job.pending_suspects
                      : job.pending;
    if (queue.empty() || !room.Fits(tasks_.at(queue.begin()->task))) continue;
    if (best_queue == nullptr || std::pair(job.served, id) < best) {
      best_queue = &queue;
      best = {job.served, id};
    }
  }
  if (best_queue == nullptr) return std::nullopt;
  Job& job = jobs_.at(best.second);
  Queue::iterator turn = Choose(worker, job, *best_queue);
  if (!room.Fits(tasks_.at(turn->task))) turn = best_queue->begin();
  const TaskId id = turn->task;
  best_queue->erase(turn);
  --pending_count_;
  virtual_time_ = std::max(virtual_time_, best.first);
  job.served += tasks_.at(id).traits.seconds;
  return id;
}

Scheduler::Queue::iterator Scheduler::Choose(WorkerId worker, Job& job,
                                             Queue& queue) const {
  const auto patch_at = [&](Queue::iterator turn) {
    return turn == queue.end() ? kNoPatch : tasks_.at(turn->task).traits.patch;
  };
  if (patch_at(queue.begin()) == kNoPatch) return queue.begin();
  Cursor& own = job.last_taken[worker];
  auto turn = queue.lower_bound(own.turn);
  if (own.patch == kNoPatch || patch_at(turn) != own.patch) {
    // Its patch is used up, so it starts the next that nobody has begun. After
    // the last it shares what is left of the first.
    Cursor& begun = job.last_patch_begun;
    turn = queue.lower_bound(begun.turn);
    while (turn != queue.end() && patch_at(turn) == begun.patch) ++turn;
    if (patch_at(turn) == kNoPatch) turn = queue.begin();
    begun = {*turn, patch_at(turn)};
  }
  own = {*turn, patch_at(turn)};
  return turn;
}

std::optional<Scheduler::TaskId> Scheduler::TakeOverdue(WorkerId worker,
                                                        const Room& room,
                                                        double now) {
  for (const auto& entry : leased_) {
    const auto [due, id] = entry;  // A copy, as the entry may be erased.
    if (due > now) break;
    Task& task = tasks_.at(id);
    if (Holds(worker, id) || !room.Fits(task)) continue;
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
  busy_workers_ -= worker.leases.empty();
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
