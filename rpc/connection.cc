#include "rpc/connection.h"

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/base/status_macros.h"
#include "grpcpp/create_channel.h"
#include "grpcpp/security/credentials.h"
#include "rpc/protocol.h"

namespace docdyn {
namespace {

grpc::ChannelArguments ChannelSettings(const Address& address) {
  grpc::ChannelArguments settings;
  settings.SetMaxReceiveMessageSize(kMaxMessageBytes);
  settings.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveMillis);
  settings.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kKeepaliveTimeoutMillis);
  settings.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // By default gRPC backs off to two minutes, and keeps a replaced Pod's
  // address for half a minute.
  settings.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  settings.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  settings.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, 1000);
  // Callers retry, and gRPC's own retries would keep a copy of each request.
  settings.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  if (address.IsLoopback()) settings.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  return settings;
}

}  // namespace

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

  grpc::SslCredentialsOptions tls;
  if (!options.tls_ca.empty()) {
    ASSIGN_OR_RETURN(tls.pem_root_certs, ReadFile(options.tls_ca));
  }
  const bool use_tls =
      !options.tls_ca.empty() || !(loopback || options.insecure);
  connection.channel_ = grpc::CreateCustomChannel(
      connection.address_.ToString(),
      use_tls ? grpc::SslCredentials(tls) : grpc::InsecureChannelCredentials(),
      ChannelSettings(connection.address_));
  return connection;
}

absl::Status Connection::Authorize(grpc::ClientContext& context) const {
  if (token_is_own_ &&
      channel_->GetState(/*try_to_connect=*/false) != GRPC_CHANNEL_READY) {
    RETURN_IF_ERROR(CheckListenerIsOwn(address_.port));
  }
  if (!token_.empty()) {
    context.AddMetadata(kAuthorizationKey, kBearerPrefix + token_);
  }
  return absl::OkStatus();
}

void Connection::AwaitReconnection(absl::Duration timeout) const {
  // The pause keeps a coordinator that answers only with errors from being
  // called in a tight loop.
  absl::SleepFor(timeout / 2);
  channel_->WaitForConnected(absl::ToChronoTime(absl::Now() + timeout / 2));
}

}  // namespace docdyn
