#ifndef DOCDYN_CORE_OUTPUT_RESULTS_LAYOUT_H_
#define DOCDYN_CORE_OUTPUT_RESULTS_LAYOUT_H_

// The layout of results.h5, as docs/output.md describes it. Each HDF5 object
// costs tens of microseconds, so a cluster's group holds only its ids and
// matrices. The rest is in tables that span the study, one dataset a column.

#include <cstdint>
#include <string>
#include <vector>

#include "core/table/table.h"

namespace docdyn::layout {

// Raised only when an older reader would misread the file.
inline constexpr int32_t kFormatVersion = 1;
inline constexpr char kFormatVersionAttribute[] = "format_version";

inline constexpr char kClusters[] = "clusters";
inline constexpr char kNameAttribute[] = "name";
inline constexpr char kIds[] = "ids";
inline constexpr char kMethods[] = "methods";
inline constexpr char kExtraFields[] = "extra_fields";
inline constexpr char kTables[] = "tables";
inline constexpr char kClusterColumn[] = "cluster";
// For each table, the row at which each cluster starts, and then its size.
inline constexpr char kOffsets[] = "offsets";

// The documents' extra fields, which no ClusterResult holds.
inline constexpr char kFieldsTable[] = "fields";
inline std::vector<ColumnInfo> FieldColumns() {
  return {{"document", ColumnType::kInteger}, {"name"}, {"value"}};
}

// The attributes of the file. One that the file lacks is read as zero.
struct Header {
  static void Columns(auto visit) {
    visit("docdyn_version", &Header::docdyn_version);
    visit("input_digest", &Header::input_digest);
    visit("document_count", &Header::document_count);
    visit("tokenizer", &Header::tokenizer);
    visit("normalize", &Header::normalize);
    visit("fit_power", &Header::fit_power);
    visit("fit_seed", &Header::fit_seed);
    visit("fit_effort", &Header::fit_effort);
    visit("trace", &Header::trace);
    visit("granularity", &Header::granularity);
    visit("support", &Header::support);
  }

  std::string docdyn_version, input_digest;
  uint64_t document_count;
  std::string tokenizer;
  int8_t normalize;
  double fit_power;
  uint64_t fit_seed;
  double fit_effort;
  int8_t trace;
  double granularity;  // Zero unless the clusters were found.
  uint64_t support;
};

}  // namespace docdyn::layout

#endif  // DOCDYN_CORE_OUTPUT_RESULTS_LAYOUT_H_
