#include "client/local_study.h"

#include <deque>
#include <memory>
#include <optional>
#include <thread>
#include <utility>

#include "coordinator/document_store.h"
#include "coordinator/job_plan.h"
#include "coordinator/study_run.h"
#include "core/base/status_macros.h"
#include "rpc/status.h"
#include "rpc/token.h"
#include "worker/task_runner.h"

namespace docdyn {
namespace {

// A worker of one thread, with no network between it and the dispatcher.
class LocalWorker {
 public:
  explicit LocalWorker(Dispatcher& dispatcher) : seat_(dispatcher, 1) {}
  LocalWorker(const LocalWorker&) = delete;
  LocalWorker& operator=(const LocalWorker&) = delete;
  ~LocalWorker() { seat_.Leave(absl::OkStatus()); }

  // Runs a task on the calling thread, if one is ready.
  bool RunOne() { return Run(seat_.TryNext(), {}); }

  // Runs tasks on a thread of its own until it is destroyed.
  void Start() {
    thread_ = std::jthread([this](const std::stop_token& stop) {
      while (Run(seat_.Next(), stop)) continue;
    });
  }

 private:
  bool Run(std::optional<Assignment> assignment, const std::stop_token& stop) {
    if (!assignment) return false;
    wire::TaskResult result = runner_.Run(*std::move(assignment), stop);
    if (const absl::Status status = seat_.Finish(result); !status.ok()) {
      // Nobody can take this worker's place, so the task takes the blame.
      *result.mutable_error() = ToProto(status);
      seat_.Finish(result).IgnoreError();
    }
    return true;
  }

  Dispatcher::Seat seat_;
  TaskRunner runner_;
  std::jthread thread_;
};

}  // namespace

absl::StatusOr<v1::Job> RunLocally(const Study& study,
                                   const LocalOptions& options,
                                   const ProgressObserver& observe) {
  const Path log = options.scratch / (".docdyn-" + RandomName());
  ASSIGN_OR_RETURN(
      const std::shared_ptr<DocumentStore> documents,
      DocumentStore::Open(log, {.documents = UINT32_MAX, .bytes = UINT64_MAX}));
  // With no name, the copy of the documents cannot outlast the process.
  RETURN_IF_ERROR(RemoveAll(log));
  RETURN_IF_ERROR(
      ForEachBatch(study.documents, [&](DocumentMessages batch, bool /*last*/) {
        return documents->Append(documents->size(), std::move(batch));
      }));
  v1::Job job;
  documents->Describe(job);
  *job.mutable_options() = ToProto(study.options);
  ASSIGN_OR_RETURN(
      *job.mutable_estimate(),
      AdmitJob(JobPlan::Make(*documents, study.options, options.threads),
               options.memory_bytes));
  Engine engine(options.threads, options.memory_bytes);
  RETURN_IF_ERROR(
      engine.disk.Request(options.scratch, {job.estimate().disk_bytes()})
          .status());
  if (study.dry_run) return job;

  // This thread is one of the workers, whenever it would otherwise wait.
  LocalWorker caller(engine.dispatcher);
  std::deque<LocalWorker> others;
  for (int thread = 1; thread < options.threads; ++thread) {
    others.emplace_back(engine.dispatcher).Start();
  }
  const StudySpec spec = {.documents = documents,
                          .options = study.options,
                          .journal = options.scratch / "tasks.log",
                          .results = options.results,
                          .report = observe,
                          .help = [&] { return caller.RunOne(); }};
  ASSIGN_OR_RETURN(const v1::Job outcome, RunStudy(engine, spec));
  job.MergeFrom(outcome);
  return job;
}

}  // namespace docdyn
