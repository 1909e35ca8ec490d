#ifndef DOCDYN_ENGINE_STUDY_RUN_H_
#define DOCDYN_ENGINE_STUDY_RUN_H_

// The one pipeline, from stored documents to results, that the coordinator, the
// command and Python all go through.

#include "absl/status/statusor.h"
#include "core/analysis/options.h"
#include "engine/document_store.h"
#include "engine/engine.h"

namespace docdyn {

// Estimates a study before any work. One with no documents is INVALID_ARGUMENT,
// and one that needs more memory than the engine has is RESOURCE_EXHAUSTED.
absl::StatusOr<StudyEstimate> AdmitStudy(const Engine& engine,
                                         const DocumentStore& documents,
                                         const AnalysisOptions& options);

// An error is the machine's, or a stop: a cluster that fails is only a part of
// the results. After RESOURCE_EXHAUSTED it is worth calling again.
absl::StatusOr<StudyOutcome> RunStudy(Engine& engine, const StudySpec& spec);

}  // namespace docdyn

#endif  // DOCDYN_ENGINE_STUDY_RUN_H_
