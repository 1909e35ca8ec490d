#ifndef DOCDYN_CORE_REPORT_CLUSTER_DATA_H_
#define DOCDYN_CORE_REPORT_CLUSTER_DATA_H_

// What the page is told of one cluster. Its rows are arrays, with the columns
// that the tables declare, so a new column needs no change here. page/data.js
// reads them.

#include <cstddef>
#include <vector>

#include "absl/status/statusor.h"
#include "core/analysis/cluster_result.h"
#include "core/analysis/options.h"
#include "core/distance/matrix.h"
#include "core/output/study.h"
#include "core/report/json.h"
#include "core/table/table.h"

namespace docdyn {

// Names, ids and fields are shortened to about this many bytes.
inline constexpr size_t kLongestShownField = 240;

// A larger cluster is shown by documents evenly spaced along its timeline.
struct DetailLimits {
  size_t documents;
  size_t heat_map_documents;
  size_t text_bytes;  // For texts, facts and passages.
};

// [name, whether it is text, meaning] for each column.
Json DescribeColumns(const std::vector<ColumnInfo>& columns);

// Those of each table that a cluster's overview and detail hold.
Json ClusterColumns();

// `cells`, with long texts shortened.
Json ShortenedRow(std::vector<Value> cells);

// Whether a method's ranking is so close to the order of length, or its
// reverse, that it tells little else.
bool ReflectsLength(const ClusterResult& result, const Evaluation& ranking);

// Its row in the table of clusters, and then its methods' scores.
Json ClusterOverview(const ClusterResult& result,
                     const AnalysisOptions& options);

// Its documents and figures. Without `distances` there is no heat map.
absl::StatusOr<Json> ClusterDetail(const ClusterResult& result,
                                   const AnalysisOptions& options,
                                   const MatrixStream* distances,
                                   const OriginalFn& original,
                                   const DetailLimits& limits);

}  // namespace docdyn

#endif  // DOCDYN_CORE_REPORT_CLUSTER_DATA_H_
