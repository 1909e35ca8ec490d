#ifndef DOCDYN_COORDINATOR_STUDY_RUN_H_
#define DOCDYN_COORDINATOR_STUDY_RUN_H_

// The one pipeline, from stored documents to result files, that both the
// coordinator and a local run go through.

#include <cstdint>
#include <functional>
#include <memory>
#include <stop_token>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "coordinator/disk_budget.h"
#include "coordinator/dispatcher.h"
#include "coordinator/document_store.h"
#include "coordinator/memory_budget.h"
#include "core/analysis/options.h"
#include "core/base/file.h"
#include "docdyn/v1/job.pb.h"

namespace docdyn {

// What all the jobs of a process share.
struct Engine {
  Engine(int threads, uint64_t memory_bytes)
      : threads(threads), memory(memory_bytes) {}

  const int threads;  // For tokenising and fitting a sharded cluster.
  MemoryBudget memory;
  DiskBudget disk;
  Dispatcher dispatcher;
};

struct StudySpec {
  std::shared_ptr<const DocumentStore> documents;
  AnalysisOptions options;
  // Work that it already holds is not done again.
  Path journal;
  // Whether the journal is synced, so that it survives a loss of power too.
  bool durable = false;
  // A folder, which is emptied first and synced at the end.
  Path results;
  // Called several times a second.
  std::function<void(const v1::Progress&)> report = [](const v1::Progress&) {};
  // Ends the run within a second, as CANCELLED.
  std::stop_token stop;
  // If set, called in place of waiting for workers. Returns whether it found
  // anything to do.
  std::function<bool()> help;
};

// Returns those fields of a job that say how it succeeded. An error is the
// machine's, or a stop: a cluster that fails is only a part of the results.
absl::StatusOr<v1::Job> RunStudy(Engine& engine, const StudySpec& spec);

}  // namespace docdyn

#endif  // DOCDYN_COORDINATOR_STUDY_RUN_H_
