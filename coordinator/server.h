#ifndef DOCDYN_COORDINATOR_SERVER_H_
#define DOCDYN_COORDINATOR_SERVER_H_

#include <cstdint>
#include <memory>
#include <string>
#include <thread>

#include "absl/status/statusor.h"
#include "absl/synchronization/notification.h"
#include "coordinator/gate.h"
#include "coordinator/job_manager.h"
#include "core/base/file.h"
#include "grpcpp/server.h"
#include "rpc/address.h"

namespace docdyn {

struct ServerOptions {
  std::string listen = kDefaultAddress;  // Port 0 takes any that is free.
  Path data_directory;
  int threads = 1;
  uint64_t memory_bytes = 0;
  JobLimits limits;

  // By default, as GivenToken says, and failing that OwnToken on loopback.
  Path client_token_file;
  Path worker_token_file;
  Path tls_certificate;
  Path tls_key;
  // Allows any address with no TLS, and asks only for tokens that are given.
  bool insecure = false;
};

// A coordinator that serves until it is destroyed.
class Server {
 public:
  // Beyond loopback, it refuses to start without TLS and both tokens.
  static absl::StatusOr<std::unique_ptr<Server>> Start(
      const ServerOptions& options);
  ~Server();

  const Address& address() const { return address_; }
  const JobManager& jobs() const { return *jobs_; }
  const Dispatcher& dispatcher() const { return engine_.dispatcher; }
  uint64_t refused_calls() const {
    return client_gate_.refusals() + worker_gate_.refusals();
  }

 private:
  Server(const ServerOptions& options, Address address,
         std::string client_token, std::string worker_token);

  absl::Status Listen(const ServerOptions& options);

  Address address_;
  Gate client_gate_;
  Gate worker_gate_;
  Engine engine_;
  std::unique_ptr<JobManager> jobs_;
  std::unique_ptr<grpc::Service> job_service_;
  std::unique_ptr<grpc::Service> worker_service_;
  std::unique_ptr<grpc::Server> server_;
  absl::Notification stopping_;
  std::jthread sweeper_;
};

}  // namespace docdyn

#endif  // DOCDYN_COORDINATOR_SERVER_H_
