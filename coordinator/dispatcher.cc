#include "coordinator/dispatcher.h"

#include <chrono>
#include <utility>

#include "rpc/status.h"

namespace docdyn {
namespace {

// How often an idle worker looks for a task that has become overdue.
constexpr std::chrono::milliseconds kBackupPoll(500);

double SteadySeconds() {
  return std::chrono::duration<double>(
             std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

}  // namespace

Dispatcher::Queue::Queue(Dispatcher& dispatcher) : dispatcher_(dispatcher) {
  const std::lock_guard lock(dispatcher_.mutex_);
  job_ = dispatcher_.next_id_++;
  dispatcher_.jobs_.insert(job_);
}

Dispatcher::Queue::~Queue() {
  const std::lock_guard lock(dispatcher_.mutex_);
  dispatcher_.jobs_.erase(job_);
  for (const Scheduler::TaskId task : dispatcher_.scheduler_.RemoveJob(job_)) {
    dispatcher_.tasks_.erase(task);
  }
}

void Dispatcher::Queue::Add(const Work::List& tasks) {
  dispatcher_.Add(job_, tasks);
}

Dispatcher::Seat::Seat(Dispatcher& dispatcher, int slots)
    : dispatcher_(dispatcher) {
  const std::lock_guard lock(dispatcher_.mutex_);
  worker_ = dispatcher_.next_id_++;
  dispatcher_.scheduler_.AddWorker(worker_, slots);
  dispatcher_.seats_.insert(this);
}

Dispatcher::Seat::~Seat() { Leave(absl::OkStatus()); }

std::optional<Assignment> Dispatcher::Seat::Take(bool wait) {
  while (true) {
    std::unique_lock lock(dispatcher_.mutex_);
    if (left_) return std::nullopt;
    const auto task = dispatcher_.scheduler_.Assign(worker_, SteadySeconds());
    if (!task) {
      if (!wait) return std::nullopt;
      wake_.wait_for(lock, kBackupPoll);
      continue;
    }
    const std::shared_ptr<const Work> work = dispatcher_.tasks_.at(*task).work;
    lock.unlock();
    if (std::optional<Assignment> assignment = work->Describe()) {
      assignment->task.set_id(*task);
      return assignment;
    }
    Settle(*task, absl::OkStatus());
  }
}

absl::Status Dispatcher::Seat::Finish(const wire::TaskResult& result) {
  const Scheduler::TaskId task = result.task_id();
  std::shared_ptr<const Work> work;  // Null if it is done or withdrawn.
  {
    const std::lock_guard lock(dispatcher_.mutex_);
    if (left_) return absl::OkStatus();
    if (!dispatcher_.scheduler_.Holds(worker_, task)) {
      return absl::DataLossError("a result answers no task of this worker");
    }
    const auto found = dispatcher_.tasks_.find(task);
    if (found != dispatcher_.tasks_.end()) work = found->second.work;
  }
  const absl::Status outcome = FromProto(result.error());
  if (work != nullptr && outcome.ok()) {
    if (const absl::Status status = work->Commit(result); !status.ok()) {
      return absl::DataLossError(status.message());
    }
  }
  Settle(task, outcome);
  return absl::OkStatus();
}

void Dispatcher::Seat::Settle(Scheduler::TaskId task,
                              const absl::Status& status) {
  Scheduler& scheduler = dispatcher_.scheduler_;
  std::unique_lock lock(dispatcher_.mutex_);
  if (left_ || !scheduler.Holds(worker_, task)) return;
  wake_.notify_all();
  if (status.ok()) {
    if (!scheduler.Complete(worker_, task)) return;
    dispatcher_.tasks_.erase(task);
    ++dispatcher_.counts_.completed_tasks;
  } else if (scheduler.Fail(worker_, task)) {
    lock.unlock();
    dispatcher_.GiveUp(task, status);
  } else {
    dispatcher_.WakeSeats();
  }
}

void Dispatcher::Seat::Leave(const absl::Status& reason) {
  std::unique_lock lock(dispatcher_.mutex_);
  if (std::exchange(left_, true)) return;
  const bool lost = !reason.ok() && !dispatcher_.shutting_down_;
  const std::vector<Scheduler::TaskId> given_up =
      dispatcher_.scheduler_.RemoveWorker(worker_, lost);
  dispatcher_.counts_.lost_workers += lost;
  dispatcher_.seats_.erase(this);
  wake_.notify_all();
  dispatcher_.WakeSeats();
  lock.unlock();
  for (const Scheduler::TaskId task : given_up) {
    dispatcher_.GiveUp(task, reason);
  }
}

Dispatcher::Counts Dispatcher::counts() const {
  const std::lock_guard lock(mutex_);
  Counts counts = counts_;
  counts.workers = scheduler_.worker_count();
  counts.slots = scheduler_.slot_count();
  counts.pending_tasks = scheduler_.pending_count();
  counts.leased_tasks = scheduler_.task_count() - counts.pending_tasks;
  counts.backup_tasks = scheduler_.backup_count();
  return counts;
}

void Dispatcher::BeginShutdown() {
  const std::lock_guard lock(mutex_);
  shutting_down_ = true;
}

void Dispatcher::Add(Scheduler::JobId job, const Work::List& tasks) {
  const std::lock_guard lock(mutex_);
  if (!jobs_.contains(job)) return;
  for (const std::shared_ptr<const Work>& work : tasks) {
    Scheduler::TaskTraits traits = work->traits();
    traits.job = job;
    scheduler_.AddTask(next_id_, traits);
    tasks_.emplace(next_id_++, Entry{job, work});
  }
  WakeSeats();
}

void Dispatcher::GiveUp(Scheduler::TaskId task, const absl::Status& last_loss) {
  std::unique_lock lock(mutex_);
  const Entry entry = std::move(tasks_.extract(task).mapped());
  ++counts_.abandoned_tasks;
  lock.unlock();
  Add(entry.job, entry.work->GiveUp(last_loss));
}

void Dispatcher::WakeSeats() {
  if (scheduler_.pending_count() == 0) return;
  for (Seat* seat : seats_) seat->wake_.notify_all();
}

}  // namespace docdyn
