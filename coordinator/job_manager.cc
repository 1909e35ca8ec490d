#include "coordinator/job_manager.h"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <random>
#include <stop_token>
#include <string>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "core/base/digest.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "engine/log.h"
#include "rpc/job_state.h"
#include "rpc/paging.h"
#include "rpc/time.h"

namespace docdyn {
namespace {

std::string AgeKey(const v1::Job& job) {
  return absl::StrFormat(
      "%020d-%s", absl::ToUnixNanos(FromProto(job.create_time())), job.name());
}

// A request's id decides the job's, so a repeat finds it even after a restart.
std::string JobId(const v1::CreateJobRequest& request) {
  constexpr size_t kLength = 16;
  const bool repeatable =
      !request.request_id().empty() && !request.validate_only();
  if (repeatable) return Digest(request.request_id()).substr(0, kLength);
  std::random_device random("/dev/urandom");
  return absl::StrFormat("%08x%08x", random(), random());
}

std::string NameOf(const JobFolder& folder) {
  return kJobPrefix + folder.path().filename().string();
}

std::string RequestDigest(const v1::CreateJobRequest& request,
                          const v1::Options& options) {
  std::string digest = Digest(
      absl::StrCat(request.more_documents(), options.SerializeAsString()));
  for (const v1::Document& document : request.documents()) {
    InputDigest one;
    one.Add(document);
    digest = Digest(absl::StrCat(digest, one.ToString()));
  }
  return digest;
}

}  // namespace

template <typename Action>
auto JobManager::WithClaim(const std::string& name, Action action) {
  {
    std::unique_lock lock(mutex_);
    claim_ended_.wait(lock, [&] { return claimed_.insert(name).second; });
  }
  const absl::Cleanup release = [&] {
    const std::lock_guard lock(mutex_);
    claimed_.erase(name);
    claim_ended_.notify_all();
  };
  return action();
}

JobManager::JobManager(DataDirectory directory, const JobLimits& limits,
                       Engine& engine)
    : directory_(std::move(directory)), limits_(limits), engine_(engine) {}

absl::StatusOr<std::unique_ptr<JobManager>> JobManager::Open(
    const Path& data_directory, const JobLimits& limits, Engine& engine) {
  ASSIGN_OR_RETURN(DataDirectory directory,
                   DataDirectory::Open(data_directory));
  std::unique_ptr<JobManager> manager(
      new JobManager(std::move(directory), limits, engine));
  RETURN_IF_ERROR(manager->RecoverAll(/*log_errors=*/true));
  return manager;
}

JobManager::~JobManager() {
  for (std::jthread& runner : runners_) runner.request_stop();
}

absl::Status JobManager::RecoverAll(bool log_errors) {
  ASSIGN_OR_RETURN(const auto folders, directory_.ListFolders());
  std::vector<std::shared_ptr<Job>> jobs;
  for (const JobFolder& folder : folders) {
    const std::string name = NameOf(folder);
    const auto job = WithClaim(name, [&] {
      return Find(name).ok() ? std::shared_ptr<Job>() : Recover(folder);
    });
    if (job.ok() && *job != nullptr) jobs.push_back(*job);
    // One damaged job is left as it lies, and does not keep the rest down.
    if (!job.ok() && log_errors) {
      Log(Level::kError, "job_unreadable",
          {{"folder", folder.path().string()},
           {"reason", job.status().message()}});
    }
  }
  std::ranges::sort(jobs, {}, [](const std::shared_ptr<Job>& job) {
    return std::tuple(!job->small(), job->crashes(), AgeKey(job->Snapshot()));
  });
  for (const std::shared_ptr<Job>& job : jobs) Enqueue(job);
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<Job>> JobManager::Recover(
    const JobFolder& folder) {
  if (folder.IsRubbish()) {
    Log(Level::kInfo, "rubbish_removed", {{"folder", folder.path().string()}});
    RETURN_IF_ERROR(folder.Remove());
    return nullptr;
  }
  absl::StatusOr<JobRecord> record = folder.Load();
  if (!record.ok() || record->job().name() != NameOf(folder)) {
    return absl::DataLossError(absl::StrCat(
        record.ok() ? "it is another job's" : record.status().message(),
        "; the folder is kept, until you mend or remove it"));
  }
  ASSIGN_OR_RETURN(
      auto job, Job::Open(folder, *std::move(record), limits_.upload, engine_));
  job->Rest();
  Register(job);
  return job;
}

absl::StatusOr<v1::Job> JobManager::Create(v1::CreateJobRequest request) {
  if (request.validate_only() && request.more_documents()) {
    return absl::InvalidArgumentError(
        "validate_only cannot be given with more_documents");
  }
  ASSIGN_OR_RETURN(const AnalysisOptions options, FromProto(request.options()));
  const std::string id = JobId(request);
  const std::string name = kJobPrefix + id;
  JobRecord record;
  v1::Job& fresh = *record.mutable_job();
  fresh.set_name(name);
  fresh.set_state(v1::Job::STATE_UPLOADING);
  *fresh.mutable_options() = ToProto(options);
  *fresh.mutable_create_time() = ToProto(absl::Now());
  record.set_request_digest(RequestDigest(request, fresh.options()));

  return WithClaim(name, [&]() -> absl::StatusOr<v1::Job> {
    const JobFolder folder = directory_.FolderOf(id);
    if (!Find(name).ok() && Exists(folder.path())) {
      ASSIGN_OR_RETURN(const std::shared_ptr<Job> found, Recover(folder));
      if (found != nullptr) Enqueue(found);
    }
    if (const auto earlier = Find(name); earlier.ok()) {
      if ((*earlier)->request_digest() == record.request_digest()) {
        return (*earlier)->Snapshot();
      }
      return absl::AlreadyExistsError(absl::StrCat(
          "the request id ", Quoted(request.request_id()), " already made ",
          name, ", with other documents or options"));
    }
    RETURN_IF_ERROR(CheckRoom());
    RETURN_IF_ERROR(folder.Create());
    absl::Cleanup discard = [&] { folder.Remove().IgnoreError(); };
    ASSIGN_OR_RETURN(const std::shared_ptr<Job> job,
                     Receive(folder, std::move(record),
                             std::move(*request.mutable_documents())));
    v1::Job created = job->Snapshot();
    if (request.more_documents()) {
      RETURN_IF_ERROR(job->SaveUpload());
    } else {
      ASSIGN_OR_RETURN(created, job->Start(created.document_count(),
                                           request.validate_only()));
    }
    if (request.validate_only()) {
      created.clear_name();
      return created;
    }
    std::move(discard).Cancel();
    Register(job);
    if (!request.more_documents()) Enqueue(job);
    return created;
  });
}

absl::StatusOr<std::shared_ptr<Job>> JobManager::Receive(
    const JobFolder& folder, JobRecord record, DocumentMessages documents) {
  ASSIGN_OR_RETURN(
      std::shared_ptr<Job> job,
      Job::Open(folder, std::move(record), limits_.upload, engine_));
  RETURN_IF_ERROR(job->Append(0, std::move(documents)));
  return job;
}

absl::StatusOr<v1::Job> JobManager::Start(const v1::StartJobRequest& request) {
  return WithClaim(request.name(), [&]() -> absl::StatusOr<v1::Job> {
    ASSIGN_OR_RETURN(const std::shared_ptr<Job> job, Find(request.name()));
    if (request.retry()) return Retry(*job);
    const bool was_uploading = job->state() == v1::Job::STATE_UPLOADING;
    ASSIGN_OR_RETURN(v1::Job started, job->Start(request.document_count(),
                                                 request.validate_only()));
    if (was_uploading && started.state() == v1::Job::STATE_QUEUED) Enqueue(job);
    return started;
  });
}

absl::StatusOr<v1::Job> JobManager::Retry(const Job& failed) {
  if (failed.state() != v1::Job::STATE_FAILED) return failed.Snapshot();
  RETURN_IF_ERROR(CheckRoom());
  const JobFolder& folder = failed.folder();
  if (!Exists(folder.documents())) {
    return absl::FailedPreconditionError("the job's documents are gone");
  }
  ASSIGN_OR_RETURN(JobRecord record, folder.Load());
  record.mutable_job()->set_state(v1::Job::STATE_QUEUED);
  record.mutable_job()->clear_error();
  record.mutable_job()->clear_end_time();
  RETURN_IF_ERROR(RemoveAll(folder.run_mark()));
  RETURN_IF_ERROR(folder.Save(record));
  ASSIGN_OR_RETURN(const std::shared_ptr<Job> job, Recover(folder));
  if (job != nullptr) Enqueue(job);
  return record.job();
}

absl::StatusOr<std::shared_ptr<Job>> JobManager::Find(
    const std::string& name) const {
  const std::lock_guard lock(mutex_);
  const auto found = by_name_.find(name);
  if (found != by_name_.end()) return found->second;
  return absl::NotFoundError(absl::StrCat("there is no job ", Quoted(name)));
}

absl::StatusOr<v1::ListJobsResponse> JobManager::List(
    const v1::ListJobsRequest& request) const {
  ASSIGN_OR_RETURN(const int page_size, PageSize(request.page_size()));
  const std::string& token = request.page_token();
  if (!token.empty() && !absl::StrContains(token, kJobPrefix)) {
    return BadPageToken();
  }
  v1::ListJobsResponse response;
  const std::lock_guard lock(mutex_);
  auto next = token.empty() ? by_age_.begin() : by_age_.lower_bound(token);
  for (; next != by_age_.end() && response.jobs_size() < page_size; ++next) {
    v1::Job& job = *response.add_jobs() = next->second->Snapshot();
    job.clear_messages();
    job.clear_summary();
  }
  if (next != by_age_.end()) response.set_next_page_token(next->first);
  return response;
}

absl::Status JobManager::Delete(const std::string& name) {
  return DeleteIf(name, [](const Job& /*job*/) { return true; });
}

absl::Status JobManager::DeleteIf(
    const std::string& name, absl::FunctionRef<bool(const Job&)> unwanted) {
  return WithClaim(name, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(const std::shared_ptr<Job> job, Find(name));
    if (!unwanted(*job)) return absl::OkStatus();
    RETURN_IF_ERROR(job->Delete());
    Log(Level::kInfo, "job_deleted", {{"job", name}});
    const std::lock_guard lock(mutex_);
    by_name_.erase(name);
    by_age_.erase(AgeKey(job->Snapshot()));
    unfinished_.erase(job);
    return absl::OkStatus();
  });
}

void JobManager::Sweep(absl::Time now) {
  constexpr absl::Duration kIdleTime = absl::Minutes(1);
  const auto too_old = [&](const Job& job) {
    const v1::Job::State state = job.state();
    const absl::Duration age = now - job.change_time();
    return IsFinal(state) ? age > limits_.keep_finished
                          : state == v1::Job::STATE_UPLOADING &&
                                age > limits_.keep_idle_upload;
  };
  std::vector<std::string> expired;
  std::vector<std::shared_ptr<Job>> idle;
  {
    const std::lock_guard lock(mutex_);
    for (const auto& [name, job] : by_name_) {
      if (too_old(*job)) expired.push_back(name);
      if (now - job->change_time() > kIdleTime) idle.push_back(job);
    }
  }
  for (const std::shared_ptr<Job>& job : idle) job->Rest();
  RecoverAll(/*log_errors=*/false).IgnoreError();
  // One may have been started since. Any error is tried again next time.
  for (const std::string& name : expired) DeleteIf(name, too_old).IgnoreError();
}

std::map<v1::Job::State, size_t> JobManager::CountByState() const {
  std::map<v1::Job::State, size_t> counts;
  const std::lock_guard lock(mutex_);
  for (const auto& [name, job] : by_name_) ++counts[job->state()];
  return counts;
}

absl::Status JobManager::CheckRoom() {
  const std::lock_guard lock(mutex_);
  absl::erase_if(unfinished_, [](const std::shared_ptr<Job>& job) {
    return IsFinal(job->state());
  });
  if (unfinished_.size() < limits_.unfinished_jobs) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      absl::StrCat("the coordinator has ", unfinished_.size(),
                   " unfinished jobs, which is its limit"));
}

void JobManager::Register(const std::shared_ptr<Job>& job) {
  const v1::Job snapshot = job->Snapshot();
  const std::lock_guard lock(mutex_);
  by_name_[snapshot.name()] = job;
  by_age_[AgeKey(snapshot)] = job;
  unfinished_.insert(job);
}

void JobManager::Enqueue(const std::shared_ptr<Job>& job) {
  if (job->state() != v1::Job::STATE_QUEUED) return;
  Lane& by_size = job->small() ? small_ : large_;
  Lane& lane = job->suspect() ? suspects_ : by_size;
  std::unique_lock lock(mutex_);
  lane.queue.push_back(job);
  lane.filled.notify_one();
  if (lane.queue.size() <= lane.idle_runners) return;
  if (lane.runners < lane.most_runners) {
    ++lane.runners;
    ++lane.idle_runners;
    runners_.emplace_back([this, &lane](const std::stop_token& stop) {
      RunQueuedJobs(lane, stop);
    });
    return;
  }
  lock.unlock();
  job->Rest();
}

void JobManager::RunQueuedJobs(Lane& lane, const std::stop_token& stop) {
  const auto filled = [&] { return !lane.queue.empty(); };
  std::unique_lock lock(mutex_);
  while (lane.filled.wait(lock, stop, filled) && !stop.stop_requested()) {
    const std::shared_ptr<Job> job = std::move(lane.queue.front());
    lane.queue.pop_front();
    --lane.idle_runners;
    lock.unlock();
    job->Run(stop, limits_.suspect_pause);
    lock.lock();
    ++lane.idle_runners;
  }
}

}  // namespace docdyn
