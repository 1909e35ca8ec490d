#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <system_error>
#include <type_traits>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "coordinator/services.h"
#include "core/base/status_macros.h"
#include "core/output/results_file.h"
#include "docdyn/v1/job_service.grpc.pb.h"
#include "rpc/job_state.h"
#include "rpc/paging.h"
#include "rpc/result_calls.h"
#include "rpc/status.h"

namespace docdyn {
namespace {

using google::protobuf::Empty;
using grpc::ServerContext;
template <typename Request, typename Response>
using Unary = grpc::ServerUnaryStreamer<Request, Response>;
template <typename Request, typename Response>
using Split = grpc::ServerSplitStreamer<Request, Response>;

constexpr absl::Duration kWatchInterval = absl::Milliseconds(250);

absl::Status CallerLeft() {
  return absl::CancelledError("the caller has left");
}

absl::Status Watch(const ServerContext& context, const Job& job,
                   Sink<v1::Job> send) {
  std::string last_sent;
  for (absl::Duration wait; !context.IsCancelled(); wait = kWatchInterval) {
    ASSIGN_OR_RETURN(const v1::Job snapshot, job.AwaitEnd(wait));
    if (std::string now = snapshot.SerializeAsString(); now != last_sent) {
      RETURN_IF_ERROR(send(snapshot));
      last_sent = std::move(now);
    }
    if (IsFinal(snapshot.state())) return absl::OkStatus();
  }
  return CallerLeft();
}

// A usual message is held by the network, by gRPC and as it is parsed or built.
constexpr uint64_t kMessageMemory = 3 * kResponseBytes;

uint64_t SizeOfFile(const Path& path) {
  std::error_code missing;
  const uint64_t bytes = std::filesystem::file_size(path, missing);
  return missing ? 0 : bytes;
}

// The memory that a call takes to send a job's files, with their list.
uint64_t MemoryToSend(const Job& job) {
  return kMessageMemory + 6 * SizeOfFile(job.folder().result_list());
}

// The same to read results.h5: the caches, the names of the clusters, and the
// rows of the largest that there can be.
uint64_t MemoryToRead(const Job& job) {
  const v1::Job counts = job.Snapshot();
  const uint64_t clusters = counts.cluster_count();
  const uint64_t largest =
      std::min<uint64_t>(counts.document_count() - clusters + 1, 100'000);
  return MemoryToSend(job) +
         std::min(4 * SizeOfFile(job.folder().results() / kResultsFileName),
                  40'000'000 + 200 * clusters + 1000 * largest);
}

// The "streamed" handlers read their own requests, so that a caller with no
// token gets nothing parsed.
class JobService final : public v1::JobService::StreamedService {
 public:
  JobService(Gate& gate, JobManager& jobs, Engine& engine)
      : gate_(gate), jobs_(jobs), engine_(engine) {}

  grpc::Status StreamedCreateJob(
      ServerContext* context,
      Unary<v1::CreateJobRequest, v1::Job>* call) override {
    return Serve(context, call, [this](auto& request) {
      return jobs_.Create(std::move(request));
    });
  }

  grpc::Status StreamedAppendDocuments(
      ServerContext* context,
      Unary<v1::AppendDocumentsRequest, v1::Job>* call) override {
    return ServeJob(context, call, [](auto& request, Job& job) {
      return job.Append(request.first_index(),
                        std::move(*request.mutable_documents()));
    });
  }

  grpc::Status StreamedStartJob(
      ServerContext* context,
      Unary<v1::StartJobRequest, v1::Job>* call) override {
    return Serve(context, call,
                 [this](const auto& request) { return jobs_.Start(request); });
  }

  grpc::Status StreamedGetJob(
      ServerContext* context,
      Unary<v1::GetJobRequest, v1::Job>* call) override {
    return ServeJob(context, call, [](auto& /*request*/, Job& job) {
      return job.CheckExists();
    });
  }

  grpc::Status StreamedListJobs(
      ServerContext* context,
      Unary<v1::ListJobsRequest, v1::ListJobsResponse>* call) override {
    return Serve(context, call,
                 [this](const auto& request) { return jobs_.List(request); });
  }

  grpc::Status StreamedWatchJob(
      ServerContext* context,
      Split<v1::WatchJobRequest, v1::Job>* call) override {
    return ServeStream(
        context, call,
        [&](const auto& request, Sink<v1::Job> send) -> absl::Status {
          ASSIGN_OR_RETURN(const auto job, jobs_.Find(request.name()));
          return Watch(*context, *job, send);
        });
  }

  grpc::Status StreamedCancelJob(
      ServerContext* context,
      Unary<v1::CancelJobRequest, v1::Job>* call) override {
    return ServeJob(context, call,
                    [](auto& /*request*/, Job& job) { return job.Cancel(); });
  }

  grpc::Status StreamedDeleteJob(
      ServerContext* context,
      Unary<v1::DeleteJobRequest, Empty>* call) override {
    return Serve(context, call,
                 [this](const auto& request) -> absl::StatusOr<Empty> {
                   RETURN_IF_ERROR(jobs_.Delete(request.name()));
                   return Empty();
                 });
  }

  grpc::Status StreamedListClusters(
      ServerContext* context,
      Unary<v1::ListClustersRequest, v1::ListClustersResponse>* call) override {
    return ServeResults(context, call);
  }

  grpc::Status StreamedReadTable(
      ServerContext* context,
      Split<v1::ReadTableRequest, v1::TableSlice>* call) override {
    return ServeResults(context, call);
  }

  grpc::Status StreamedReadDocuments(
      ServerContext* context,
      Split<v1::ReadDocumentsRequest, v1::ReadDocumentsResponse>* call)
      override {
    return ServeResults(context, call);
  }

  grpc::Status StreamedReadTree(
      ServerContext* context,
      Split<v1::ReadTreeRequest, v1::Tree>* call) override {
    return ServeResults(context, call);
  }

  grpc::Status StreamedReadMatrix(
      ServerContext* context,
      Split<v1::ReadMatrixRequest, v1::MatrixSlice>* call) override {
    return ServeResults(context, call);
  }

  grpc::Status StreamedReadFiles(
      ServerContext* context,
      Split<v1::ReadFilesRequest, v1::FileChunk>* call) override {
    return ServeResults(context, call);
  }

 private:
  // Calls take turns while memory is short.
  absl::StatusOr<MemoryBudget::Reservation> AwaitMemory(
      const ServerContext& context, uint64_t bytes) {
    constexpr int kAttempts = 200;
    for (int attempt = 0; attempt < kAttempts; ++attempt) {
      if (context.IsCancelled()) return CallerLeft();
      auto memory = engine_.Reserve(bytes, bytes < Engine::kSmallJobBytes / 2,
                                    absl::Milliseconds(50));
      if (memory != nullptr) return memory;
    }
    return absl::UnavailableError(
        "the coordinator has no memory to spare for this call; try again, or "
        "raise its --memory");
  }

  // Every call comes through here.
  template <template <typename, typename> class Call, typename Request,
            typename Response, typename Answer>
  grpc::Status ServeStream(const ServerContext* context,
                           Call<Request, Response>* call, Answer answer) {
    if (const absl::Status status = gate_.Admit(*context); !status.ok()) {
      return ToGrpc(status);
    }
    absl::StatusOr<MemoryBudget::Reservation> memory;
    if constexpr (requires(Request request) { request.documents(); }) {
      memory = AwaitMemory(*context, kMessageMemory);
      if (!memory.ok()) return ToGrpc(memory.status());
    }
    Request request;
    if (!call->Read(&request)) {
      return ToGrpc(absl::InvalidArgumentError(
          "the request is malformed, or has a string that is not UTF-8"));
    }
    return ToGrpc(answer(request, [call](const Response& response) {
      return call->Write(response) ? absl::OkStatus() : CallerLeft();
    }));
  }

  // Sends what `answer` returns.
  template <typename Call, typename Answer>
  grpc::Status Serve(const ServerContext* context, Call* call, Answer answer) {
    return ServeStream(context, call, [&](auto& request, auto send) {
      const auto response = answer(request);
      return response.ok() ? send(*response) : response.status();
    });
  }

  // Sends the job that the request names, as `change` leaves it.
  template <typename Call, typename Change>
  grpc::Status ServeJob(const ServerContext* context, Call* call,
                        Change change) {
    return Serve(context, call, [&](auto& request) -> absl::StatusOr<v1::Job> {
      ASSIGN_OR_RETURN(const auto job, jobs_.Find(request.name()));
      RETURN_IF_ERROR(change(request, *job));
      return job->Snapshot();
    });
  }

  template <typename Call>
  grpc::Status ServeResults(const ServerContext* context, Call* call) {
    return ServeStream(
        context, call, [&](const auto& request, auto send) -> absl::Status {
          ASSIGN_OR_RETURN(const auto job, jobs_.Find(request.job()));
          if (job->state() != v1::Job::STATE_SUCCEEDED) {
            return absl::FailedPreconditionError(
                absl::StrCat(request.job(), " has no results: it is ",
                             StateName(job->state())));
          }
          absl::Status status = Read(*context, *job, request, send);
          if (!status.ok()) RETURN_IF_ERROR(job->CheckExists());
          return status;
        });
  }

  template <typename Request, typename Send>
  absl::Status Read(const ServerContext& context, Job& job,
                    const Request& request, Send send) {
    constexpr bool kFiles = std::is_same_v<Request, v1::ReadFilesRequest>;
    ASSIGN_OR_RETURN(
        const auto memory,
        AwaitMemory(context, kFiles ? MemoryToSend(job) : MemoryToRead(job)));
    if constexpr (kFiles) {
      return job.results().ReadFiles(request, send);
    } else {
      RETURN_IF_ERROR(job.results().CheckResultsFile([&](const auto& /*part*/) {
        return context.IsCancelled() ? CallerLeft() : absl::OkStatus();
      }));
      return ReadResults(job.folder().results(), request, send);
    }
  }

  Gate& gate_;
  JobManager& jobs_;
  Engine& engine_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeJobService(Gate& gate, JobManager& jobs,
                                              Engine& engine) {
  return std::make_unique<JobService>(gate, jobs, engine);
}

}  // namespace docdyn
