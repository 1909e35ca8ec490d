#ifndef DOCDYN_TESTS_COORDINATOR_TEST_CLUSTER_H_
#define DOCDYN_TESTS_COORDINATOR_TEST_CLUSTER_H_

#include <memory>
#include <thread>
#include <vector>

#include "client/client.h"
#include "coordinator/server.h"
#include "tests/support/study_support.h"

namespace docdyn {

// A coordinator and workers in this process, talking over loopback.
class TestCluster : public testing::Test {
 protected:
  TestCluster();

  // Starts the coordinator with `options_`, or restarts it on its port.
  void StartServer();
  void StartWorker();

  ConnectionOptions Reach() const;
  std::unique_ptr<Client> NewClient() const;
  // A stub with gRPC's default settings, and a context with a role's token.
  std::unique_ptr<v1::JobService::Stub> NewStub() const;
  static std::unique_ptr<grpc::ClientContext> As(Role role);

  static Study StudyOf(std::vector<Document> documents,
                       const std::vector<std::string>& methods = {});

  const PrivateHome home_;
  ServerOptions options_;
  std::unique_ptr<Server> server_;
  std::vector<std::jthread> workers_;
};

}  // namespace docdyn

#endif  // DOCDYN_TESTS_COORDINATOR_TEST_CLUSTER_H_
