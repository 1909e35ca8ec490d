#ifndef DOCDYN_COORDINATOR_JOB_H_
#define DOCDYN_COORDINATOR_JOB_H_

#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "coordinator/data_directory.h"
#include "coordinator/run_mark.h"
#include "coordinator/stored_results.h"
#include "coordinator/upload.h"
#include "engine/document_store.h"
#include "engine/engine.h"

namespace docdyn {

// One job's life, from its upload to its results. Each change of state is on
// the disk before anyone is told of it. No error removes its documents or its
// finished work. Thread-safe.
class Job {
 public:
  // Takes up a job as `record` describes it. One that is uploading counts its
  // documents, and need not have been saved yet.
  static absl::StatusOr<std::shared_ptr<Job>> Open(JobFolder folder,
                                                   JobRecord record,
                                                   const UploadLimits& limits,
                                                   Engine& engine);

  const JobFolder& folder() const { return folder_; }
  const std::string& request_digest() const { return request_digest_; }
  StoredResults& results() { return results_; }
  // As JobPlan::small(), once it has been accepted.
  bool small() const;
  // As RunMark counts them, when it was opened.
  int crashes() const { return crashes_.count; }
  // Whether it may be what kills the coordinator.
  bool suspect() const { return crashes() >= kSuspectCrashes; }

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
  // Frees the memory of a job that is not running, until it is next needed.
  void Rest();

  // Takes a queued job to a final state, on the calling thread. While memory is
  // short or the disk is at fault, it waits. A suspect first waits for
  // `suspect_pause`, and four times as long for each further crash. If `stop`
  // is requested, the job stays queued on the disk.
  void Run(const std::stop_token& stop, absl::Duration suspect_pause);

 private:
  static constexpr int kSuspectCrashes = 2;

  Job(JobFolder folder, JobRecord record, const UploadLimits& limits,
      Engine& engine);

  DiskBudget::Need DiskNeed(uint64_t bytes) const;
  // These two need `change_mutex_`.
  void CountDocuments(const DocumentStore& documents);
  absl::Status Change(const v1::Job& job);
  // `outcome` has a final state, and any other fields to set.
  absl::Status End(const v1::Job& outcome);
  void StopRunner();

  // The runner's part, in job_runner.cc.
  void RunUntilEnded(absl::Duration suspect_pause);
  absl::StatusOr<v1::Job> FirstAttempt(absl::Duration suspect_pause);
  absl::StatusOr<v1::Job> Attempt(int crashes);
  absl::StatusOr<v1::Job> Compute(int crashes);
  // Shows `stage` for `time`. CANCELLED once the job is halted.
  absl::Status Wait(absl::string_view stage, absl::Duration time);
  void Report(const v1::Progress& progress);

  const JobFolder folder_;
  const std::string request_digest_;
  const UploadLimits limits_;
  const RunMark::Crashes crashes_;
  Engine& engine_;
  StoredResults results_;
  std::stop_source halt_;
  uint64_t room_to_retry_ = 0;  // On the disk. Only the runner uses it.

  // Guards the next two. It is taken first, and held across the I/O of a
  // change, which readers then need not wait for.
  std::mutex change_mutex_;
  Upload upload_;
  DiskBudget::Promise disk_;

  mutable std::mutex mutex_;  // Guards all that follows.
  mutable std::condition_variable_any changed_;
  v1::Job job_;
  absl::Time change_time_;
  bool deleted_ = false;
  bool running_ = false;
};

}  // namespace docdyn

#endif  // DOCDYN_COORDINATOR_JOB_H_
