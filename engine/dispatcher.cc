#include "engine/dispatcher.h"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "core/base/status_macros.h"
#include "engine/messages.h"

namespace docdyn {
namespace {

// How often an idle worker looks for a task that has become overdue.
constexpr std::chrono::milliseconds kBackupPoll(500);

// One message of results in the network's buffers, and one being read.
constexpr uint64_t kIncomingBytesPerWorker = 3 * Journal::kPartBytes;

double SteadySeconds() {
  return std::chrono::duration<double>(
             std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

bool HasAllOutputs(const Journal& journal, const Work& work) {
  return std::ranges::all_of(work.outputs,
                             std::bind_front(&Journal::Has, &journal));
}

absl::Status Record(const wire::TaskResult& result, const Work& work,
                    Journal& journal) {
  std::vector<Journal::Part> parts;
  for (const wire::TaskResult::Part& part : result.parts()) {
    const size_t size = part.content().size();
    const bool last = part.index() + 1 == part.count();
    if (part.output() >= work.outputs.size() || part.index() >= part.count() ||
        (last ? size > Journal::kPartBytes : size != Journal::kPartBytes)) {
      return absl::DataLossError("a result has a part that it should not");
    }
    if (work.check && part.count() == 1)
      RETURN_IF_ERROR(work.check(part.output(), part.content()));
    parts.push_back({work.outputs[part.output()], part.index(), part.count(),
                     part.content()});
  }
  journal.Put(parts);
  // A journal that is closed records nothing, through no fault of the worker.
  if (result.more() || HasAllOutputs(journal, work) || !journal.status().ok())
    return absl::OkStatus();
  return absl::DataLossError("a result lacks a part");
}

}  // namespace

Dispatcher::Queue::Queue(Dispatcher& dispatcher,
                         std::shared_ptr<Journal> journal, bool small)
    : dispatcher_(dispatcher) {
  const std::lock_guard lock(dispatcher_.mutex_);
  job_ = dispatcher_.next_id_++;
  dispatcher_.jobs_[job_] = {std::move(journal), small};
}

Dispatcher::Queue::~Queue() {
  const std::lock_guard lock(dispatcher_.mutex_);
  dispatcher_.jobs_.erase(job_);
  for (const Scheduler::TaskId task : dispatcher_.scheduler_.RemoveJob(job_)) {
    dispatcher_.tasks_.erase(task);
  }
  for (Worker* worker : dispatcher_.workers_) worker->wake_.notify_all();
}

double Dispatcher::Queue::done_seconds() const {
  const std::lock_guard lock(dispatcher_.mutex_);
  return dispatcher_.jobs_.at(job_).done_seconds;
}

Dispatcher::Worker::Worker(Dispatcher& dispatcher, int slots,
                           uint64_t memory_bytes)
    : dispatcher_(dispatcher) {
  const std::lock_guard lock(dispatcher_.mutex_);
  id_ = dispatcher_.next_id_++;
  dispatcher_.scheduler_.AddWorker(id_, slots, memory_bytes);
  dispatcher_.workers_.insert(this);
}

std::optional<Assignment> Dispatcher::Worker::Take(bool wait) {
  Scheduler& scheduler = dispatcher_.scheduler_;
  while (true) {
    Assignment assignment;
    std::unique_lock lock(dispatcher_.mutex_);
    if (left_) return std::nullopt;
    if (const auto withdrawn = scheduler.TakeWithdrawn(id_)) {
      assignment.task.set_id(*withdrawn);
      assignment.task.set_withdrawn(true);
      return assignment;
    }
    const auto id = scheduler.Assign(id_, SteadySeconds());
    if (!id) {
      if (!wait) return std::nullopt;
      wake_.wait_for(lock, kBackupPoll);
      continue;
    }
    const Task task = dispatcher_.tasks_.at(*id);
    assignment.task.set_express(scheduler.IsExpress(id_, *id));
    lock.unlock();

    assignment.task.set_id(*id);
    assignment.task.set_kind(std::string(task.work->kind->name));
    // The input is held once as it is described, and twice more as it is sent.
    while (assignment.memory == nullptr && task.journal->status().ok()) {
      assignment.memory = dispatcher_.outgoing_.Reserve(
          3 * task.work->input_bytes, absl::FromChrono(kBackupPoll));
    }
    absl::Status status = task.journal->status();
    if (status.ok()) status = task.work->describe(assignment);
    if (status.ok()) return assignment;
    if (!absl::IsCancelled(status)) task.journal->Close(status);
    Settle(*id, absl::OkStatus());
  }
}

absl::Status Dispatcher::Worker::Accept(const wire::TaskResult& result) {
  const Scheduler::TaskId id = result.task_id();
  Task task;  // Stays empty if it is done or withdrawn.
  {
    const std::lock_guard lock(dispatcher_.mutex_);
    if (left_) return absl::OkStatus();
    if (!dispatcher_.scheduler_.Holds(id_, id)) {
      return absl::DataLossError("a result answers no task of this worker");
    }
    if (dispatcher_.tasks_.contains(id)) task = dispatcher_.tasks_[id];
  }
  const absl::Status outcome =
      task.work == nullptr ? absl::OkStatus() : FromProto(result.error());
  if (task.work != nullptr && outcome.ok()) {
    if (const absl::Status status = Record(result, *task.work, *task.journal);
        !status.ok()) {
      return absl::DataLossError(status.message());
    }
  }
  if (!result.more()) Settle(id, outcome);
  return absl::OkStatus();
}

void Dispatcher::Worker::Settle(Scheduler::TaskId task,
                                const absl::Status& status) {
  Scheduler& scheduler = dispatcher_.scheduler_;
  std::unique_lock lock(dispatcher_.mutex_);
  if (left_ || !scheduler.Holds(id_, task)) return;
  wake_.notify_all();
  if (status.ok()) {
    if (!scheduler.Complete(id_, task)) return;
    const Task done = std::move(dispatcher_.tasks_.extract(task).mapped());
    dispatcher_.jobs_.at(done.job).done_seconds += done.work->progress_seconds;
    ++dispatcher_.counts_.completed_tasks;
  } else if (scheduler.Fail(id_, task)) {
    lock.unlock();
    dispatcher_.GiveUp(task, status);
  } else {
    dispatcher_.WakeWorkers();
  }
}

void Dispatcher::Worker::Leave(const absl::Status& reason) {
  std::unique_lock lock(dispatcher_.mutex_);
  if (std::exchange(left_, true)) return;
  const bool lost = !reason.ok() && !dispatcher_.shutting_down_;
  const std::vector<Scheduler::TaskId> given_up =
      dispatcher_.scheduler_.RemoveWorker(id_, lost);
  dispatcher_.counts_.lost_workers += lost;
  dispatcher_.workers_.erase(this);
  wake_.notify_all();
  dispatcher_.WakeWorkers();
  lock.unlock();
  for (const Scheduler::TaskId task : given_up)
    dispatcher_.GiveUp(task, reason);
}

Dispatcher::Dispatcher(uint64_t transit_bytes)
    : outgoing_(transit_bytes / 2),
      scheduler_(
          std::max<uint64_t>(1, transit_bytes / 2 / kIncomingBytesPerWorker)) {}

Dispatcher::Counts Dispatcher::counts() const {
  const std::lock_guard lock(mutex_);
  Counts counts = counts_;
  counts.workers = scheduler_.worker_count();
  counts.slots = scheduler_.slot_count();
  counts.most_worker_bytes = scheduler_.most_worker_bytes();
  counts.pending_tasks = scheduler_.pending_count();
  counts.leased_tasks = scheduler_.task_count() - counts.pending_tasks;
  counts.backup_tasks = scheduler_.backup_count();
  return counts;
}

void Dispatcher::BeginShutdown() {
  const std::lock_guard lock(mutex_);
  shutting_down_ = true;
}

void Dispatcher::Add(Scheduler::JobId id, std::vector<Work> tasks) {
  const std::lock_guard lock(mutex_);
  if (!jobs_.contains(id)) return;
  Job& job = jobs_[id];
  for (Work& work : tasks) {
    if (HasAllOutputs(*job.journal, work)) {
      job.done_seconds += work.progress_seconds;
      continue;
    }
    work.traits.job = id;
    work.traits.small = job.small;
    scheduler_.AddTask(next_id_, work.traits);
    tasks_[next_id_++] = {id, job.journal,
                          std::make_shared<Work>(std::move(work))};
  }
  WakeWorkers();
}

void Dispatcher::GiveUp(Scheduler::TaskId id, const absl::Status& last_loss) {
  std::unique_lock lock(mutex_);
  const Task task = std::move(tasks_.extract(id).mapped());
  ++counts_.abandoned_tasks;
  lock.unlock();
  Add(task.job, task.work->give_up(last_loss));
}

void Dispatcher::WakeWorkers() {
  if (scheduler_.pending_count() == 0) return;
  for (Worker* worker : workers_) worker->wake_.notify_all();
}

}  // namespace docdyn
