// The part of Job that takes it from the queue to a final state.

#include <sys/stat.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "coordinator/job.h"
#include "core/base/folder_walk.h"
#include "core/base/status_macros.h"
#include "core/base/stop.h"
#include "engine/log.h"
#include "engine/messages.h"
#include "engine/study_folder.h"
#include "engine/study_run.h"
#include "rpc/job_messages.h"
#include "rpc/job_state.h"

namespace docdyn {
namespace {

constexpr absl::Duration kFirstRetryDelay = absl::Milliseconds(250);
constexpr absl::Duration kLastRetryDelay = absl::Seconds(30);
constexpr absl::Duration kMemoryPoll = absl::Milliseconds(100);
// For errors that time does not mend. Opening the journal again drops a corrupt
// record, so a second attempt often succeeds.
constexpr int kMaxRunAttempts = 3;
constexpr int kMaxCrashes = 6;

// The errors of a disk have nearly every other code.
bool IsLasting(const absl::Status& error) {
  return absl::IsDataLoss(error) || absl::IsInternal(error) ||
         absl::IsInvalidArgument(error) || absl::IsOutOfRange(error);
}

v1::Job Failure(const absl::Status& error) {
  v1::Job outcome;
  outcome.set_state(v1::Job::STATE_FAILED);
  *outcome.mutable_error() = ToProto(absl::Status(
      error.code(), absl::StrCat(error.message(),
                                 ". Its files are kept, and `docdyn jobs "
                                 "retry` runs it again")));
  return outcome;
}

// What the job's work takes on the disk.
uint64_t UsedBytes(const JobFolder& folder) {
  uint64_t bytes = 0;
  WalkFolder(folder.path(), [&](const Path& path) {
    struct stat facts{};
    if (path != folder.documents() && stat(path.c_str(), &facts) == 0) {
      bytes += facts.st_blocks * S_BLKSIZE;
    }
    return absl::OkStatus();
  }).IgnoreError();
  return bytes;
}

}  // namespace

void Job::Run(const std::stop_token& stop, absl::Duration suspect_pause) {
  {
    const std::lock_guard lock(mutex_);
    if (halt_.stop_requested()) return;
    running_ = true;
  }
  const std::stop_callback halt_on_stop(stop, [this] { halt_.request_stop(); });
  RunUntilEnded(suspect_pause);
  const std::lock_guard lock(mutex_);
  running_ = false;
  changed_.notify_all();
}

void Job::RunUntilEnded(absl::Duration suspect_pause) {
  int faults = 0;
  absl::StatusOr<v1::Job> outcome = FirstAttempt(suspect_pause);
  for (absl::Duration delay = kFirstRetryDelay;
       !absl::IsCancelled(outcome.status());
       delay = std::min(2 * delay, kLastRetryDelay)) {
    const absl::Status error = outcome.ok() ? End(*outcome) : outcome.status();
    if (error.ok()) return;
    Log(Level::kWarning, "job_interrupted",
        {{"job", Snapshot().name()}, {"reason", error.message()}});
    if (IsLasting(outcome.status()) && ++faults == kMaxRunAttempts) {
      outcome = Failure(error);
    }
    if (!Wait(absl::StrCat("waiting to retry: ", error.message()), delay).ok())
      return;
    // Once there is an outcome, the record on the disk may already name it.
    if (!outcome.ok()) outcome = Attempt(/*crashes=*/0);
  }
}

// A suspect is blamed again only if the coordinator outlives a pause without
// it, and then dies with it. One that is killed more often than that never gets
// to the end of the pause.
absl::StatusOr<v1::Job> Job::FirstAttempt(absl::Duration suspect_pause) {
  if (suspect()) {
    const std::string cause = absl::StrCat(
        "the coordinator died ", crashes(), " times in a row at work on this ",
        "job (", crashes_.stage, "), perhaps for lack of memory");
    Log(Level::kWarning, "job_suspected",
        {{"job", Snapshot().name()}, {"reason", cause}});
    if (crashes() >= kMaxCrashes) {
      return Failure(absl::AbortedError("it is set aside, as " + cause));
    }
    for (int crash = kSuspectCrashes; crash < crashes(); ++crash) {
      suspect_pause *= 4;
    }
    RETURN_IF_ERROR(Wait("waiting to retry: " + cause, suspect_pause));
  }
  return Attempt(crashes());
}

absl::StatusOr<v1::Job> Job::Attempt(int crashes) {
  if (room_to_retry_ > 0) {
    RETURN_IF_ERROR(
        DiskBudget::Probe(folder_.path(), DiskNeed(room_to_retry_)));
  }
  absl::StatusOr<v1::Job> outcome = Compute(crashes);
  if (outcome.ok() || absl::IsCancelled(outcome.status())) return outcome;
  if (absl::IsResourceExhausted(outcome.status())) {
    // The next attempt must have more room than this one had.
    room_to_retry_ = std::max(Snapshot().estimate().disk_bytes(),
                              UsedBytes(folder_) / 4 * 5);
  }
  // Unfinished files would only take up the space that is being waited for.
  RemoveAll(folder_.results()).IgnoreError();
  return outcome;
}

absl::StatusOr<v1::Job> Job::Compute(int crashes) {
  const v1::Job job = Snapshot();
  StudySpec spec = {
      .journal = folder_.journal(), .durable = true, .stop = halt_.get_token()};
  ASSIGN_OR_RETURN(spec.options, FromProto(job.options()));
  {
    const std::lock_guard lock(change_mutex_);
    spec.documents = upload_.Close();
  }
  // This covers the documents' index until the study reserves for itself.
  const uint64_t bytes =
      std::clamp(job.estimate().memory_bytes(), engine_.overhead_bytes,
                 engine_.overhead_bytes + engine_.memory.total()) -
      engine_.overhead_bytes;
  auto memory = engine_.Reserve(bytes, small(), absl::ZeroDuration());
  while (memory == nullptr) {
    spec.documents = nullptr;
    RETURN_IF_ERROR(Wait("waiting for memory", absl::ZeroDuration()));
    memory = engine_.Reserve(bytes, small(), kMemoryPoll);
  }

  RETURN_IF_ERROR(Wait("starting", absl::ZeroDuration()));
  ASSIGN_OR_RETURN(const auto mark, RunMark::Create(folder_, crashes));
  mark->Set("starting");
  if (spec.documents == nullptr) {
    ASSIGN_OR_RETURN(
        spec.documents,
        DocumentStore::Open(folder_.documents(), limits_,
                            RecordLog::OnDamage::kRefuse, spec.stop));
  }
  if (spec.documents->digest() != job.input_digest()) {
    return absl::DataLossError("the job's stored documents are corrupt");
  }
  spec.open_results = [this](const StudyInfo& info) {
    // A folder that has gone missing is waited for, and not made anew.
    const absl::Status there = folder_.Load().status();
    return absl::IsNotFound(there) ? there
                                   : MakeStudyFolder(folder_.results(), info);
  };
  spec.report = [&](const StudyProgress& progress) {
    memory = nullptr;
    mark->Set(progress.stage);
    Report(ToProto(progress));
  };
  spec.help = [&] {
    mark->Set("waiting for results");
    return false;
  };
  ASSIGN_OR_RETURN(const StudyOutcome outcome, RunStudy(engine_, spec));
  spec.documents = nullptr;  // Its memory serves for the list of files.
  RETURN_IF_ERROR(RunStoppably(spec.stop, [this] { return results_.Seal(); }));
  return ToProto(outcome);
}

absl::Status Job::Wait(absl::string_view stage, absl::Duration time) {
  v1::Progress progress = Snapshot().progress();
  progress.set_stage(std::string(stage));
  Report(progress);
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, halt_.get_token(), absl::ToChronoMicroseconds(time),
                    [] { return false; });
  return halt_.stop_requested() ? absl::CancelledError() : absl::OkStatus();
}

void Job::Report(const v1::Progress& progress) {
  const std::lock_guard lock(mutex_);
  if (IsFinal(job_.state())) return;
  // Not saved: after a restart the job is queued again.
  job_.set_state(v1::Job::STATE_RUNNING);
  *job_.mutable_progress() = progress;
}

}  // namespace docdyn
