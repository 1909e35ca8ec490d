#ifndef DOCDYN_CORE_OUTPUT_RESULTS_FILE_H_
#define DOCDYN_CORE_OUTPUT_RESULTS_FILE_H_

#include <cstddef>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/analysis/cluster_result.h"
#include "core/base/file.h"
#include "core/output/study.h"

namespace docdyn {

inline constexpr char kResultsFileName[] = "results.h5";

// Reads a finished results.h5. Thread-safe.
class ResultsFile {
 public:
  static absl::StatusOr<ResultsFile> Open(const Path& path);

  const StudyInfo& info() const;

  // Clusters are numbered from zero in the order of their names, failed ones
  // included. An unknown name is NOT_FOUND.
  absl::StatusOr<size_t> FindCluster(absl::string_view name) const;
  absl::StatusOr<ClusterResult> ReadCluster(size_t cluster) const;

  // Up to `row_count` rows of a matrix, from `first_row`: none past its end.
  absl::StatusOr<DistanceMatrix> ReadRows(size_t cluster,
                                          absl::string_view matrix,
                                          size_t first_row,
                                          size_t row_count) const;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_OUTPUT_RESULTS_FILE_H_
