#include "rpc/connection.h"

#include <cstdlib>
#include <memory>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "engine/protocol.h"
#include "grpc/grpc.h"
#include "grpcpp/create_channel.h"
#include "rpc/listener.h"

namespace docdyn {
namespace {

grpc::ChannelArguments ChannelSettings(const Address& address) {
  grpc::ChannelArguments settings;
  settings.SetMaxReceiveMessageSize(kMaxMessageBytes);
  settings.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveMillis);
  settings.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kKeepaliveTimeoutMillis);
  settings.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  settings.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // Callers retry, and gRPC's own retries would keep a copy of each request.
  settings.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  if (address.IsLoopback()) settings.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  return settings;
}

}  // namespace

void KeepGrpcRunning() {
  static std::once_flag started;
  std::call_once(started, [] {
    // gRPC's own resolver asks only DNS and /etc/hosts, and many clusters name
    // their nodes through other services of the system.
    setenv("GRPC_DNS_RESOLVER", "native", /*replace=*/0);
    grpc_init();
  });
}

absl::StatusOr<Connection> Connection::Open(const ConnectionOptions& options,
                                            Role role) {
  Connection connection;
  ASSIGN_OR_RETURN(connection.address_, Address::Parse(options.address));
  const bool loopback = connection.address_.IsLoopback();

  ASSIGN_OR_RETURN(connection.token_, GivenToken(role, options.token_file));
  if (connection.token_.empty() && !options.insecure) {
    if (!loopback) {
      return absl::InvalidArgumentError(
          absl::StrCat("a coordinator on another machine needs its ",
                       RoleName(role), " token: give it with --token-file"));
    }
    ASSIGN_OR_RETURN(connection.token_, OwnToken(role));
    connection.token_is_own_ = true;
  }

  KeepGrpcRunning();
  grpc::SslCredentialsOptions tls;
  if (!options.tls_ca.empty()) {
    ASSIGN_OR_RETURN(tls.pem_root_certs, ReadFile(options.tls_ca));
    // gRPC would trust the system's certificates in place of an empty file's.
    if (!absl::StrContains(tls.pem_root_certs, "BEGIN CERTIFICATE")) {
      return absl::InvalidArgumentError(
          absl::StrCat(options.tls_ca.string(), " holds no PEM certificate"));
    }
  }
  connection.uses_tls_ =
      !options.tls_ca.empty() || !(loopback || options.insecure);
  connection.credentials_ = connection.uses_tls_
                                ? grpc::SslCredentials(tls)
                                : grpc::InsecureChannelCredentials();
  return connection;
}

std::shared_ptr<grpc::Channel> Connection::Dial() const {
  return grpc::CreateCustomChannel(address_.ToString(), credentials_,
                                   ChannelSettings(address_));
}

absl::Status Connection::Authorize(grpc::ClientContext& context) const {
  if (token_is_own_) RETURN_IF_ERROR(CheckListenerIsOwn(address_.port));
  if (!token_.empty()) {
    context.AddMetadata(kAuthorizationKey, kBearerPrefix + token_);
  }
  return absl::OkStatus();
}

}  // namespace docdyn
