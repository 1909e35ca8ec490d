#include <cstdint>
#include <memory>
#include <optional>
#include <thread>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "coordinator/services.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "docdyn/worker/v1/worker_service.grpc.pb.h"
#include "engine/block_cache.h"
#include "engine/log.h"
#include "rpc/status.h"

namespace docdyn {
namespace {

using WorkStream = grpc::ServerReaderWriter<wire::Task, wire::WorkRequest>;

absl::StatusOr<wire::WorkRequest::Hello> ReadHello(WorkStream& stream) {
  constexpr int kMostSlots = 4096;
  wire::WorkRequest request;
  if (!stream.Read(&request)) return absl::CancelledError("the worker left");
  const wire::WorkRequest::Hello& hello = request.hello();
  if (hello.slots() < 1 || hello.slots() > kMostSlots) {
    return absl::InvalidArgumentError("the stream must begin with a Hello");
  }
  if (hello.algorithm_version() != AlgorithmVersion()) {
    return absl::FailedPreconditionError(absl::StrCat(
        "the worker has version ", Quoted(hello.algorithm_version()),
        " and the coordinator ", Quoted(AlgorithmVersion()),
        "; their results could differ"));
  }
  return hello;
}

void SendTasks(Dispatcher::Worker& worker, uint64_t cache_bytes,
               WorkStream& stream) {
  BlockCache cache(cache_bytes);
  while (std::optional<Assignment> assignment = worker.Next()) {
    if (!stream.Write(cache.Pack(*assignment))) return;
  }
}

// OK if the worker drained.
absl::Status ReceiveResults(Dispatcher::Worker& worker, WorkStream& stream) {
  for (wire::WorkRequest request; stream.Read(&request);) {
    if (request.has_drain()) return absl::OkStatus();
    const wire::TaskResult& result = request.result();
    if (result.checksum() != ResultChecksum(result)) {
      return absl::DataLossError("a result does not fit its checksum");
    }
    RETURN_IF_ERROR(worker.Accept(result));
  }
  return absl::UnavailableError("its worker died or was cut off");
}

class WorkerService final : public wire::WorkerService::Service {
 public:
  WorkerService(Gate& gate, Dispatcher& dispatcher)
      : gate_(gate), dispatcher_(dispatcher) {}

  grpc::Status Work(grpc::ServerContext* context, WorkStream* stream) override {
    if (const absl::Status status = gate_.Admit(*context); !status.ok()) {
      return ToGrpc(status);
    }
    const auto hello = ReadHello(*stream);
    if (!hello.ok()) {
      Log(Level::kWarning, "worker_refused",
          {{"peer", context->peer()}, {"reason", hello.status().message()}});
      return ToGrpc(hello.status());
    }
    Log(Level::kInfo, "worker_joined",
        {{"worker", hello->name()}, {"slots", hello->slots()}});
    context->AddInitialMetadata(kWelcomeKey, "1");
    stream->SendInitialMetadata();

    Dispatcher::Worker worker(dispatcher_, hello->slots(),
                              hello->memory_bytes());
    const std::jthread sender(
        [&] { SendTasks(worker, hello->cache_bytes(), *stream); });
    const absl::Status status = ReceiveResults(worker, *stream);
    worker.Leave(status);
    if (status.ok()) {
      Log(Level::kInfo, "worker_drained", {{"worker", hello->name()}});
    } else {
      Log(Level::kWarning, "worker_lost",
          {{"worker", hello->name()}, {"reason", status.message()}});
    }
    return ToGrpc(status);
  }

 private:
  Gate& gate_;
  Dispatcher& dispatcher_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeWorkerService(Gate& gate,
                                                 Dispatcher& dispatcher) {
  return std::make_unique<WorkerService>(gate, dispatcher);
}

}  // namespace docdyn
