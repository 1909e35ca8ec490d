#ifndef DOCDYN_ENGINE_JOB_RUN_H_
#define DOCDYN_ENGINE_JOB_RUN_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "core/analysis/options.h"
#include "engine/dispatcher.h"
#include "engine/document_store.h"
#include "engine/engine.h"
#include "engine/journal.h"

namespace docdyn {

// How often a task may take a worker down before it is given up. Workers die
// for other reasons too, so it is not small.
inline constexpr int kMaxTaskLosses = 6;

// One step of a job, as the thread that drives it sees it: memory, tasks for
// workers, waiting and progress. Each call that returns a status also fails
// once the run is stopped or its disk has failed.
class JobRun {
 public:
  struct Needs {
    double seconds = 0;          // Of one core, for all of it.
    uint64_t central_bytes = 0;  // At its peak, outside of tasks.
    bool small = false;          // As JobPlan::small().
  };

  // Waits for the memory. Under a local engine, it starts the workers.
  static absl::StatusOr<std::unique_ptr<JobRun>> Start(
      Engine& engine, const StudySpec& spec, std::shared_ptr<Journal> journal,
      const Needs& needs);

  ~JobRun();

  void Submit(std::vector<Work> tasks);

  // Waits until the journal has one of the keys. Under a local engine this
  // thread computes tasks meanwhile.
  absl::Status Await(absl::Span<const std::string> any_key);

  // Runs `step` on the engine's threads. Its `progress` shows `stage`, and
  // counts for `seconds` of the whole.
  absl::Status RunCentrally(
      absl::string_view stage, double seconds,
      absl::FunctionRef<absl::Status(const ProgressFn&)> step);

  absl::Status Report(absl::string_view stage);
  void CountFinishedCluster() { ++progress_.finished_clusters; }

  // Called while Await finds no worker with the memory for a task, with that of
  // the largest. An error ends the wait.
  std::function<absl::Status(uint64_t worker_bytes)> on_small_workers =
      [](uint64_t /*worker_bytes*/) { return absl::OkStatus(); };

 private:
  JobRun(Engine& engine, const StudySpec& spec,
         std::shared_ptr<Journal> journal, const Needs& needs);

  absl::Status ReportWaiting();
  void StartLocalWorkers();
  bool RunLocalTask(const std::optional<Assignment>& assignment,
                    const std::stop_token& stop);

  Engine& engine_;
  const StudySpec& spec_;
  const std::shared_ptr<Journal> journal_;
  const Needs needs_;
  MemoryBudget::Reservation memory_;
  Dispatcher::Queue queue_;
  StudyProgress progress_;
  double central_seconds_ = 0;  // Done so far.
  uint64_t largest_task_bytes_ = 0;
  absl::Time next_sync_;
  std::optional<Dispatcher::Worker> local_worker_;
  std::vector<std::jthread> local_threads_;  // Last, so that they end first.
};

}  // namespace docdyn

#endif  // DOCDYN_ENGINE_JOB_RUN_H_
