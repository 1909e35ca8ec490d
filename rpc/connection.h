#ifndef DOCDYN_RPC_CONNECTION_H_
#define DOCDYN_RPC_CONNECTION_H_

#include <algorithm>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "core/base/file.h"
#include "grpcpp/channel.h"
#include "grpcpp/client_context.h"
#include "grpcpp/security/credentials.h"
#include "rpc/address.h"
#include "rpc/token.h"

namespace docdyn {

// Either end pings a quiet connection this often, and drops it if no answer
// comes in time.
inline constexpr int kKeepaliveMillis = 10'000;
inline constexpr int kKeepaliveTimeoutMillis = 20'000;

// Keeps gRPC running until the process ends. Shutting it down would wait for a
// thread that, once a write has blocked, polls for ten seconds at a time.
void KeepGrpcRunning();

struct ConnectionOptions {
  std::string address = kDefaultAddress;
  // By default, as GivenToken says, and failing that OwnToken on loopback.
  Path token_file;
  // The certificates to trust. By default TLS is used beyond loopback, with the
  // system's.
  Path tls_ca;
  // Uses TLS only with `tls_ca`, and needs no token.
  bool insecure = false;
};

// The way to a coordinator, which need not be up yet.
class Connection {
 public:
  static absl::StatusOr<Connection> Open(const ConnectionOptions& options,
                                         Role role);

  // A channel that shares no socket with another. One on which a call has found
  // the coordinator down must be dropped: it would reconnect by itself to
  // whoever took the port, or back off for minutes.
  std::shared_ptr<grpc::Channel> Dial() const;

  // Readies `context` for a call. UNAVAILABLE if the coordinator is known to be
  // down.
  absl::Status Authorize(grpc::ClientContext& context) const;

  bool uses_tls() const { return uses_tls_; }

 private:
  Connection() = default;

  Address address_;
  std::string token_;
  bool token_is_own_ = false;
  bool uses_tls_ = false;
  std::shared_ptr<grpc::ChannelCredentials> credentials_;
};

// How long to wait before dialling again, in an outage that has lasted this
// long.
inline absl::Duration RedialDelay(absl::Duration outage) {
  return std::clamp(outage / 4, absl::Milliseconds(50), absl::Seconds(1));
}

}  // namespace docdyn

#endif  // DOCDYN_RPC_CONNECTION_H_
