#ifndef DOCDYN_CORE_OUTPUT_RESULTS_WRITER_H_
#define DOCDYN_CORE_OUTPUT_RESULTS_WRITER_H_

#include <memory>

#include "absl/status/statusor.h"
#include "core/base/file.h"
#include "core/output/study.h"

namespace docdyn {

// Writes results.h5, holding a few thousand rows at most. Several writers may
// work at once, each on one thread at a time. A full disk is
// RESOURCE_EXHAUSTED.
absl::StatusOr<std::unique_ptr<ResultSink>> MakeResultsWriter(
    const Path& path, const StudyInfo& info);

}  // namespace docdyn

#endif  // DOCDYN_CORE_OUTPUT_RESULTS_WRITER_H_
