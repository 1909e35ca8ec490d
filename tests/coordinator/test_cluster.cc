#include "tests/coordinator/test_cluster.h"

#include <utility>

#include "core/base/status_macros.h"
#include "grpcpp/create_channel.h"
#include "worker/worker.h"

namespace docdyn {

TestCluster::TestCluster()
    : options_{.listen = "127.0.0.1:0",
               .data_directory = home_.path() / "data",
               .memory_bytes = UINT64_MAX} {}

void TestCluster::StartServer() {
  server_.reset();
  server_ = Server::Start(options_).value();
  options_.listen = server_->address().ToString();
}

void TestCluster::StartWorker() {
  workers_.emplace_back([reach = Reach()](const std::stop_token& stop) {
    EXPECT_OK(RunWorker(Connection::Open(reach, Role::kWorker).value(),
                        {.name = "test", .threads = 2}, stop));
  });
}

ConnectionOptions TestCluster::Reach() const {
  return {.address = options_.listen};
}

std::unique_ptr<Client> TestCluster::NewClient() const {
  return Client::Connect({.connection = Reach()}).value();
}

std::unique_ptr<v1::JobService::Stub> TestCluster::NewStub() const {
  return v1::JobService::NewStub(
      grpc::CreateChannel(options_.listen, grpc::InsecureChannelCredentials()));
}

std::unique_ptr<grpc::ClientContext> TestCluster::As(Role role) {
  auto context = std::make_unique<grpc::ClientContext>();
  context->AddMetadata("authorization", "Bearer " + OwnToken(role).value());
  return context;
}

Study TestCluster::StudyOf(std::vector<Document> documents,
                           const std::vector<std::string>& methods) {
  return {.documents =
              [all = std::move(documents)](DocumentFn consume) -> absl::Status {
            for (const Document& document : all)
              RETURN_IF_ERROR(consume(document));
            return absl::OkStatus();
          },
          .options = WithMethods(methods)};
}

}  // namespace docdyn
