#ifndef DOCDYN_RPC_TIME_H_
#define DOCDYN_RPC_TIME_H_

// Times and durations, as they cross the wire.

#include "absl/time/time.h"
#include "google/protobuf/duration.pb.h"
#include "google/protobuf/timestamp.pb.h"

namespace docdyn {

inline google::protobuf::Timestamp ToProto(absl::Time time) {
  const timespec parts = absl::ToTimespec(time);
  google::protobuf::Timestamp message;
  message.set_seconds(parts.tv_sec);
  message.set_nanos(parts.tv_nsec);
  return message;
}

inline absl::Time FromProto(const google::protobuf::Timestamp& time) {
  return absl::FromUnixSeconds(time.seconds()) +
         absl::Nanoseconds(time.nanos());
}

// `duration` is not negative.
inline google::protobuf::Duration ToProto(absl::Duration duration) {
  const timespec parts = absl::ToTimespec(duration);
  google::protobuf::Duration message;
  message.set_seconds(parts.tv_sec);
  message.set_nanos(parts.tv_nsec);
  return message;
}

inline absl::Duration FromProto(const google::protobuf::Duration& duration) {
  return absl::Seconds(duration.seconds()) +
         absl::Nanoseconds(duration.nanos());
}

}  // namespace docdyn

#endif  // DOCDYN_RPC_TIME_H_
