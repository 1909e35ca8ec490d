#include "engine/task.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <stop_token>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "core/base/stop.h"
#include "engine/journal.h"
#include "engine/messages.h"

namespace docdyn {

extern const TaskKind kBatchTask, kTileTask, kCountTask, kLinkTask,
    kReplicateTask;

namespace {

constexpr std::array kTaskKinds = {&kBatchTask, &kTileTask, &kCountTask,
                                   &kLinkTask, &kReplicateTask};

absl::Status Compute(const Assignment& assignment, OutputFn give) {
  std::vector<absl::string_view> blocks;
  blocks.reserve(assignment.blocks.size());
  for (const Block& block : assignment.blocks) blocks.emplace_back(*block);
  for (const TaskKind* kind : kTaskKinds) {
    if (kind->name != assignment.task.kind()) continue;
    return kind->compute({assignment.task.request(), blocks}, give);
  }
  return absl::UnimplementedError("the kind of task is unknown");
}

}  // namespace

void RunTask(const Assignment& assignment, const std::stop_token& stop,
             absl::FunctionRef<void(wire::TaskResult)> send) {
  wire::TaskResult result;
  size_t bytes = 0;
  const auto flush = [&](bool more) {
    result.set_task_id(assignment.task.id());
    result.set_more(more);
    send(std::exchange(result, {}));
    bytes = 0;
  };
  const auto give = [&](uint32_t output, absl::string_view value) {
    for (const Journal::Part& part : Journal::Cut({}, value)) {
      StopIfRequested();
      if (bytes > 0 && bytes + part.bytes.size() > Journal::kPartBytes)
        flush(/*more=*/true);
      wire::TaskResult::Part& added = *result.add_parts();
      added.set_output(output);
      added.set_index(part.index);
      added.set_count(part.count);
      added.set_content(part.bytes.data(), part.bytes.size());
      bytes += part.bytes.size();
    }
  };
  const absl::Status status = RunStoppably(stop, [&] {
    StopIfRequested();
    return Compute(assignment, give);
  });
  if (!status.ok()) *result.mutable_error() = ToProto(status);
  flush(/*more=*/false);
}

}  // namespace docdyn
