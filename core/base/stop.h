#ifndef DOCDYN_CORE_BASE_STOP_H_
#define DOCDYN_CORE_BASE_STOP_H_

// Stopping a computation from outside, however deep its loops are.
//
// A stop unwinds the stack as running out of memory does, so code in between
// needs only what RAII gives it, and kernels return no status.

#include <stop_token>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace docdyn {

// Runs `work`, which `stop` can cut short as CANCELLED. If memory runs out, it
// is RESOURCE_EXHAUSTED.
absl::Status RunStoppably(const std::stop_token& stop,
                          absl::FunctionRef<absl::Status()> work);

// Leaves the enclosing RunStoppably if it has been asked to stop. Any loop that
// may take a second calls this, which takes about a nanosecond. ParallelFor
// calls it before each index.
void StopIfRequested();

// The same as a ProgressFn.
inline absl::Status ProgressOrStop(double /*fraction*/) {
  StopIfRequested();
  return absl::OkStatus();
}

// While it lives, this thread obeys the stop that another thread found as
// Current(). That thread must wait for this one.
class StopScope {
 public:
  static const std::stop_token* Current();

  explicit StopScope(const std::stop_token* stop);
  StopScope(const StopScope&) = delete;
  StopScope& operator=(const StopScope&) = delete;
  ~StopScope();

 private:
  const std::stop_token* outer_;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_BASE_STOP_H_
