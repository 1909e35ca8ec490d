#ifndef DOCDYN_ENGINE_TASK_H_
#define DOCDYN_ENGINE_TASK_H_

// Work that any machine can do: a pure function from a request, and blocks that
// a worker may have cached, to some numbered outputs.

#include <cstdint>
#include <stop_token>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "engine/protocol.h"

namespace docdyn {

struct TaskInput {
  absl::string_view request;
  absl::Span<const absl::string_view> blocks;
};

// Hands over one of a task's outputs, whole and of any size.
using OutputFn = absl::FunctionRef<void(uint32_t output, absl::string_view)>;

// Each kind is defined beside the code that asks for it, and listed in task.cc.
struct TaskKind {
  absl::string_view name;
  // Gives every output, on the calling thread, within a RunStoppably. An error
  // has the task tried again, and at last given up.
  absl::Status (*compute)(const TaskInput&, OutputFn);
};

// Computes a task, and sends its outputs as they come, about a megabyte to a
// message. The last has the error of a task that failed or was stopped. The
// checksums are left to `send`.
void RunTask(const Assignment& assignment, const std::stop_token& stop,
             absl::FunctionRef<void(wire::TaskResult)> send);

}  // namespace docdyn

#endif  // DOCDYN_ENGINE_TASK_H_
