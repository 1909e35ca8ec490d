#include "coordinator/server.h"

#include <chrono>
#include <memory>
#include <string>
#include <thread>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "coordinator/services.h"
#include "core/base/status_macros.h"
#include "engine/protocol.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"
#include "grpcpp/health_check_service_interface.h"
#include "grpcpp/security/server_credentials.h"
#include "grpcpp/server_builder.h"
#include "rpc/connection.h"

namespace docdyn {
namespace {

constexpr absl::Duration kSweepInterval = absl::Minutes(1);

absl::Status UnsafeAddress(const Address& address, absl::string_view missing) {
  return absl::InvalidArgumentError(absl::StrCat(
      "other machines can reach ", address.ToString(), ", so it needs ",
      missing, "; on a network that you trust, --insecure does without"));
}

absl::StatusOr<std::string> ServerToken(Role role, const Path& file,
                                        const Address& address, bool insecure) {
  ASSIGN_OR_RETURN(std::string token, GivenToken(role, file));
  if (!token.empty() || insecure) return token;
  if (address.IsLoopback()) return OwnToken(role);
  return UnsafeAddress(address,
                       absl::StrCat("--", RoleName(role), "-token-file"));
}

absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> Credentials(
    const ServerOptions& options) {
  if (options.tls_certificate.empty()) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions tls;
  auto& pair = tls.pem_key_cert_pairs.emplace_back();
  ASSIGN_OR_RETURN(pair.cert_chain, ReadFile(options.tls_certificate));
  ASSIGN_OR_RETURN(pair.private_key, ReadFile(options.tls_key));
  return grpc::SslServerCredentials(tls);
}

}  // namespace

Server::Server(const ServerOptions& options, Address address,
               std::string client_token, std::string worker_token)
    : address_(std::move(address)),
      client_gate_(Role::kClient, std::move(client_token)),
      worker_gate_(Role::kWorker, std::move(worker_token)),
      engine_(options.threads, options.memory_bytes) {}

absl::StatusOr<std::unique_ptr<Server>> Server::Start(
    const ServerOptions& options) {
  ASSIGN_OR_RETURN(const Address address, Address::Parse(options.listen));
  if (!address.IsLoopback() && !options.insecure &&
      options.tls_certificate.empty()) {
    return UnsafeAddress(address, "--tls-cert, --tls-key and tokens");
  }
  ASSIGN_OR_RETURN(const std::string client_token,
                   ServerToken(Role::kClient, options.client_token_file,
                               address, options.insecure));
  ASSIGN_OR_RETURN(const std::string worker_token,
                   ServerToken(Role::kWorker, options.worker_token_file,
                               address, options.insecure));
  if (!client_token.empty() && client_token == worker_token) {
    return absl::InvalidArgumentError(
        "the client and worker tokens must differ");
  }
  std::unique_ptr<Server> server(
      new Server(options, address, client_token, worker_token));
  ASSIGN_OR_RETURN(server->jobs_,
                   JobManager::Open(options.data_directory, options.limits,
                                    server->engine_));
  RETURN_IF_ERROR(server->Listen(options));
  server->sweeper_ = std::jthread([&self = *server] {
    do {
      self.jobs_->Sweep(absl::Now());
    } while (!self.stopping_.WaitForNotificationWithTimeout(kSweepInterval));
  });
  return server;
}

absl::Status Server::Listen(const ServerOptions& options) {
  KeepGrpcRunning();
  ASSIGN_OR_RETURN(const auto credentials, Credentials(options));
  job_service_ = MakeJobService(client_gate_, *jobs_, engine_);
  worker_service_ = MakeWorkerService(worker_gate_, engine_.dispatcher);

  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  builder.RegisterService(job_service_.get());
  builder.RegisterService(worker_service_.get());
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  // Otherwise gRPC widens each caller's window, and buffers what is not yet
  // being read without limit.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  // Otherwise a second server would silently get half of the calls.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveMillis);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS,
                             kKeepaliveTimeoutMillis);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // Clients may ping as often as they like, without losing a quiet watch.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PING_STRIKES, 0);
  const std::string wanted = address_.ToString();
  builder.AddListeningPort(wanted, credentials, &address_.port);
  server_ = builder.BuildAndStart();
  if (server_ != nullptr) return absl::OkStatus();
  return absl::UnavailableError(absl::StrCat(
      "cannot listen on ", wanted, ": it is in use or not this machine's",
      options.tls_certificate.empty()
          ? ""
          : ", or the TLS certificate and key are not a pair"));
}

Server::~Server() {
  stopping_.Notify();
  engine_.dispatcher.BeginShutdown();
  // Every call can be repeated, so none is waited for.
  if (server_ != nullptr) server_->Shutdown(std::chrono::system_clock::now());
}

}  // namespace docdyn
