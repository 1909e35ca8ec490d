#include "coordinator/job.h"

#include <functional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "coordinator/job_plan.h"
#include "core/base/publish.h"
#include "core/base/status_macros.h"
#include "rpc/job_state.h"
#include "rpc/log.h"
#include "rpc/status.h"
#include "rpc/time.h"

namespace docdyn {
namespace {

constexpr absl::Duration kRetryDelay = absl::Milliseconds(500);
// For errors other than a full disk. Opening the journal again drops a corrupt
// record, so a second attempt often succeeds.
constexpr int kMaxRunAttempts = 3;

v1::Job Outcome(v1::Job::State state) {
  v1::Job outcome;
  outcome.set_state(state);
  return outcome;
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
  const std::shared_ptr<Job> job(
      new Job(std::move(folder), std::move(record), limits, engine));
  const absl::MutexLock lock(&job->change_mutex_);
  if (job->state() == v1::Job::STATE_UPLOADING) {
    RETURN_IF_ERROR(job->OpenDocuments());
    job->CountDocuments();
  } else if (IsFinal(job->state())) {
    RETURN_IF_ERROR(job->folder_.Tidy(job->state()));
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
  ASSIGN_OR_RETURN(
      *job.mutable_estimate(),
      AdmitJob(*documents_, options, engine_.memory.total(), folder_.path()));
  if (validate_only) return job;
  job.set_state(v1::Job::STATE_QUEUED);
  RETURN_IF_ERROR(documents_->log().Sync());
  RETURN_IF_ERROR(SyncName(folder_.path()));
  RETURN_IF_ERROR(Change(job));
  return job;
}

absl::Status Job::Cancel() {
  RETURN_IF_ERROR(End(Outcome(v1::Job::STATE_CANCELLED)));
  StopRunner();
  const absl::MutexLock lock(&change_mutex_);
  RETURN_IF_ERROR(CheckExists());
  return folder_.Tidy(state());
}

absl::Status Job::Delete() {
  {
    const absl::MutexLock change_lock(&change_mutex_);
    documents_.reset();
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
    if (deleted_ || IsFinal(job_.state())) return;
    running_ = true;
  }
  absl::Status last_error;
  v1::Progress waiting;
  waiting.set_stage("starting");
  const std::stop_callback halt_on_stop(stop, [this] { halt_.request_stop(); });
  for (int attempts = 0; !halt_.stop_requested();) {
    Report(waiting);
    if (!last_error.ok()) absl::SleepFor(kRetryDelay);
    const absl::Status status = RunOnce();
    if (status.ok() || absl::IsCancelled(status)) break;
    // They would only take up the space that is being waited for.
    RemoveAll(folder_.results()).IgnoreError();
    if (std::exchange(last_error, status) != status) {
      Log(Level::kWarning, "job_interrupted",
          {{"job", Snapshot().name()}, {"reason", status.message()}});
    }
    waiting = Snapshot().progress();
    waiting.set_stage(absl::StrCat("waiting to retry: ", status.message()));
    if (!absl::IsResourceExhausted(status) && ++attempts >= kMaxRunAttempts) {
      v1::Job failure = Outcome(v1::Job::STATE_FAILED);
      *failure.mutable_error() = ToProto(status);
      if (End(failure).ok()) break;
    }
  }
  if (IsFinal(state())) folder_.Tidy(state()).IgnoreError();
  const absl::MutexLock lock(&mutex_);
  running_ = false;
}

absl::Status Job::RunOnce() {
  const v1::Job job = Snapshot();
  StudySpec spec = {.journal = folder_.journal(),
                    .durable = true,
                    .results = folder_.results(),
                    .report = std::bind_front(&Job::Report, this),
                    .stop = halt_.get_token()};
  ASSIGN_OR_RETURN(spec.options, FromProto(job.options()));
  {
    const absl::MutexLock lock(&change_mutex_);
    if (documents_ == nullptr) RETURN_IF_ERROR(OpenDocuments());
    spec.documents = documents_;
  }
  if (spec.documents->digest() != job.input_digest()) {
    return absl::DataLossError("the job's stored documents are corrupt");
  }
  ASSIGN_OR_RETURN(const v1::Job outcome, RunStudy(engine_, spec));
  RETURN_IF_ERROR(SyncName(folder_.results()));
  return End(outcome);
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
  job.MergeFrom(outcome);
  *job.mutable_end_time() = ToProto(absl::Now());
  RETURN_IF_ERROR(Change(job));
  documents_.reset();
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
  ASSIGN_OR_RETURN(documents_,
                   DocumentStore::Open(folder_.documents(), limits_));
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
