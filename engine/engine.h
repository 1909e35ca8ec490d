#ifndef DOCDYN_ENGINE_ENGINE_H_
#define DOCDYN_ENGINE_ENGINE_H_

// What a program that runs studies sets up, gives and gets.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "core/analysis/options.h"
#include "core/base/file.h"
#include "core/output/study.h"
#include "engine/disk_budget.h"
#include "engine/dispatcher.h"
#include "engine/document_store.h"
#include "engine/memory_budget.h"

namespace docdyn {

// What all the jobs of a process share.
struct Engine {
  enum class Workers {
    kRemote,  // They join the dispatcher from elsewhere.
    kLocal,   // Each run starts its own, within the same threads and memory.
  };

  // The program itself, before it has a job.
  static constexpr uint64_t kProgramBytes = 40'000'000;
  // Kept for small jobs, however much the others need.
  static constexpr uint64_t kSmallJobBytes = 24'000'000;

  Engine(int threads, uint64_t memory_bytes, Workers workers = Workers::kRemote)
      : threads(threads),
        local(workers == Workers::kLocal),
        memory_bytes(memory_bytes),
        transit_bytes(
            std::clamp<uint64_t>(memory_bytes / 8, 16'000'000, 4'000'000'000)),
        overhead_bytes(kProgramBytes +
                       (local ? 0 : kSmallJobBytes + transit_bytes)),
        memory(memory_bytes - std::min(memory_bytes, overhead_bytes)),
        dispatcher(local ? UINT64_MAX : transit_bytes) {}

  // Null unless `bytes` were free in time. What is `small` may also use the
  // memory that is kept for small jobs.
  MemoryBudget::Reservation Reserve(uint64_t bytes, bool small,
                                    absl::Duration patience) {
    MemoryBudget::Reservation got = memory.Reserve(bytes, absl::ZeroDuration());
    if (got == nullptr && small && bytes <= kSmallJobBytes) {
      got = small_job_memory.Reserve(bytes, absl::ZeroDuration());
    }
    return got != nullptr ? got : memory.Reserve(bytes, patience);
  }

  const int threads;  // For tokenising and fitting a sharded cluster.
  const bool local;
  const uint64_t memory_bytes;    // The bound on the whole process.
  const uint64_t transit_bytes;   // For messages to and from remote workers.
  const uint64_t overhead_bytes;  // All of the bound that `memory` lacks.
  MemoryBudget memory;  // A job reserves its peak for as long as it runs.
  MemoryBudget small_job_memory{kSmallJobBytes};
  DiskBudget disk;
  Dispatcher dispatcher;
};

// As the API's Estimate.
struct StudyEstimate {
  double worker_seconds = 0;
  double central_seconds = 0;
  uint64_t memory_bytes = 0;
  uint64_t disk_bytes = 0;
};

struct StudyProgress {
  double fraction = 0;
  std::string stage;  // Starts with "waiting" while nothing is being done.
  size_t finished_clusters = 0;
};

struct StudySpec {
  std::shared_ptr<const DocumentStore> documents;
  AnalysisOptions options;
  // Work that it already holds is not done again.
  Path journal;
  // Whether the journal is synced, so that it survives a loss of power too.
  bool durable = false;
  // Makes what takes the results: MakeStudyFolder, or a caller's own.
  std::function<absl::StatusOr<std::unique_ptr<ResultSink>>(const StudyInfo&)>
      open_results;
  // Called several times a second.
  std::function<void(const StudyProgress&)> report = [](const StudyProgress&) {
  };
  // Ends the run within two seconds, as CANCELLED.
  std::stop_token stop;
  // If set, called in place of waiting for remote workers. Returns whether it
  // found anything to do.
  std::function<bool()> help;
};

struct StudyOutcome {
  StudyEstimate estimate;
  size_t clusters = 0;
  size_t failed_clusters = 0;
  std::vector<std::string> messages;  // The first errors, then the first notes.
  std::string summary;                // Tables for a terminal.
};

}  // namespace docdyn

#endif  // DOCDYN_ENGINE_ENGINE_H_
