#ifndef DOCDYN_CORE_REPORT_REPORT_H_
#define DOCDYN_CORE_REPORT_REPORT_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/analysis/cluster_result.h"
#include "core/analysis/study_result.h"
#include "core/base/file.h"
#include "core/document/document.h"
#include "core/output/results_file.h"
#include "core/output/study.h"
#include "core/report/cluster_data.h"
#include "core/report/json.h"

namespace docdyn {

inline constexpr char kReportFileName[] = "report.html";

// Writes one self-contained page. Each cluster's figures go to the file as they
// come, as data that the page reads only when that cluster is chosen.
class Report : public ResultSink {
 public:
  enum class Scope {
    // Under 20 MB: figures for the first clusters, and samples of large ones.
    kStudy,
    // Every document, at any size.
    kFull,
  };

  static absl::StatusOr<Report> Create(const Path& path, StudyInfo info,
                                       Scope scope);

  absl::Status Add(const ClusterResult& result,
                   absl::Span<const NamedMatrix> matrices,
                   const OriginalFn& original) override;
  absl::Status Finish(const StudyResult& study) override;

 private:
  Report(File file, StudyInfo info, Scope scope);
  // These concern the cluster just counted, of so many documents, when `room`
  // bytes are left. The names of found clusters mean nothing, so if not all can
  // have figures, the larger ones do.
  size_t ClustersLeft() const;
  bool IsWorthItsRoom(size_t documents, size_t room) const;
  DetailLimits Limits(size_t room, size_t documents) const;
  absl::Status WriteData(absl::string_view id, const Json& data) const;

  File file_;
  StudyInfo info_;
  Scope scope_;
  size_t detail_bytes_left_;
  size_t reserve_bytes_left_;
  size_t clusters_ = 0;
  size_t documents_ = 0;
  size_t failed_ = 0;
  Json overviews_ = Json::Array();
  // For each method, the clusters in which it ReflectsLength.
  std::vector<size_t> by_length_;
};

// Publishes a page with every document of one cluster. `texts`, if given, and
// other than those that were analysed, are FAILED_PRECONDITION.
absl::Status WriteClusterReport(const ResultsFile& results, size_t cluster,
                                std::optional<Cluster> texts, const Path& path);

}  // namespace docdyn

#endif  // DOCDYN_CORE_REPORT_REPORT_H_
