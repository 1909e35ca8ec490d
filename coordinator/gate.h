#ifndef DOCDYN_COORDINATOR_GATE_H_
#define DOCDYN_COORDINATOR_GATE_H_

#include <atomic>
#include <cstdint>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "grpcpp/server_context.h"
#include "rpc/token.h"

namespace docdyn {

// Lets in the calls that carry one role's token.
class Gate {
 public:
  // With an empty token it lets in every call.
  Gate(Role role, std::string token) : role_(role), token_(std::move(token)) {}

  absl::Status Admit(const grpc::ServerContext& context) {
    if (token_.empty()) return absl::OkStatus();
    const auto found = context.client_metadata().find(kAuthorizationKey);
    if (found != context.client_metadata().end()) {
      absl::string_view offered(found->second.data(), found->second.size());
      if (absl::ConsumePrefix(&offered, kBearerPrefix) &&
          TokensMatch(token_, offered)) {
        return absl::OkStatus();
      }
    }
    ++refusals_;
    return absl::UnauthenticatedError(absl::StrCat(
        "the coordinator's ", RoleName(role_), " token is missing or wrong"));
  }

  uint64_t refusals() const { return refusals_; }

 private:
  const Role role_;
  const std::string token_;
  std::atomic<uint64_t> refusals_ = 0;
};

}  // namespace docdyn

#endif  // DOCDYN_COORDINATOR_GATE_H_
