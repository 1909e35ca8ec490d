#ifndef DOCDYN_CLIENT_CLIENT_H_
#define DOCDYN_CLIENT_CLIENT_H_

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "client/study.h"
#include "core/base/file.h"
#include "docdyn/v1/job_service.grpc.pb.h"
#include "rpc/connection.h"

namespace docdyn {

struct ClientOptions {
  ConnectionOptions connection;
  // How long to wait for a coordinator that is down. By default, a few seconds
  // for one that has never answered, and a quarter of an hour for one that has.
  std::optional<absl::Duration> patience;
  // How long a job may wait, as for workers or disk, with no progress between,
  // before Await gives up on it. The job itself goes on.
  absl::Duration max_wait = absl::InfiniteDuration();
  // Told how the job, or the wait for the coordinator, stands.
  ProgressObserver observe = [](const v1::Progress&) {};
};

// Calls a coordinator, and rides out its restarts. Jobs are named "jobs/ID".
class Client {
 public:
  static absl::StatusOr<std::unique_ptr<Client>> Connect(ClientOptions options);

  // Uploads and starts a study. If `request_id` is not empty and has made a job
  // already, that job is taken up, provided that it is of the same study.
  absl::StatusOr<v1::Job> Submit(const Study& study,
                                 const std::string& request_id);

  // Waits for a job to succeed. If it fails or is cancelled, so does this.
  // After `max_wait` it is ABORTED.
  absl::StatusOr<v1::Job> Await(const std::string& name);

  // Writes a job's result files into `folder`, and syncs them.
  absl::Status Download(const std::string& name, const Path& folder);

  absl::StatusOr<v1::Job> Get(const std::string& name);
  absl::StatusOr<std::vector<v1::Job>> List();
  absl::StatusOr<v1::Job> Cancel(const std::string& name);
  // Queues a job that has failed again.
  absl::StatusOr<v1::Job> Requeue(const std::string& name);
  absl::Status Delete(const std::string& name);

 private:
  class Upload;
  using Stub = v1::JobService::Stub;

  Client(ClientOptions options, Connection connection);

  // Dials if there is no channel, or if the present one is `broken`.
  std::shared_ptr<Stub> CurrentStub(const Stub* broken);

  // Repeats `attempt` while the coordinator is down.
  absl::Status Retry(
      absl::FunctionRef<absl::Status(Stub&, grpc::ClientContext&)> attempt);

  template <typename Request, typename Response>
  absl::StatusOr<Response> Call(
      grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                   Response*),
      const Request& request);

  // Hands on each message of a streaming call. After an outage the call is made
  // again with `request` as it then stands, and so it is after each `period`.
  template <typename Request, typename Message, typename Consume>
  absl::Status Stream(std::unique_ptr<grpc::ClientReader<Message>> (
                          Stub::*method)(grpc::ClientContext*, const Request&),
                      const Request& request, Consume consume,
                      absl::Duration period = absl::InfiniteDuration());

  const ClientOptions options_;
  const Connection connection_;
  absl::Mutex mutex_;
  std::shared_ptr<Stub> stub_ ABSL_GUARDED_BY(mutex_);
  std::atomic<bool> ever_answered_ = false;
};

}  // namespace docdyn

#endif  // DOCDYN_CLIENT_CLIENT_H_
