#ifndef DOCDYN_CORE_TABLE_TABLES_H_
#define DOCDYN_CORE_TABLE_TABLES_H_

// Every table of results, as its row declares it.

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/analysis/cluster_result.h"
#include "core/analysis/options.h"
#include "core/analysis/study_result.h"
#include "core/table/table.h"

namespace docdyn {

using ClusterTable = Table<ClusterResult>;
using StudyTable = Table<StudyResult>;

// The table of clusters comes first. Each shows the column `cluster` first.
absl::Span<const ClusterTable> ClusterTables();
// These are stored as they are shown.
absl::Span<const StudyTable> StudyTables();

// The one that is shown under `name`, or null.
template <typename Owner>
const Table<Owner>* FindTable(absl::Span<const Table<Owner>> tables,
                              absl::string_view name) {
  for (const Table<Owner>& table : tables) {
    if (!name.empty() && table.shown.name == name) return &table;
  }
  return nullptr;
}

// DATA_LOSS unless the tables fit together, so that no index in them is out of
// range.
absl::Status CheckTables(const ClusterResult& result);

// What is known of a study before its first result.
struct StudyInfo {
  AnalysisOptions options;
  std::string input_digest;  // The same for any order of the documents.
  size_t cluster_count = 0;
  size_t document_count = 0;
  std::vector<std::string> extra_fields;  // Sorted keys of Metadata::extra.
};

// What a document was given with, and does not take through the analysis.
struct Original {
  std::optional<std::string> text;  // Absent where it is no longer at hand.
  std::map<std::string, std::string> extra;
};
using OriginalFn =
    std::function<absl::StatusOr<Original>(const DocumentResult&)>;

// The columns that a study shows in `table`. An extra field whose name is taken
// gets the prefix "field_".
std::vector<ColumnInfo> ShownColumns(const ClusterTable& table,
                                     const StudyInfo& info);

// Hands over one cluster's rows with those columns, in their order.
absl::Status ShowRows(const ClusterTable& table, const StudyInfo& info,
                      const ClusterResult& result, const OriginalFn& original,
                      RowFn consume);
absl::Status ShowRows(const StudyTable& table, const StudyResult& result,
                      RowFn consume);

}  // namespace docdyn

#endif  // DOCDYN_CORE_TABLE_TABLES_H_
