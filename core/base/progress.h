#ifndef DOCDYN_CORE_BASE_PROGRESS_H_
#define DOCDYN_CORE_BASE_PROGRESS_H_

#include <functional>

#include "absl/status/status.h"

namespace docdyn {

// Long work calls this several times a second, from one thread at a time, with
// the share that is done, in [0, 1]. An error stops the work, which returns it.
using ProgressFn = std::function<absl::Status(double fraction)>;

inline absl::Status IgnoreProgress(double /*fraction*/) {
  return absl::OkStatus();
}

// Progress for a step that takes the whole from `begin` to `end`. `whole` must
// outlive the result.
inline ProgressFn PartOf(const ProgressFn& whole, double begin, double end) {
  return [&whole, begin, end](double fraction) {
    return whole(begin + fraction * (end - begin));
  };
}

}  // namespace docdyn

#endif  // DOCDYN_CORE_BASE_PROGRESS_H_
