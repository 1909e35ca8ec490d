#ifndef DOCDYN_CORE_OUTPUT_RESULTS_WRITER_H_
#define DOCDYN_CORE_OUTPUT_RESULTS_WRITER_H_

#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/analysis/cluster_result.h"
#include "core/base/file.h"
#include "core/output/study.h"

namespace docdyn {

// Writes results.h5, holding a few thousand rows at most. Several writers may
// work at once, each on one thread at a time. A full disk is
// RESOURCE_EXHAUSTED, and after any error the writer can only be destroyed.
class ResultsWriter {
 public:
  static absl::StatusOr<ResultsWriter> Create(const Path& path,
                                              const StudyInfo& info);
  ResultsWriter(ResultsWriter&&) noexcept;
  ~ResultsWriter();

  // Clusters come in the order of their names. `key` is from ClusterKeys.
  absl::Status Add(const ClusterResult& result, const std::string& key,
                   absl::Span<const NamedMatrix> matrices);
  absl::Status Finish();

 private:
  class Impl;
  explicit ResultsWriter(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_OUTPUT_RESULTS_WRITER_H_
