#ifndef DOCDYN_COORDINATOR_JOB_MANAGER_H_
#define DOCDYN_COORDINATOR_JOB_MANAGER_H_

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "coordinator/data_directory.h"
#include "coordinator/job.h"
#include "docdyn/v1/job_service.pb.h"

namespace docdyn {

struct JobLimits {
  UploadLimits upload;
  // Those that are uploading, queued or running.
  size_t unfinished_jobs = 1000;
  // Of large ones, and again of small ones. Each has a thread, which mostly
  // waits for workers.
  size_t running_jobs = 64;
  // As Job::Run takes it.
  absl::Duration suspect_pause = absl::Seconds(2);
  absl::Duration keep_finished = absl::InfiniteDuration();
  absl::Duration keep_idle_upload = absl::Hours(24);
};

// All of a coordinator's jobs, and the threads that run them. The methods do
// what the calls of JobService promise. Thread-safe.
class JobManager {
 public:
  // Takes up the jobs that `data_directory` holds.
  static absl::StatusOr<std::unique_ptr<JobManager>> Open(
      const Path& data_directory, const JobLimits& limits, Engine& engine);

  // Stops the running jobs, which go on when the directory is opened again.
  ~JobManager();

  absl::StatusOr<v1::Job> Create(v1::CreateJobRequest request);
  absl::StatusOr<v1::Job> Start(const v1::StartJobRequest& request);
  absl::StatusOr<std::shared_ptr<Job>> Find(const std::string& name) const;
  absl::StatusOr<v1::ListJobsResponse> List(
      const v1::ListJobsRequest& request) const;
  absl::Status Delete(const std::string& name);

  // Deletes the jobs that the limits do not keep until `now`, frees the memory
  // of idle uploads, and takes up jobs whose folders have become readable.
  void Sweep(absl::Time now);

  std::map<v1::Job::State, size_t> CountByState() const;

 private:
  // Jobs that wait for the same threads.
  struct Lane {
    size_t most_runners;
    size_t runners = 0;
    size_t idle_runners = 0;
    std::deque<std::shared_ptr<Job>> queue;
    std::condition_variable_any filled;
  };

  JobManager(DataDirectory directory, const JobLimits& limits, Engine& engine);

  absl::Status RecoverAll(bool log_errors);
  // Registers the folder's job. Null if it was rubbish, and is now removed.
  absl::StatusOr<std::shared_ptr<Job>> Recover(const JobFolder& folder);
  absl::StatusOr<v1::Job> Retry(const Job& failed);
  absl::StatusOr<std::shared_ptr<Job>> Receive(const JobFolder& folder,
                                               JobRecord record,
                                               DocumentMessages documents);
  absl::Status DeleteIf(const std::string& name,
                        absl::FunctionRef<bool(const Job&)> unwanted);
  absl::Status CheckRoom();
  void Register(const std::shared_ptr<Job>& job);
  // Does nothing unless the job is queued.
  void Enqueue(const std::shared_ptr<Job>& job);
  void RunQueuedJobs(Lane& lane, const std::stop_token& stop);
  // Calls `action` while no other thread creates, starts or deletes `name`.
  template <typename Action>
  auto WithClaim(const std::string& name, Action action);

  const DataDirectory directory_;
  const JobLimits limits_;
  Engine& engine_;

  mutable std::mutex mutex_;  // Guards all that follows.
  absl::flat_hash_map<std::string, std::shared_ptr<Job>> by_name_;
  // The newest first. A key serves as a page token.
  absl::btree_map<std::string, std::shared_ptr<Job>, std::greater<>> by_age_;
  // Holds all those that are not in a final state, and some that now are.
  absl::flat_hash_set<std::shared_ptr<Job>> unfinished_;
  absl::flat_hash_set<std::string> claimed_;
  std::condition_variable claim_ended_;
  Lane large_{limits_.running_jobs};
  Lane small_{limits_.running_jobs};
  // One at a time, so that the next crash tells them apart.
  Lane suspects_{1};
  std::vector<std::jthread> runners_;  // Last, so that they end first.
};

}  // namespace docdyn

#endif  // DOCDYN_COORDINATOR_JOB_MANAGER_H_
