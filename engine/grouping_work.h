#ifndef DOCDYN_ENGINE_GROUPING_WORK_H_
#define DOCDYN_ENGINE_GROUPING_WORK_H_

// The tasks of finding clusters: counting the terms of a chunk of documents,
// and finding the links of a shard of the index.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "core/analysis/options.h"
#include "core/grouping/corpus_sketch.h"
#include "core/grouping/links.h"
#include "engine/dispatcher.h"
#include "engine/document_store.h"
#include "engine/journal.h"

namespace docdyn {

// Documents that one task reads.
struct DocumentChunk {
  // What its task needs, here or on a worker.
  uint64_t working_bytes() const { return 2'000'000 + 8 * bytes; }

  std::vector<uint32_t> documents;  // Their numbers in the store.
  uint64_t bytes = 0;
};

// All the documents, cluster by cluster. The division depends on nothing else,
// so that a run can take up the tasks of an earlier one.
std::vector<DocumentChunk> DivideIntoChunks(const DocumentStore& documents);

// Of one core, for each byte of a chunk and for each text of a shard.
inline constexpr double kCountSecondsPerByte = 8e-9;
inline constexpr double kLinkSecondsPerText = 5e-6;

// A task that is given up closes `journal`, since no cluster can be found
// without it.
Work CountTask(const std::shared_ptr<const DocumentStore>& documents,
               const AnalysisOptions& options, const DocumentChunk& chunk,
               size_t number, const std::shared_ptr<Journal>& journal);
Work LinkTask(const std::shared_ptr<const TextIndex>& index, size_t shard,
              const std::shared_ptr<Journal>& journal);

// What those tasks gave, which the journal must have.
absl::StatusOr<TermCounts> ReadTermCounts(Journal& journal, size_t chunk);
absl::StatusOr<std::vector<TimeSpan>> ReadTimes(Journal& journal, size_t chunk);
absl::StatusOr<std::vector<TextLink>> ReadLinks(Journal& journal, size_t shard);

}  // namespace docdyn

#endif  // DOCDYN_ENGINE_GROUPING_WORK_H_
