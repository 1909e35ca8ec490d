#ifndef DOCDYN_RPC_JOB_STATE_H_
#define DOCDYN_RPC_JOB_STATE_H_

#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "docdyn/v1/job.pb.h"

namespace docdyn {

// Comes before a job's id in its name.
inline constexpr char kJobPrefix[] = "jobs/";

inline bool IsFinal(v1::Job::State state) {
  return state >= v1::Job::STATE_SUCCEEDED;
}

// Such as "running".
inline std::string StateName(v1::Job::State state) {
  return absl::AsciiStrToLower(
      absl::StripPrefix(v1::Job::State_Name(state), "STATE_"));
}

}  // namespace docdyn

#endif  // DOCDYN_RPC_JOB_STATE_H_
