#ifndef DOCDYN_RPC_STATUS_H_
#define DOCDYN_RPC_STATUS_H_

// Statuses, as they cross the wire.

#include <string>

#include "absl/status/status.h"
#include "docdyn/v1/job.pb.h"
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

inline v1::Error ToProto(const absl::Status& status) {
  v1::Error error;
  error.set_code(status.raw_code());
  error.set_message(std::string(status.message()));
  return error;
}

inline absl::Status FromProto(const v1::Error& error) {
  return {static_cast<absl::StatusCode>(error.code()), error.message()};
}

}  // namespace docdyn

#endif  // DOCDYN_RPC_STATUS_H_
