// How many worker cores one coordinator can feed with the tiles of a corpus.
//
//   build/bin/feed CORPUS EMPTY_FOLDER
//
// A real coordinator serves 64 simulated workers of 16 cores over loopback.
// They answer at once, with an earlier tile's result that has the same shape,
// so the coordinator sets the pace. They also share its machine, so the figure
// is a lower bound.

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <atomic>
#include <cstdint>
#include <iostream>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "client/client.h"
#include "coordinator/server.h"
#include "core/base/message.h"
#include "core/base/resources.h"
#include "core/base/status_macros.h"
#include "docdyn/worker/v1/worker_service.grpc.pb.h"
#include "engine/block_cache.h"
#include "engine/task.h"
#include "rpc/program.h"
#include "worker/worker.h"

namespace docdyn {
namespace {

constexpr int kWorkers = 64;
constexpr int kSlots = 16;
constexpr int kRuns = 5;
// One tile in this many is really computed, to learn what they take.
constexpr int kSampling = 37;

// Filled by one worker, and then only read.
struct Rehearsal {
  absl::flat_hash_map<std::string, std::string> result_by_layout;
  double core_seconds = 0;
};

// Answers tasks until the coordinator stops.
void Simulate(const ConnectionOptions& reach, int slots,
              absl::FunctionRef<const std::string&(wire::Task)> answer) {
  const Connection connection = Connection::Open(reach, Role::kWorker).value();
  grpc::ClientContext context;
  const auto stream =
      wire::WorkerService::NewStub(connection.Dial())->Work(&context);
  wire::WorkRequest request;
  request.mutable_hello()->set_algorithm_version(AlgorithmVersion());
  request.mutable_hello()->set_slots(slots);
  request.mutable_hello()->set_memory_bytes(UINT64_MAX);
  request.mutable_hello()->set_cache_bytes(WorkerOptions().cache_bytes);
  stream->Write(request);
  for (wire::Task task; stream->Read(&task);) {
    if (task.withdrawn()) continue;
    wire::TaskResult& result = *request.mutable_result();
    result.set_task_id(task.id());
    result.clear_parts();
    wire::TaskResult::Part& part = *result.add_parts();
    part.set_count(1);
    part.set_content(answer(std::move(task)));
    result.set_checksum(ResultChecksum(result));
    stream->Write(request);
  }
}

void Rehearse(const ConnectionOptions& reach, Rehearsal& rehearsal) {
  BlockCache cache(WorkerOptions().cache_bytes);

  int tiles = 0;
  Simulate(reach, 1, [&](wire::Task task) -> const std::string& {
    std::string& result = rehearsal.result_by_layout[task.request()];
    const Assignment assignment = cache.Unpack(std::move(task)).value();
    const bool sampled = ++tiles % kSampling == 0;
    if (!sampled && !result.empty()) return result;
    const absl::Time start = absl::Now();
    RunTask(assignment, {}, [&](const wire::TaskResult& sent) {
      result = sent.parts(0).content();
    });
    if (sampled) {
      rehearsal.core_seconds +=
          kSampling * absl::ToDoubleSeconds(absl::Now() - start);
    }
    return result;
  });
}

// Returns the seconds from a job's first tile being queued to its last result.
absl::StatusOr<double> TimeTiles(
    const std::string& corpus, const Path& folder, int worker_count,
    absl::FunctionRef<void(const ConnectionOptions&)> work) {
  std::vector<std::jthread> workers;  // They end when the server does.
  ASSIGN_OR_RETURN(const auto server, Server::Start({.listen = "127.0.0.1:0",
                                                     .data_directory = folder,
                                                     .threads = UsableThreads(),
                                                     .memory_bytes = UINT64_MAX,
                                                     .insecure = true}));
  const ConnectionOptions reach = {.address = server->address().ToString(),
                                   .insecure = true};
  workers.reserve(worker_count);
  for (int worker = 0; worker < worker_count; ++worker) {
    workers.emplace_back(work, reach);
  }
  ASSIGN_OR_RETURN(const auto client, Client::Connect({.connection = reach}));
  const Study study = {.documents = [&](DocumentFn consume) {
    return ReadDocuments({corpus}, {}, consume);
  }};
  ASSIGN_OR_RETURN(const v1::Job job, client->Submit(study, ""));
  const auto time_when = [&](bool busy) {
    while ((server->dispatcher().counts().leased_tasks > 0 ||
            server->dispatcher().counts().pending_tasks > 0) != busy) {
      absl::SleepFor(absl::Milliseconds(1));
    }
    return absl::Now();
  };
  const absl::Time start = time_when(/*busy=*/true);
  const double seconds = absl::ToDoubleSeconds(time_when(false) - start);
  const Dispatcher::Counts counts = server->dispatcher().counts();
  RETURN_IF_ERROR(client->Delete(job.name()));
  if (counts.lost_workers > 0)
    return absl::InternalError("a result was refused");
  std::cout << absl::StrFormat("%d workers: %d tiles in %.2f s\n", worker_count,
                               counts.completed_tasks, seconds);
  return seconds;
}

absl::Status Measure(const std::string& corpus, const Path& folder) {
  Rehearsal rehearsal;
  RETURN_IF_ERROR(TimeTiles(corpus, folder, 1, [&](const auto& reach) {
                    Rehearse(reach, rehearsal);
                  }).status());
  std::atomic<uint64_t> task_bytes = 0;
  std::atomic<uint64_t> result_bytes = 0;
  const auto replay = [&](const ConnectionOptions& reach) {
    Simulate(reach, kSlots, [&](const wire::Task& task) -> const std::string& {
      const std::string& result = rehearsal.result_by_layout.at(task.request());
      task_bytes += task.ByteSizeLong();
      result_bytes += result.size();
      return result;
    });
  };
  double best = INFINITY;
  for (int run = 0; run < kRuns; ++run) {
    ASSIGN_OR_RETURN(const double seconds,
                     TimeTiles(corpus, folder, kWorkers, replay));
    best = std::min(best, seconds);
  }
  std::cout << absl::StrFormat(
      "A run sends %s of tasks and %s of results.\n"
      "The tiles take %.0f s of one core, so it can feed %.0f cores.\n",
      FormatBytes(1.0 * task_bytes / kRuns),
      FormatBytes(1.0 * result_bytes / kRuns), rehearsal.core_seconds,
      rehearsal.core_seconds / best);
  return absl::OkStatus();
}

}  // namespace
}  // namespace docdyn

int main(int argc, char** argv) {
  CLI::App app("Measures how many cores a coordinator can feed.", "feed");
  std::string corpus;
  docdyn::Path folder;
  app.add_option("CORPUS", corpus, "One large cluster")->required();
  app.add_option("FOLDER", folder, "For the coordinator's data")->required();
  if (const auto exit_status = docdyn::StartProgram(app, argc, argv)) {
    return *exit_status;
  }
  return docdyn::LogExit(docdyn::Measure(corpus, folder));
}
