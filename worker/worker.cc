#include "worker/worker.h"

#include <memory>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"
#include "core/base/status_macros.h"
#include "docdyn/worker/v1/worker_service.grpc.pb.h"
#include "rpc/block_cache.h"
#include "rpc/log.h"
#include "rpc/status.h"
#include "worker/queue.h"
#include "worker/task_runner.h"

namespace docdyn {
namespace {

// How long a coordinator may take to acknowledge a drain.
constexpr absl::Duration kDrainPatience = absl::Seconds(3);

// One stream to the coordinator. Receiving, computing and sending each have
// their own threads, so no core waits for the network.
class Shift {
 public:
  explicit Shift(const WorkerOptions& options) : options_(options) {}

  // Returns why the stream ended.
  absl::Status Run(const Connection& connection, const std::stop_token& stop);

  // Whether the coordinator took this worker on.
  bool joined() const { return joined_; }

 private:
  wire::WorkRequest Hello() const;
  absl::Status Receive();
  void Compute();
  void Send();
  void Drain();

  const WorkerOptions& options_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientReaderWriter<wire::WorkRequest, wire::Task>>
      stream_;
  Queue<Assignment> inbox_;
  Queue<wire::WorkRequest> outbox_;
  std::stop_source leaving_;
  absl::Notification ended_;
  bool joined_ = false;
};

absl::Status Shift::Run(const Connection& connection,
                        const std::stop_token& stop) {
  RETURN_IF_ERROR(connection.Authorize(context_));
  outbox_.Push(Hello());
  const std::stop_callback drain_on_stop(stop, [this] { Drain(); });
  stream_ = wire::WorkerService::NewStub(connection.Dial())->Work(&context_);
  absl::Status received;
  {
    std::vector<std::jthread> threads;
    threads.emplace_back(&Shift::Send, this);
    for (int slot = 0; slot < options_.threads; ++slot) {
      threads.emplace_back(&Shift::Compute, this);
    }
    received = Receive();
    if (!received.ok()) context_.TryCancel();
    leaving_.request_stop();
    ended_.Notify();
    inbox_.Close();
    outbox_.Close();
  }
  received.Update(FromGrpc(stream_->Finish()));
  return received;
}

wire::WorkRequest Shift::Hello() const {
  wire::WorkRequest request;
  wire::WorkRequest::Hello& hello = *request.mutable_hello();
  hello.set_algorithm_version(AlgorithmVersion());
  hello.set_slots(options_.threads);
  hello.set_name(options_.name);
  hello.set_cache_bytes(options_.cache_bytes);
  return request;
}

absl::Status Shift::Receive() {
  stream_->WaitForInitialMetadata();
  joined_ = context_.GetServerInitialMetadata().contains(kWelcomeKey);
  if (joined_) Log(Level::kInfo, "joined", {{"threads", options_.threads}});
  BlockCache cache(options_.cache_bytes);
  for (wire::Task task; stream_->Read(&task);) {
    ASSIGN_OR_RETURN(Assignment assignment, cache.Unpack(std::move(task)));
    inbox_.Push(std::move(assignment));
    task = {};
  }
  return absl::OkStatus();
}

void Shift::Compute() {
  TaskRunner runner;
  while (std::optional<Assignment> assignment = inbox_.Pop()) {
    if (leaving_.stop_requested()) return;
    wire::WorkRequest request;
    wire::TaskResult& result = *request.mutable_result();
    result = runner.Run(*std::move(assignment), leaving_.get_token());
    if (leaving_.stop_requested()) return;
    result.set_checksum(ResultChecksum(result));
    outbox_.Push(std::move(request));
  }
}

void Shift::Send() {
  while (const std::optional<wire::WorkRequest> request = outbox_.Pop()) {
    if (!stream_->Write(*request) || request->has_drain()) return;
  }
}

void Shift::Drain() {
  leaving_.request_stop();
  wire::WorkRequest request;
  request.mutable_drain();
  outbox_.Push(std::move(request));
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
    Shift shift(options);
    absl::Status status = shift.Run(connection, stop);
    if (stop.stop_requested()) return absl::OkStatus();
    if (IsRefusal(status)) return status;
    if (shift.joined() || !down_since) {
      Log(Level::kWarning, "waiting_for_coordinator",
          {{"reason", status.message()}});
      down_since = absl::Now();
    }
    absl::SleepFor(RedialDelay(absl::Now() - *down_since));
  }
}

}  // namespace docdyn
