#ifndef DOCDYN_CORE_OUTPUT_RESULTS_FILE_H_
#define DOCDYN_CORE_OUTPUT_RESULTS_FILE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/analysis/cluster_result.h"
#include "core/base/file.h"
#include "core/output/study.h"

namespace docdyn {

inline constexpr char kResultsFileName[] = "results.h5";

// Reads a finished results.h5. Thread-safe.
class ResultsFile {
 public:
  // `path` is the file, or the folder that holds it. A file in a newer format
  // is FAILED_PRECONDITION, and a damaged one DATA_LOSS.
  static absl::StatusOr<ResultsFile> Open(const Path& path);

  const StudyInfo& info() const;
  // Of the docdyn that wrote it.
  const std::string& version() const;

  // Clusters are numbered from zero in the order of their names, failed ones
  // included. An unknown name is NOT_FOUND.
  absl::StatusOr<size_t> FindCluster(absl::string_view name) const;
  // The same, but a study of one cluster needs no name.
  absl::StatusOr<size_t> ChooseCluster(
      const std::optional<std::string>& name) const;
  absl::StatusOr<ClusterResult> ReadCluster(size_t cluster) const;
  // The same, but a cluster that failed gives its error.
  absl::StatusOr<ClusterResult> ReadAnalysedCluster(size_t cluster) const;
  // One cluster or more, up to `most`: as many as take little memory. That is
  // much quicker than one at a time.
  absl::StatusOr<std::vector<ClusterResult>> ReadClusters(size_t first,
                                                          size_t most) const;
  // Only the tables that are shown under these names, which include "clusters"
  // and "timeline".
  absl::StatusOr<ClusterResult> ReadTables(
      size_t cluster, absl::Span<const absl::string_view> tables) const;
  const std::string& ClusterName(size_t cluster) const;

  // The extra fields of `result`, which is that cluster and must outlive the
  // function. It gives no texts, and is for one thread.
  OriginalFn Originals(size_t cluster, const ClusterResult& result) const;

  // One column of a table as it is stored, from row `begin` of the whole study
  // to `end`, or to its own end. It has no rows if the file lacks it.
  absl::StatusOr<std::vector<Value>> ReadColumn(
      const std::string& table, const ColumnInfo& column, uint64_t begin = 0,
      std::optional<uint64_t> end = {}) const;

  // Up to `row_count` rows of a matrix, from `first_row`: none past its end.
  absl::StatusOr<DistanceMatrix> ReadRows(size_t cluster,
                                          absl::string_view matrix,
                                          size_t first_row,
                                          size_t row_count) const;

  // A whole matrix, a band at a time. One that the study lacks is NOT_FOUND.
  absl::StatusOr<MatrixStream> StreamMatrix(size_t cluster,
                                            absl::string_view matrix) const;

 private:
  class Impl;
  explicit ResultsFile(std::shared_ptr<const Impl> impl);

  std::shared_ptr<const Impl> impl_;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_OUTPUT_RESULTS_FILE_H_
