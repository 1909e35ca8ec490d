#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "coordinator/job_results.h"
#include "coordinator/services.h"
#include "core/base/status_macros.h"
#include "docdyn/v1/job_service.grpc.pb.h"
#include "rpc/job_state.h"
#include "rpc/status.h"

namespace docdyn {
namespace {

using grpc::ServerContext;
using grpc::ServerWriter;

constexpr absl::Duration kWatchInterval = absl::Milliseconds(250);

// gRPC drops a request once its handler returns, so its texts need no copy.
template <typename Request>
Request TakeRequest(const Request* request) {
  return std::move(*const_cast<Request*>(request));
}

template <typename Message>
absl::Status SendTo(ServerWriter<Message>* stream, const Message& message) {
  return stream->Write(message) ? absl::OkStatus()
                                : absl::CancelledError("the caller has left");
}

template <typename Message>
absl::Status SendTo(Message* response, absl::StatusOr<Message> message) {
  ASSIGN_OR_RETURN(*response, std::move(message));
  return absl::OkStatus();
}

class JobService final : public v1::JobService::Service {
 public:
  JobService(Gate& gate, JobManager& jobs) : gate_(gate), jobs_(jobs) {}

  grpc::Status CreateJob(ServerContext* context,
                         const v1::CreateJobRequest* request,
                         v1::Job* response) override {
    return Serve(context, [&] {
      return SendTo(response, jobs_.Create(TakeRequest(request)));
    });
  }

  grpc::Status AppendDocuments(ServerContext* context,
                               const v1::AppendDocumentsRequest* request,
                               v1::Job* response) override {
    v1::AppendDocumentsRequest taken = TakeRequest(request);
    return ServeJob(context, taken.name(), [&](Job& job) {
      absl::Status status = job.Append(taken.first_index(),
                                       std::move(*taken.mutable_documents()));
      *response = job.Snapshot();
      return status;
    });
  }

  grpc::Status StartJob(ServerContext* context,
                        const v1::StartJobRequest* request,
                        v1::Job* response) override {
    return Serve(context,
                 [&] { return SendTo(response, jobs_.Start(*request)); });
  }

  grpc::Status GetJob(ServerContext* context, const v1::GetJobRequest* request,
                      v1::Job* response) override {
    return ServeJob(context, request->name(), [&](const Job& job) {
      *response = job.Snapshot();
      return absl::OkStatus();
    });
  }

  grpc::Status ListJobs(ServerContext* context,
                        const v1::ListJobsRequest* request,
                        v1::ListJobsResponse* response) override {
    return Serve(context,
                 [&] { return SendTo(response, jobs_.List(*request)); });
  }

  grpc::Status WatchJob(ServerContext* context,
                        const v1::WatchJobRequest* request,
                        ServerWriter<v1::Job>* stream) override {
    return ServeJob(context, request->name(), [&](const Job& job) {
      return Watch(*context, job, stream);
    });
  }

  grpc::Status CancelJob(ServerContext* context,
                         const v1::CancelJobRequest* request,
                         v1::Job* response) override {
    return ServeJob(context, request->name(), [&](Job& job) {
      absl::Status status = job.Cancel();
      *response = job.Snapshot();
      return status;
    });
  }

  grpc::Status DeleteJob(ServerContext* context,
                         const v1::DeleteJobRequest* request,
                         google::protobuf::Empty* /*response*/) override {
    return Serve(context, [&] { return jobs_.Delete(request->name()); });
  }

  grpc::Status ListClusters(ServerContext* context,
                            const v1::ListClustersRequest* request,
                            v1::ListClustersResponse* response) override {
    return ServeResults<v1::ListClustersResponse>(context, *request, response);
  }

  grpc::Status ReadDocuments(
      ServerContext* context, const v1::ReadDocumentsRequest* request,
      ServerWriter<v1::ReadDocumentsResponse>* stream) override {
    return ServeResults<v1::ReadDocumentsResponse>(context, *request, stream);
  }

  grpc::Status ReadTree(ServerContext* context,
                        const v1::ReadTreeRequest* request,
                        ServerWriter<v1::Tree>* stream) override {
    return ServeResults<v1::Tree>(context, *request, stream);
  }

  grpc::Status ReadMatrix(ServerContext* context,
                          const v1::ReadMatrixRequest* request,
                          ServerWriter<v1::MatrixSlice>* stream) override {
    return ServeResults<v1::MatrixSlice>(context, *request, stream);
  }

  grpc::Status ReadFiles(ServerContext* context,
                         const v1::ReadFilesRequest* request,
                         ServerWriter<v1::FileChunk>* stream) override {
    return ServeResults<v1::FileChunk>(context, *request, stream);
  }

 private:
  static absl::Status Watch(const ServerContext& context, const Job& job,
                            ServerWriter<v1::Job>* stream) {
    std::string last_sent;
    for (absl::Duration wait; !context.IsCancelled(); wait = kWatchInterval) {
      ASSIGN_OR_RETURN(const v1::Job snapshot, job.AwaitEnd(wait));
      if (std::string now = snapshot.SerializeAsString(); now != last_sent) {
        RETURN_IF_ERROR(SendTo(stream, snapshot));
        last_sent = std::move(now);
      }
      if (IsFinal(snapshot.state())) return absl::OkStatus();
    }
    return absl::CancelledError("the caller has left");
  }

  // Every call comes through here.
  grpc::Status Serve(const ServerContext* context,
                     absl::FunctionRef<absl::Status()> call) {
    const absl::Status admission = gate_.Admit(*context);
    return ToGrpc(admission.ok() ? call() : admission);
  }

  grpc::Status ServeJob(const ServerContext* context, const std::string& name,
                        absl::FunctionRef<absl::Status(Job&)> call) {
    return Serve(context, [&]() -> absl::Status {
      ASSIGN_OR_RETURN(const std::shared_ptr<Job> job, jobs_.Find(name));
      return call(*job);
    });
  }

  template <typename Message, typename Request, typename Target>
  grpc::Status ServeResults(const ServerContext* context,
                            const Request& request, Target* target) {
    return ServeJob(context, request.job(), [&](const Job& job) {
      if (job.state() != v1::Job::STATE_SUCCEEDED) {
        return absl::FailedPreconditionError(absl::StrCat(
            request.job(), " has no results: it is ", StateName(job.state())));
      }
      return ReadResults(job.folder().results(), request,
                         [target](const Message& message) {
                           return SendTo<Message>(target, message);
                         });
    });
  }

  Gate& gate_;
  JobManager& jobs_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeJobService(Gate& gate, JobManager& jobs) {
  return std::make_unique<JobService>(gate, jobs);
}

}  // namespace docdyn
