#ifndef DOCDYN_CORE_REPORT_CLUSTER_DATA_H_
#define DOCDYN_CORE_REPORT_CLUSTER_DATA_H_

// What the page is told of one cluster.

#include <cstddef>

#include "absl/status/statusor.h"
#include "core/analysis/cluster_result.h"
#include "core/analysis/options.h"
#include "core/distance/matrix.h"
#include "core/output/study.h"
#include "core/report/json.h"

namespace docdyn {

// Names, ids and fields are shortened to about this many bytes.
inline constexpr size_t kLongestShownField = 240;

// A larger cluster is shown by documents evenly spaced along its timeline.
struct DetailLimits {
  size_t documents;
  size_t heat_map_documents;
  size_t text_bytes;
};

// Whether a method's ranking is so close to the order of length, or its
// reverse, that it tells little else.
bool ReflectsLength(const ClusterResult& result, const Evaluation& ranking);

// The cluster's row in the table of clusters.
Json ClusterOverview(const ClusterResult& result,
                     const AnalysisOptions& options);

// Its figures. Without `distances` there is no heat map.
absl::StatusOr<Json> ClusterDetail(const ClusterResult& result,
                                   const AnalysisOptions& options,
                                   const MatrixStream* distances,
                                   const OriginalFn& original,
                                   const DetailLimits& limits);

}  // namespace docdyn

#endif  // DOCDYN_CORE_REPORT_CLUSTER_DATA_H_
