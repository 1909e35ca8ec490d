#ifndef DOCDYN_COORDINATOR_JOB_H_
#define DOCDYN_COORDINATOR_JOB_H_

#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "coordinator/data_directory.h"
#include "engine/document_store.h"
#include "engine/study_run.h"

namespace docdyn {

// One job's life, from its upload to its results. Each change of state is on
// the disk before anyone is told of it. Thread-safe.
class Job {
 public:
  // Takes up a job as `record` describes it. One that is uploading opens its
  // documents, and need not have been saved yet.
  static absl::StatusOr<std::shared_ptr<Job>> Open(JobFolder folder,
                                                   JobRecord record,
                                                   const UploadLimits& limits,
                                                   Engine& engine);

  const JobFolder& folder() const { return folder_; }
  const std::string& request_digest() const { return request_digest_; }

  // NOT_FOUND if it has been deleted.
  absl::Status CheckExists() const;
  v1::Job Snapshot() const;
  v1::Job::State state() const;
  // When it last took documents or changed its state.
  absl::Time change_time() const;
  // Waits until it is in a final state, or `timeout` has passed. NOT_FOUND if
  // it has been deleted.
  absl::StatusOr<v1::Job> AwaitEnd(absl::Duration timeout) const;

  // These do what the calls of JobService promise.
  absl::Status Append(uint64_t first_index, DocumentMessages documents);
  absl::StatusOr<v1::Job> Start(uint64_t document_count, bool validate_only);
  absl::Status Cancel();
  absl::Status Delete();

  // Saves a new job that is still uploading.
  absl::Status SaveUpload();

  // Takes a queued job to a final state, on the calling thread. While disk or
  // memory is short, it waits. If `stop` is requested, the job stays queued on
  // the disk.
  void Run(const std::stop_token& stop);

 private:
  Job(JobFolder folder, JobRecord record, const UploadLimits& limits,
      Engine& engine);

  absl::Status OpenDocuments() ABSL_EXCLUSIVE_LOCKS_REQUIRED(change_mutex_);
  void CountDocuments() ABSL_EXCLUSIVE_LOCKS_REQUIRED(change_mutex_);
  absl::Status Change(const v1::Job& job)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(change_mutex_);
  // `outcome` has a final state, and any other fields to set.
  absl::Status End(const v1::Job& outcome) ABSL_LOCKS_EXCLUDED(change_mutex_);
  void RunUntilEnded();
  absl::StatusOr<v1::Job> Compute();
  void Report(const v1::Progress& progress);
  void StopRunner() ABSL_LOCKS_EXCLUDED(mutex_);

  const JobFolder folder_;
  const std::string request_digest_;
  const UploadLimits limits_;
  Engine& engine_;
  std::stop_source halt_;

  // Held across the I/O of a change, which readers then need not wait for.
  absl::Mutex change_mutex_ ABSL_ACQUIRED_BEFORE(mutex_);
  std::shared_ptr<DocumentStore> documents_ ABSL_GUARDED_BY(change_mutex_);
  DiskBudget::Promise disk_ ABSL_GUARDED_BY(change_mutex_);

  mutable absl::Mutex mutex_;
  v1::Job job_ ABSL_GUARDED_BY(mutex_);
  absl::Time change_time_ ABSL_GUARDED_BY(mutex_);
  bool deleted_ ABSL_GUARDED_BY(mutex_) = false;
  bool running_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace docdyn

#endif  // DOCDYN_COORDINATOR_JOB_H_
