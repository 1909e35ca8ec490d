#ifndef DOCDYN_CLIENT_CLI_INTERRUPT_H_
#define DOCDYN_CLIENT_CLI_INTERRUPT_H_

#include <functional>
#include <list>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace docdyn::cli {

// Has the signals of OnTermination run the OnInterrupt actions before they end
// the process. To be called once, before the process has other threads.
void HandleInterrupts();

// An interrupt that comes during `step` waits for its end.
absl::Status Uninterrupted(absl::FunctionRef<absl::Status()> step);

// While it lives, an interrupt runs `action`, on another thread.
class OnInterrupt {
 public:
  explicit OnInterrupt(std::function<void()> action);
  OnInterrupt(const OnInterrupt&) = delete;
  OnInterrupt& operator=(const OnInterrupt&) = delete;
  ~OnInterrupt();

 private:
  std::list<std::function<void()>>::iterator entry_;
};

}  // namespace docdyn::cli

#endif  // DOCDYN_CLIENT_CLI_INTERRUPT_H_
