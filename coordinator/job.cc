#include "coordinator/job.h"

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "core/base/message.h"
#include "core/base/publish.h"
#include "core/base/status_macros.h"
#include "core/output/results_file.h"
#include "engine/job_plan.h"
#include "engine/log.h"
#include "engine/messages.h"
#include "engine/study_run.h"
#include "rpc/job_messages.h"
#include "rpc/job_state.h"
#include "rpc/time.h"

namespace docdyn {

Job::Job(JobFolder folder, JobRecord record, const UploadLimits& limits,
         Engine& engine)
    : folder_(std::move(folder)),
      request_digest_(record.request_digest()),
      limits_(limits),
      crashes_(RunMark::Read(folder_)),
      engine_(engine),
      results_(folder_, record.has_files_checksum()
                            ? std::optional(record.files_checksum())
                            : std::nullopt),
      upload_(folder_.documents(), limits, engine),
      job_(std::move(*record.mutable_job())),
      change_time_(job_.has_end_time() ? FromProto(job_.end_time())
                                       : absl::Now()) {}

absl::StatusOr<std::shared_ptr<Job>> Job::Open(JobFolder folder,
                                               JobRecord record,
                                               const UploadLimits& limits,
                                               Engine& engine) {
  std::shared_ptr<Job> job(
      new Job(std::move(folder), std::move(record), limits, engine));
  if (job->state() == v1::Job::STATE_UPLOADING) {
    ASSIGN_OR_RETURN(const DocumentStore* documents, job->upload_.Open(0, {}));
    job->CountDocuments(*documents);
  } else if (IsFinal(job->state())) {
    job->folder_.Tidy(job->state()).IgnoreError();
  } else {
    job->disk_ =
        engine.disk.Renew(job->DiskNeed(job->job_.estimate().disk_bytes()));
  }
  return job;
}

bool Job::small() const {
  const v1::Estimate estimate = Snapshot().estimate();
  const auto seconds = [](const google::protobuf::Duration& time) {
    return time.seconds() + time.nanos() / 1e9;
  };
  return JobPlan::IsSmall(
      {seconds(estimate.worker_time()), seconds(estimate.coordinator_time())});
}

v1::Job Job::Snapshot() const {
  const std::lock_guard lock(mutex_);
  return job_;
}

v1::Job::State Job::state() const {
  const std::lock_guard lock(mutex_);
  return job_.state();
}

absl::Time Job::change_time() const {
  const std::lock_guard lock(mutex_);
  return change_time_;
}

absl::StatusOr<v1::Job> Job::AwaitEnd(absl::Duration timeout) const {
  const auto ended = [this] { return deleted_ || IsFinal(job_.state()); };
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, absl::ToChronoMicroseconds(timeout), ended);
  lock.unlock();
  RETURN_IF_ERROR(CheckExists());
  return Snapshot();
}

absl::Status Job::Append(uint64_t first_index, DocumentMessages documents) {
  const std::lock_guard lock(change_mutex_);
  RETURN_IF_ERROR(CheckExists());
  if (state() != v1::Job::STATE_UPLOADING) {
    return absl::FailedPreconditionError("the job takes no more documents");
  }
  ASSIGN_OR_RETURN(DocumentStore * store,
                   upload_.Open(documents.size(), halt_.get_token()));
  RETURN_IF_ERROR(store->Append(first_index, std::move(documents)));
  store->log().StartSync();
  CountDocuments(*store);
  return absl::OkStatus();
}

absl::StatusOr<v1::Job> Job::Start(uint64_t document_count,
                                   bool validate_only) {
  const std::lock_guard lock(change_mutex_);
  RETURN_IF_ERROR(CheckExists());
  DocumentStore* documents = nullptr;
  if (state() == v1::Job::STATE_UPLOADING) {
    ASSIGN_OR_RETURN(documents, upload_.Open(0, halt_.get_token()));
    CountDocuments(*documents);
  }
  v1::Job job = Snapshot();
  if (job.document_count() != document_count) {
    return absl::FailedPreconditionError(
        absl::StrCat("the job has ", job.document_count(), " documents, not ",
                     document_count));
  }
  if (documents == nullptr) return job;
  ASSIGN_OR_RETURN(const AnalysisOptions options, FromProto(job.options()));
  ASSIGN_OR_RETURN(const StudyEstimate estimate,
                   AdmitStudy(engine_, *documents, options));
  *job.mutable_estimate() = ToProto(estimate);
  ASSIGN_OR_RETURN(
      DiskBudget::Promise disk,
      engine_.disk.Request(folder_.path(), DiskNeed(estimate.disk_bytes)));
  if (validate_only) return job;
  job.set_state(v1::Job::STATE_QUEUED);
  RETURN_IF_ERROR(documents->log().Sync());
  RETURN_IF_ERROR(SyncName(folder_.path()));
  RETURN_IF_ERROR(Change(job));
  disk_ = std::move(disk);
  return job;
}

absl::Status Job::Cancel() {
  StopRunner();
  if (IsFinal(state())) return CheckExists();
  // On a full disk, this makes room to record the end.
  absl::Status status = RemoveAll(folder_.journal());
  v1::Job outcome;
  outcome.set_state(v1::Job::STATE_CANCELLED);
  status.Update(End(outcome));
  if (status.ok()) return CheckExists();
  status =
      WithContext(status, "stopped, but must be cancelled again or deleted");
  const std::lock_guard lock(mutex_);
  job_.mutable_progress()->set_stage(std::string(status.message()));
  return status;
}

absl::Status Job::Delete() {
  halt_.request_stop();  // An upload may hold the lock, while it reads.
  {
    const std::lock_guard change_lock(change_mutex_);
    upload_.Close();
    disk_.reset();
    const std::lock_guard lock(mutex_);
    deleted_ = true;
    changed_.notify_all();
  }
  StopRunner();
  return folder_.Remove();
}

absl::Status Job::SaveUpload() {
  const std::lock_guard lock(change_mutex_);
  return Change(Snapshot());
}

void Job::Rest() {
  const std::lock_guard lock(change_mutex_);
  upload_.Close();
}

DiskBudget::Need Job::DiskNeed(uint64_t bytes) const {
  return {bytes, {folder_.journal(), folder_.results() / kResultsFileName}};
}

absl::Status Job::End(const v1::Job& outcome) {
  const std::lock_guard lock(change_mutex_);
  v1::Job job = Snapshot();
  if (!CheckExists().ok() || IsFinal(job.state())) return absl::OkStatus();
  job.clear_progress();
  if (outcome.has_estimate()) job.clear_estimate();
  job.MergeFrom(outcome);
  *job.mutable_end_time() = ToProto(absl::Now());
  RETURN_IF_ERROR(Change(job));
  upload_.Close();
  disk_.reset();
  // What is left is removed when the job is next opened.
  folder_.Tidy(job.state()).IgnoreError();
  return absl::OkStatus();
}

absl::Status Job::Change(const v1::Job& job) {
  JobRecord record;
  *record.mutable_job() = job;
  record.set_request_digest(request_digest_);
  if (results_.checksum()) record.set_files_checksum(*results_.checksum());
  RETURN_IF_ERROR(folder_.Save(record));
  Log(job.has_error() ? Level::kError : Level::kInfo,
      "job_" + StateName(job.state()),
      {{"job", job.name()}, {"documents", job.document_count()}});
  const std::lock_guard lock(mutex_);
  job_ = job;
  changed_.notify_all();
  change_time_ = absl::Now();
  return absl::OkStatus();
}

absl::Status Job::CheckExists() const {
  const std::lock_guard lock(mutex_);
  if (!deleted_) return absl::OkStatus();
  return absl::NotFoundError(absl::StrCat(job_.name(), " has been deleted"));
}

void Job::CountDocuments(const DocumentStore& documents) {
  const std::lock_guard lock(mutex_);
  documents.Describe(job_);
  change_time_ = absl::Now();
}

void Job::StopRunner() {
  halt_.request_stop();
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return !running_; });
}

}  // namespace docdyn
