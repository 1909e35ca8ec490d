#include "worker/worker.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <thread>
#include <utility>

#include "absl/status/status.h"
#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "core/base/status_macros.h"
#include "docdyn/worker/v1/worker_service.grpc.pb.h"
#include "engine/block_cache.h"
#include "engine/log.h"
#include "engine/queue.h"
#include "engine/task_pool.h"
#include "rpc/status.h"

namespace docdyn {
namespace {

// How long a coordinator may take to acknowledge a drain.
constexpr absl::Duration kDrainPatience = absl::Seconds(1);

// Threads wait while so many messages of results are unsent.
constexpr size_t kOutboxMessages = 8;
// The program itself, and those messages.
constexpr uint64_t kWorkerProgramBytes = 40'000'000;

// One stream to the coordinator. Receiving, computing and sending each have
// their own threads, so no core waits for the network.
class Session {
 public:
  explicit Session(const WorkerOptions& options)
      : options_(options),
        cache_bytes_(std::min(options.cache_bytes, options.memory_bytes / 4)),
        outbox_(kOutboxMessages),
        pool_(options.threads, std::bind_front(&Session::Answer, this)) {}

  // Returns why the stream ended.
  absl::Status Run(const Connection& connection, const std::stop_token& stop);

  // Whether the coordinator took this worker on.
  bool joined() const { return joined_; }

 private:
  wire::WorkRequest Hello() const;
  absl::Status Receive();

  void Answer(wire::TaskResult result);
  void Send();
  void Drain();

  const WorkerOptions& options_;
  const uint64_t cache_bytes_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientReaderWriter<wire::WorkRequest, wire::Task>>
      stream_;

  Queue<wire::WorkRequest> outbox_;

  absl::Notification ended_;
  bool joined_ = false;
  TaskPool pool_;  // Last, so that its threads end first.
};

absl::Status Session::Run(const Connection& connection,
                          const std::stop_token& stop) {
  RETURN_IF_ERROR(connection.Authorize(context_));
  outbox_.Push(Hello());
  const std::stop_callback drain_on_stop(stop, [this] { Drain(); });
  stream_ = wire::WorkerService::NewStub(connection.Dial())->Work(&context_);
  absl::Status received;
  {
    const std::jthread sender(&Session::Send, this);
    received = Receive();
    if (!received.ok()) context_.TryCancel();
    pool_.Stop();
    ended_.Notify();

    outbox_.Close();
  }
  received.Update(FromGrpc(stream_->Finish()));
  return received;
}

wire::WorkRequest Session::Hello() const {
  wire::WorkRequest request;
  wire::WorkRequest::Hello& hello = *request.mutable_hello();
  hello.set_algorithm_version(AlgorithmVersion());
  hello.set_slots(options_.threads);
  hello.set_name(options_.name);
  hello.set_cache_bytes(cache_bytes_);
  const uint64_t left = options_.memory_bytes - cache_bytes_;
  hello.set_memory_bytes(left - std::min(left, kWorkerProgramBytes));
  return request;
}

absl::Status Session::Receive() {
  stream_->WaitForInitialMetadata();
  joined_ = context_.GetServerInitialMetadata().contains(kWelcomeKey);
  if (joined_) Log(Level::kInfo, "joined", {{"threads", options_.threads}});
  BlockCache cache(cache_bytes_);
  for (wire::Task task; stream_->Read(&task);) {
    ASSIGN_OR_RETURN(Assignment assignment, cache.Unpack(std::move(task)));
    pool_.Add(std::move(assignment));
    task = {};
  }
  return absl::OkStatus();
}

void Session::Answer(wire::TaskResult result) {
  wire::WorkRequest request;
  result.set_checksum(ResultChecksum(result));
  *request.mutable_result() = std::move(result);
  outbox_.Push(std::move(request));
}

void Session::Send() {
  while (const std::optional<wire::WorkRequest> request = outbox_.Pop()) {
    if (!stream_->Write(*request)) break;
  }
  outbox_.Close();
}

void Session::Drain() {
  pool_.Stop();
  wire::WorkRequest request;
  request.mutable_drain();
  outbox_.Replace(std::move(request));
  if (!ended_.WaitForNotificationWithTimeout(kDrainPatience)) {
    context_.TryCancel();
  }
}

// Whether trying again would get the same answer.
bool IsRefusal(const absl::Status& status) {
  return absl::IsUnauthenticated(status) || absl::IsPermissionDenied(status) ||
         absl::IsFailedPrecondition(status) ||
         absl::IsInvalidArgument(status) || absl::IsUnimplemented(status);
}

}  // namespace

absl::Status RunWorker(const Connection& connection,
                       const WorkerOptions& options,
                       const std::stop_token& stop) {
  std::optional<absl::Time> down_since;
  while (true) {
    Session session(options);
    absl::Status status = session.Run(connection, stop);
    if (stop.stop_requested()) return absl::OkStatus();
    if (IsRefusal(status)) return status;
    if (session.joined() || !down_since) {
      Log(Level::kWarning, "waiting_for_coordinator",
          {{"reason", status.message()}});
      down_since = absl::Now();
    }
    absl::SleepFor(RedialDelay(absl::Now() - *down_since));
  }
}

}  // namespace docdyn
