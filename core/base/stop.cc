#include "core/base/stop.h"

#include <new>
#include <stop_token>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "core/base/message.h"

namespace docdyn {
namespace {

struct Stopped {};

thread_local const std::stop_token* current_stop = nullptr;

}  // namespace

absl::Status RunStoppably(const std::stop_token& stop,
                          absl::FunctionRef<absl::Status()> work) {
  const StopScope scope(&stop);
  try {
    return work();
  } catch (const Stopped&) {
    return absl::CancelledError("it was stopped");
  } catch (const std::bad_alloc&) {
    return OutOfMemory();
  }
}

void StopIfRequested() {
  if (current_stop != nullptr && current_stop->stop_requested())
    throw Stopped();
}

const std::stop_token* StopScope::Current() { return current_stop; }

StopScope::StopScope(const std::stop_token* stop)
    : outer_(std::exchange(current_stop, stop)) {}

StopScope::~StopScope() { current_stop = outer_; }

}  // namespace docdyn
