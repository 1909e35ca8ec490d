#include <cstdint>
#include <cstdlib>
#include <functional>
#include <stop_token>
#include <string>
#include <thread>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "docdyn/worker/v1/worker_service.grpc.pb.h"
#include "engine/task.h"
#include "grpcpp/create_channel.h"
#include "rpc/status.h"
#include "tests/coordinator/test_cluster.h"
#include "worker/worker.h"

namespace docdyn {
namespace {

class SecurityTest : public TestCluster {
 protected:
  // Joins as a worker, answers one task with what `tamper` makes of the right
  // result, and returns how the coordinator ends the stream.
  absl::Status Impersonate(
      Role role, const std::string& version,
      const std::function<void(wire::TaskResult&)>& tamper) {
    const auto stub = wire::WorkerService::NewStub(grpc::CreateChannel(
        options_.listen, grpc::InsecureChannelCredentials()));
    const auto context = As(role);
    const auto stream = stub->Work(context.get());
    wire::WorkRequest request;
    request.mutable_hello()->set_algorithm_version(version);
    request.mutable_hello()->set_slots(1);
    request.mutable_hello()->set_memory_bytes(UINT64_MAX);
    stream->Write(request);
    if (wire::Task task; stream->Read(&task)) {
      wire::TaskResult& result = *request.mutable_result();
      RunTask({.task = task}, {},
              [&](wire::TaskResult sent) { result = std::move(sent); });
      result.set_checksum(ResultChecksum(result));
      tamper(result);
      stream->Write(request);
    }
    return FromGrpc(stream->Finish());
  }

  void GiveTokens() {
    options_.client_token_file = home_.Write("client", "the-clients-own-token");
    options_.worker_token_file = home_.Write("worker", "the-workers-own-token");
  }

  // Returns the certificate; its key lies beside it.
  Path MakeCertificate(const std::string& name) const {
    Path path = home_.path() / name;
    const std::string command = absl::StrCat(
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes "
        "-subj /CN=docdyn -addext subjectAltName=IP:127.0.0.1 -out ",
        path.string(), " -keyout ", path.string(), ".key 2>/dev/null");
    EXPECT_EQ(std::system(command.c_str()), 0);
    return path;
  }

  const Study study_ = StudyOf(Rewrites("all", 4, 20));
};

TEST_F(SecurityTest, EachTokenOpensOnlyItsOwnService) {
  StartServer();
  const auto list = [&](grpc::ClientContext* context) {
    v1::ListJobsResponse response;
    return FromGrpc(NewStub()->ListJobs(context, {}, &response));
  };
  grpc::ClientContext stranger;
  EXPECT_ERROR(list(&stranger), kUnauthenticated, "client token");
  EXPECT_ERROR(list(As(Role::kWorker).get()), kUnauthenticated, "client token");
  EXPECT_OK(list(As(Role::kClient).get()));
  EXPECT_ERROR(Impersonate(Role::kClient, AlgorithmVersion(), nullptr),
               kUnauthenticated, "worker token");
  EXPECT_EQ(server_->refused_calls(), 3);
}

TEST_F(SecurityTest, RejectsOtherVersionsAndCorruptResults) {
  StartServer();
  const std::string job = NewClient()->Submit(study_, "").value().name();
  EXPECT_ERROR(Impersonate(Role::kWorker, "0.0.0", nullptr),
               kFailedPrecondition, "version");
  const auto answer = [&](const auto& tamper) {
    return Impersonate(Role::kWorker, AlgorithmVersion(), tamper);
  };
  EXPECT_ERROR(answer([](auto& result) {
                 result.mutable_parts(0)->mutable_content()->back() ^= 1;
               }),
               kDataLoss, "checksum");
  EXPECT_ERROR(answer([](auto& result) {
                 result.set_task_id(result.task_id() + 1);
                 result.set_checksum(ResultChecksum(result));
               }),
               kDataLoss, "no task");
  StartWorker();
  EXPECT_EQ(NewClient()->Await(job).value().failed_cluster_count(), 0);
}

// Each refusal comes before anything is bound.
TEST_F(SecurityTest, BeyondLoopbackItNeedsTlsAndTwoTokens) {
  options_.listen = "0.0.0.0:0";
  EXPECT_ERROR(Server::Start(options_), kInvalidArgument, "--tls-cert");
  options_.tls_certificate = "unread";
  EXPECT_ERROR(Server::Start(options_), kInvalidArgument,
               "--client-token-file");
  GiveTokens();
  options_.worker_token_file = options_.client_token_file;
  EXPECT_ERROR(Server::Start(options_), kInvalidArgument, "must differ");
}

TEST_F(SecurityTest, RunsOverTlsForThoseWhoTrustIt) {
  GiveTokens();
  options_.tls_certificate = MakeCertificate("ours");
  options_.tls_key = home_.path() / "ours.key";
  StartServer();
  ConnectionOptions reach = {.address = options_.listen,
                             .token_file = options_.worker_token_file,
                             .tls_ca = options_.tls_certificate};
  const Connection worker = Connection::Open(reach, Role::kWorker).value();
  const std::jthread working([&](const std::stop_token& stop) {
    EXPECT_OK(RunWorker(worker, {}, stop));
  });
  reach.token_file = options_.client_token_file;
  const auto client = Client::Connect({.connection = reach}).value();
  EXPECT_OK(client->Await(client->Submit(study_, "").value().name()));
  EXPECT_ERROR(
      RunWorker(Connection::Open(reach, Role::kWorker).value(), {}, {}),
      kUnauthenticated, "worker token");

  for (const Path& trusted : {MakeCertificate("theirs"), Path()}) {
    reach.tls_ca = trusted;
    EXPECT_ERROR(
        Client::Connect({.connection = reach, .patience = absl::ZeroDuration()})
            .value()
            ->List(),
        kUnavailable, "cannot reach");
  }
}

TEST_F(SecurityTest, ASecondServerCannotShareThePort) {
  StartServer();
  options_.data_directory = home_.path() / "second";
  EXPECT_ERROR(Server::Start(options_), kUnavailable, "in use");
}

}  // namespace
}  // namespace docdyn
