#include "client/local_study.h"

#include <unistd.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "core/base/status_macros.h"
#include "engine/document_store.h"
#include "engine/study_folder.h"
#include "engine/study_run.h"
#include "rpc/job_messages.h"

namespace docdyn {

absl::StatusOr<v1::Job> RunLocally(const Study& study,
                                   const LocalOptions& options,
                                   const ProgressObserver& observe) {
  const Path log =
      options.scratch /
      absl::StrCat(".docdyn-", getpid(), "-", absl::ToUnixNanos(absl::Now()));
  ASSIGN_OR_RETURN(
      const std::shared_ptr<DocumentStore> documents,
      DocumentStore::Open(log, {.documents = UINT32_MAX, .bytes = UINT64_MAX}));
  // With no name, the copy of the documents cannot outlast the process.
  RETURN_IF_ERROR(RemoveAll(log));
  RETURN_IF_ERROR(
      ForEachBatch(study.documents, [&](DocumentMessages batch, bool /*last*/) {
        if (options.stop.stop_requested())
          return absl::CancelledError("it was stopped");
        return documents->Append(documents->size(), std::move(batch));
      }));
  v1::Job job;
  documents->Describe(job);
  *job.mutable_options() = ToProto(study.options);
  Engine engine(options.threads, options.memory_bytes, Engine::Workers::kLocal);
  if (study.dry_run) {
    ASSIGN_OR_RETURN(const StudyEstimate estimate,
                     AdmitStudy(engine, *documents, study.options));
    RETURN_IF_ERROR(
        engine.disk.Request(options.scratch, {estimate.disk_bytes}).status());
    *job.mutable_estimate() = ToProto(estimate);
    return job;
  }

  StudySpec spec = {
      .documents = documents,
      .options = study.options,
      .journal = options.scratch / "tasks.log",
      .open_results = options.open_results,
      .report =
          [&](const StudyProgress& progress) { observe(ToProto(progress)); },
      .stop = options.stop};
  if (!spec.open_results)
    spec.open_results = std::bind_front(MakeStudyFolder, options.results);
  ASSIGN_OR_RETURN(const StudyOutcome outcome, RunStudy(engine, spec));
  job.MergeFrom(ToProto(outcome));
  return job;
}

}  // namespace docdyn
