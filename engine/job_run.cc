#include "engine/job_run.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/memory/memory.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "core/base/message.h"
#include "core/base/parallel.h"
#include "core/base/progress.h"
#include "core/base/status_macros.h"
#include "core/base/stop.h"
#include "engine/messages.h"
#include "engine/task.h"

namespace docdyn {
namespace {

constexpr absl::Duration kReportInterval = absl::Milliseconds(100);
constexpr absl::Duration kSyncInterval = absl::Seconds(1);

}  // namespace

JobRun::JobRun(Engine& engine, const StudySpec& spec,
               std::shared_ptr<Journal> journal, const Needs& needs)
    : engine_(engine),
      spec_(spec),
      journal_(std::move(journal)),
      needs_(needs),
      queue_(engine.dispatcher, journal_, needs.small),
      next_sync_(absl::Now() + kSyncInterval) {}

absl::StatusOr<std::unique_ptr<JobRun>> JobRun::Start(
    Engine& engine, const StudySpec& spec, std::shared_ptr<Journal> journal,
    const Needs& needs) {
  auto run =
      absl::WrapUnique(new JobRun(engine, spec, std::move(journal), needs));
  for (absl::Duration patience;; patience = kReportInterval) {
    run->memory_ = engine.Reserve(needs.central_bytes, needs.small, patience);
    if (run->memory_ != nullptr) break;
    RETURN_IF_ERROR(run->Report("waiting for memory"));
  }
  if (engine.local) run->StartLocalWorkers();
  return run;
}

JobRun::~JobRun() {
  if (local_worker_) local_worker_->Leave(absl::OkStatus());
}

void JobRun::Submit(std::vector<Work> tasks) {
  for (const Work& work : tasks) {
    largest_task_bytes_ =
        std::max(largest_task_bytes_, work.traits.memory_bytes);
  }
  queue_.Add(std::move(tasks));
}

absl::Status JobRun::Await(absl::Span<const std::string> any_key) {
  absl::Duration patience = absl::ZeroDuration();
  while (!journal_->AwaitAny(any_key, patience)) {
    RETURN_IF_ERROR(ReportWaiting());
    const bool helped = local_worker_
                            ? RunLocalTask(local_worker_->TryNext(), spec_.stop)
                            : spec_.help && spec_.help();
    patience = helped ? absl::ZeroDuration() : kReportInterval;
  }
  return absl::OkStatus();
}

absl::Status JobRun::RunCentrally(
    absl::string_view stage, double seconds,
    absl::FunctionRef<absl::Status(const ProgressFn&)> step) {
  const double before = central_seconds_;
  const ProgressFn progress = [&](double fraction) {
    central_seconds_ = before + fraction * seconds;
    return Report(stage);
  };
  RETURN_IF_ERROR(progress(0));
  absl::Status status;
  WithThreads(engine_.threads, [&] {
    status = RunStoppably(spec_.stop, [&] { return step(progress); });
  });
  RETURN_IF_ERROR(progress(1));
  return status;
}

absl::Status JobRun::Report(absl::string_view stage) {
  progress_.stage = std::string(stage);
  if (needs_.seconds > 0) {
    progress_.fraction = std::min(
        1.0, (queue_.done_seconds() + central_seconds_) / needs_.seconds);
  }
  spec_.report(progress_);
  if (spec_.durable && absl::Now() >= next_sync_) {
    journal_->Close(journal_->Sync());
    next_sync_ = absl::Now() + kSyncInterval;
  }
  // Closed before the stop is seen, so that it is never recorded as a failure.
  if (spec_.stop.stop_requested())
    journal_->Close(absl::CancelledError("it was stopped"));
  return journal_->status();
}

absl::Status JobRun::ReportWaiting() {
  const Dispatcher::Counts counts = engine_.dispatcher.counts();
  if (counts.workers == 0) return Report("waiting for workers");
  if (counts.most_worker_bytes >= largest_task_bytes_)
    return Report("computing");
  RETURN_IF_ERROR(on_small_workers(counts.most_worker_bytes));
  if (counts.leased_tasks > 0) return Report("computing");
  return Report(absl::StrCat("waiting for a worker whose --memory leaves ",
                             FormatBytes(largest_task_bytes_), " for a task"));
}

// They are one worker with a slot for each thread, of which the driver's is
// one.
void JobRun::StartLocalWorkers() {
  local_worker_.emplace(engine_.dispatcher, engine_.threads,
                        engine_.memory.total() - needs_.central_bytes);
  for (int thread = 1; thread < engine_.threads; ++thread) {
    local_threads_.emplace_back([this](const std::stop_token& stop) {
      while (RunLocalTask(local_worker_->Next(), stop)) continue;
    });
  }
}

bool JobRun::RunLocalTask(const std::optional<Assignment>& assignment,
                          const std::stop_token& stop) {
  if (!assignment || assignment->task.withdrawn())
    return assignment.has_value();
  RunTask(*assignment, stop, [this](const wire::TaskResult& result) {
    // No other worker could do better.
    journal_->Close(local_worker_->Accept(result));
  });
  return true;
}

}  // namespace docdyn
