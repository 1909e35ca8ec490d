#ifndef DOCDYN_CLIENT_LOCAL_STUDY_H_
#define DOCDYN_CLIENT_LOCAL_STUDY_H_

#include <cstdint>
#include <stop_token>

#include "absl/status/statusor.h"
#include "client/study.h"
#include "core/base/file.h"
#include "docdyn/v1/job.pb.h"
#include "engine/engine.h"

namespace docdyn {

struct LocalOptions {
  int threads = 1;
  uint64_t memory_bytes = UINT64_MAX;
  // An existing folder for working files, which the caller removes.
  Path scratch;
  // The folder to write, which is emptied first.
  Path results;
  // If set, takes the results in place of that folder.
  decltype(StudySpec::open_results) open_results;
  // Ends the run within two seconds, as CANCELLED.
  std::stop_token stop;
};

// Runs a study in this process, on the coordinator's pipeline and the worker's
// task code, and returns it as a coordinator would.
absl::StatusOr<v1::Job> RunLocally(const Study& study,
                                   const LocalOptions& options,
                                   const ProgressObserver& observe);

}  // namespace docdyn

#endif  // DOCDYN_CLIENT_LOCAL_STUDY_H_
