#ifndef DOCDYN_ENGINE_GROUPING_RUN_H_
#define DOCDYN_ENGINE_GROUPING_RUN_H_

// Finding a corpus's clusters, as a step of a job before they are planned.
// core/grouping/clusters.h explains the method.

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/analysis/options.h"
#include "core/analysis/study_result.h"
#include "engine/document_store.h"
#include "engine/engine.h"
#include "engine/journal.h"

namespace docdyn {

struct Grouping {
  DocumentStore::Clusters clusters;
  std::vector<uint32_t> unclustered;  // Numbers in the store.
};

// Estimates a whole study whose clusters are yet to be found, taking them to be
// of a usual size. RESOURCE_EXHAUSTED if the engine has too little memory.
absl::StatusOr<StudyEstimate> AdmitGrouping(const Engine& engine,
                                            const DocumentStore& documents,
                                            const AnalysisOptions& options);

// Only the tasks are journalled. The steps between them are quick, and give the
// same clusters whenever they are repeated.
absl::StatusOr<Grouping> RunGrouping(Engine& engine, const StudySpec& spec,
                                     const std::shared_ptr<Journal>& journal);

absl::StatusOr<std::vector<UnclusteredDocument>> DescribeUnclustered(
    const DocumentStore& documents, absl::Span<const uint32_t> numbers);

}  // namespace docdyn

#endif  // DOCDYN_ENGINE_GROUPING_RUN_H_
