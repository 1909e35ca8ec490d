#ifndef DOCDYN_RPC_STATUS_H_
#define DOCDYN_RPC_STATUS_H_

// Statuses, as they cross the wire.

#include <string>

#include "absl/status/status.h"
#include "engine/messages.h"
#include "grpcpp/support/status.h"

namespace docdyn {

inline grpc::Status ToGrpc(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()),
          std::string(status.message())};
}

inline absl::Status FromGrpc(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()),
          status.error_message()};
}

}  // namespace docdyn

#endif  // DOCDYN_RPC_STATUS_H_
