#include "client/cli/interrupt.h"

#include <csignal>
#include <cstdlib>
#include <utility>

#include "absl/synchronization/mutex.h"
#include "rpc/program.h"

namespace docdyn::cli {
namespace {

struct Interrupts {
  absl::Mutex mutex;
  std::list<std::function<void()>> actions ABSL_GUARDED_BY(mutex);
};

Interrupts& GetInterrupts() {
  static auto* const kInterrupts = new Interrupts();
  return *kInterrupts;
}

}  // namespace

void HandleInterrupts() {
  OnTermination([](int signal) {
    // Held to the end, so that the command cannot go on to report an error.
    const absl::MutexLock lock(&GetInterrupts().mutex);
    for (const auto& action : GetInterrupts().actions) action();
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    // The first process of a container is immune to its own signals.
    std::_Exit(128 + signal);
  });
}

absl::Status Uninterrupted(absl::FunctionRef<absl::Status()> step) {
  const absl::MutexLock lock(&GetInterrupts().mutex);
  return step();
}

OnInterrupt::OnInterrupt(std::function<void()> action) {
  Interrupts& interrupts = GetInterrupts();
  const absl::MutexLock lock(&interrupts.mutex);
  entry_ =
      interrupts.actions.insert(interrupts.actions.begin(), std::move(action));
}

OnInterrupt::~OnInterrupt() {
  Interrupts& interrupts = GetInterrupts();
  const absl::MutexLock lock(&interrupts.mutex);
  interrupts.actions.erase(entry_);
}

}  // namespace docdyn::cli
