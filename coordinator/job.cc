#include "coordinator/job.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "core/base/message.h"
#include "core/base/publish.h"
#include "core/base/status_macros.h"
#include "core/output/results_file.h"
#include "engine/log.h"
#include "engine/messages.h"
#include "engine/study_folder.h"
#include "rpc/job_messages.h"
#include "rpc/job_state.h"
#include "rpc/time.h"

namespace docdyn {
namespace {

constexpr absl::Duration kFirstRetryDelay = absl::Milliseconds(250);
constexpr absl::Duration kLastRetryDelay = absl::Seconds(30);
// For errors other than a lack of disk or memory. Opening the journal again
// drops a corrupt record, so a second attempt often succeeds.
constexpr int kMaxRunAttempts = 3;

v1::Job Outcome(v1::Job::State state) {
  v1::Job outcome;
  outcome.set_state(state);
  return outcome;
}

DiskBudget::Need DiskNeed(const v1::Job& job, const JobFolder& folder) {
  return {job.estimate().disk_bytes(),
          {folder.journal(), folder.results() / kResultsFileName}};
}

}  // namespace

Job::Job(JobFolder folder, JobRecord record, const UploadLimits& limits,
         Engine& engine)
    : folder_(std::move(folder)),
      request_digest_(record.request_digest()),
      limits_(limits),
      engine_(engine),
      job_(std::move(*record.mutable_job())),
      change_time_(job_.has_end_time() ? FromProto(job_.end_time())
                                       : absl::Now()) {}

absl::StatusOr<std::shared_ptr<Job>> Job::Open(JobFolder folder,
                                               JobRecord record,
                                               const UploadLimits& limits,
                                               Engine& engine) {
  std::shared_ptr<Job> job(
      new Job(std::move(folder), std::move(record), limits, engine));
  const absl::MutexLock lock(&job->change_mutex_);
  if (job->state() == v1::Job::STATE_UPLOADING) {
    RETURN_IF_ERROR(job->OpenDocuments());
    job->CountDocuments();
  } else if (IsFinal(job->state())) {
    RETURN_IF_ERROR(job->folder_.Tidy(job->state()));
  } else {
    job->disk_ = engine.disk.Renew(DiskNeed(job->Snapshot(), job->folder_));
  }
  return job;
}

v1::Job Job::Snapshot() const {
  const absl::MutexLock lock(&mutex_);
  return job_;
}

v1::Job::State Job::state() const {
  const absl::MutexLock lock(&mutex_);
  return job_.state();
}

absl::Time Job::change_time() const {
  const absl::MutexLock lock(&mutex_);
  return change_time_;
}

absl::StatusOr<v1::Job> Job::AwaitEnd(absl::Duration timeout) const {
  const auto ended = [this] { return deleted_ || IsFinal(job_.state()); };
  mutex_.LockWhenWithTimeout(absl::Condition(&ended), timeout);
  mutex_.Unlock();
  RETURN_IF_ERROR(CheckExists());
  return Snapshot();
}

absl::Status Job::Append(uint64_t first_index, DocumentMessages documents) {
  const absl::MutexLock lock(&change_mutex_);
  RETURN_IF_ERROR(CheckExists());
  if (state() != v1::Job::STATE_UPLOADING) {
    return absl::FailedPreconditionError("the job takes no more documents");
  }
  RETURN_IF_ERROR(documents_->Append(first_index, std::move(documents)));
  documents_->log().StartSync();
  CountDocuments();
  return absl::OkStatus();
}

absl::StatusOr<v1::Job> Job::Start(uint64_t document_count,
                                   bool validate_only) {
  const absl::MutexLock lock(&change_mutex_);
  RETURN_IF_ERROR(CheckExists());
  v1::Job job = Snapshot();
  if (job.document_count() != document_count) {
    return absl::FailedPreconditionError(
        absl::StrCat("the job has ", job.document_count(), " documents, not ",
                     document_count));
  }
  if (job.state() != v1::Job::STATE_UPLOADING) return job;
  ASSIGN_OR_RETURN(const AnalysisOptions options, FromProto(job.options()));
  ASSIGN_OR_RETURN(const StudyEstimate estimate,
                   AdmitStudy(engine_, *documents_, options));
  *job.mutable_estimate() = ToProto(estimate);
  ASSIGN_OR_RETURN(
      DiskBudget::Promise disk,
      engine_.disk.Request(folder_.path(), DiskNeed(job, folder_)));
  if (validate_only) return job;
  job.set_state(v1::Job::STATE_QUEUED);
  RETURN_IF_ERROR(documents_->log().Sync());
  RETURN_IF_ERROR(SyncName(folder_.path()));
  RETURN_IF_ERROR(Change(job));
  disk_ = std::move(disk);
  return job;
}

absl::Status Job::Cancel() {
  StopRunner();
  // On a full disk, this makes room to record the end.
  absl::Status status = RemoveAll(folder_.journal());
  status.Update(End(Outcome(v1::Job::STATE_CANCELLED)));
  if (status.ok()) return CheckExists();
  status =
      WithContext(status, "stopped, but must be cancelled again or deleted");
  const absl::MutexLock lock(&mutex_);
  job_.mutable_progress()->set_stage(std::string(status.message()));
  return status;
}

absl::Status Job::Delete() {
  halt_.request_stop();  // Its runner may hold the lock, while it reads.
  {
    const absl::MutexLock change_lock(&change_mutex_);
    documents_.reset();
    disk_.reset();
    const absl::MutexLock lock(&mutex_);
    deleted_ = true;
  }
  StopRunner();
  return folder_.Remove();
}

absl::Status Job::SaveUpload() {
  const absl::MutexLock lock(&change_mutex_);
  return Change(Snapshot());
}

void Job::Run(const std::stop_token& stop) {
  {
    const absl::MutexLock lock(&mutex_);
    if (halt_.stop_requested()) return;
    running_ = true;
  }
  const std::stop_callback halt_on_stop(stop, [this] { halt_.request_stop(); });
  RunUntilEnded();
  const absl::MutexLock lock(&mutex_);
  running_ = false;
}

void Job::RunUntilEnded() {
  absl::Notification halted;
  const std::stop_callback wake(halt_.get_token(), [&] { halted.Notify(); });
  v1::Progress waiting;
  waiting.set_stage("starting");
  Report(waiting);
  int faults = 0;
  absl::StatusOr<v1::Job> outcome = Compute();
  for (absl::Duration delay = kFirstRetryDelay;
       !absl::IsCancelled(outcome.status());
       delay = std::min(2 * delay, kLastRetryDelay)) {
    const absl::Status error = outcome.ok() ? End(*outcome) : outcome.status();
    if (error.ok()) return;
    Log(Level::kWarning, "job_interrupted",
        {{"job", Snapshot().name()}, {"reason", error.message()}});
    if (!outcome.ok() && !absl::IsResourceExhausted(error) &&
        ++faults == kMaxRunAttempts) {
      outcome = Outcome(v1::Job::STATE_FAILED);
      *outcome->mutable_error() = ToProto(error);
    }
    waiting = Snapshot().progress();
    waiting.set_stage(absl::StrCat("waiting to retry: ", error.message()));
    Report(waiting);
    if (halted.WaitForNotificationWithTimeout(delay)) return;
    // Once there is an outcome, the record on the disk may already name it.
    if (!outcome.ok()) outcome = Compute();
  }
}

absl::StatusOr<v1::Job> Job::Compute() {
  const v1::Job job = Snapshot();
  StudySpec spec = {
      .journal = folder_.journal(),
      .durable = true,
      .open_results = std::bind_front(MakeStudyFolder, folder_.results()),
      .report =
          [this](const StudyProgress& progress) { Report(ToProto(progress)); },
      .stop = halt_.get_token()};
  ASSIGN_OR_RETURN(spec.options, FromProto(job.options()));
  {
    const absl::MutexLock lock(&change_mutex_);
    if (!CheckExists().ok() || halt_.stop_requested())
      return absl::CancelledError();
    if (documents_ == nullptr) RETURN_IF_ERROR(OpenDocuments());
    spec.documents = documents_;
  }
  if (spec.documents->digest() != job.input_digest()) {
    return absl::DataLossError("the job's stored documents are corrupt");
  }
  const absl::StatusOr<StudyOutcome> outcome = RunStudy(engine_, spec);
  // Unfinished files would only take up the space that is being waited for.
  RETURN_IF_ERROR(outcome.ok() ? SyncName(folder_.results())
                               : RemoveAll(folder_.results()));
  RETURN_IF_ERROR(outcome.status());
  return ToProto(*outcome);
}

void Job::Report(const v1::Progress& progress) {
  const absl::MutexLock lock(&mutex_);
  if (IsFinal(job_.state())) return;
  // Not saved: after a restart the job is queued again.
  job_.set_state(v1::Job::STATE_RUNNING);
  *job_.mutable_progress() = progress;
}

absl::Status Job::End(const v1::Job& outcome) {
  const absl::MutexLock lock(&change_mutex_);
  v1::Job job = Snapshot();
  if (!CheckExists().ok() || IsFinal(job.state())) return absl::OkStatus();
  job.clear_progress();
  if (outcome.has_estimate()) job.clear_estimate();
  job.MergeFrom(outcome);
  *job.mutable_end_time() = ToProto(absl::Now());
  RETURN_IF_ERROR(Change(job));
  documents_.reset();
  disk_.reset();
  // What is left is removed when the job is next opened.
  folder_.Tidy(job.state()).IgnoreError();
  return absl::OkStatus();
}

absl::Status Job::Change(const v1::Job& job) {
  JobRecord record;
  *record.mutable_job() = job;
  record.set_request_digest(request_digest_);
  RETURN_IF_ERROR(folder_.Save(record));
  Log(job.has_error() ? Level::kError : Level::kInfo,
      "job_" + StateName(job.state()),
      {{"job", job.name()}, {"documents", job.document_count()}});
  const absl::MutexLock lock(&mutex_);
  job_ = job;
  change_time_ = absl::Now();
  return absl::OkStatus();
}

absl::Status Job::CheckExists() const {
  const absl::MutexLock lock(&mutex_);
  if (!deleted_) return absl::OkStatus();
  return absl::NotFoundError(absl::StrCat(job_.name(), " has been deleted"));
}

absl::Status Job::OpenDocuments() {
  ASSIGN_OR_RETURN(documents_, DocumentStore::Open(folder_.documents(), limits_,
                                                   halt_.get_token()));
  return absl::OkStatus();
}

void Job::CountDocuments() {
  const absl::MutexLock lock(&mutex_);
  documents_->Describe(job_);
  change_time_ = absl::Now();
}

void Job::StopRunner() {
  halt_.request_stop();
  const auto idle = [this] { return !running_; };
  const absl::MutexLock lock(&mutex_, absl::Condition(&idle));
}

}  // namespace docdyn
