#ifndef DOCDYN_CORE_OUTPUT_RESULTS_LAYOUT_H_
#define DOCDYN_CORE_OUTPUT_RESULTS_LAYOUT_H_

// The layout of results.h5, as docs/output.md describes it. Each HDF5 object
// costs tens of microseconds, so a cluster's group holds only its ids and
// matrices. The rest is in tables that span the study, one dataset a column.

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/analysis/cluster_result.h"
#include "core/output/study.h"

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

inline constexpr int32_t kAbsent = -1;

// Each struct's Columns calls `visit` with the name and member of each column.

// The attributes of the file.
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
  }

  std::string docdyn_version, input_digest;
  uint64_t document_count;
  std::string tokenizer;
  int8_t normalize;
  double fit_power;
  uint64_t fit_seed;
  double fit_effort;
};

struct ClusterRow {
  static constexpr char kTable[] = "clusters";
  static void Columns(auto visit) {
    visit("name", &ClusterRow::name);
    visit("key", &ClusterRow::key);
    visit("group", &ClusterRow::group);
    visit("error_code", &ClusterRow::error_code);
    visit("error", &ClusterRow::error);
    visit("root", &ClusterRow::root);
  }

  std::string name, key, group;
  int32_t error_code;
  std::string error;
  int32_t root;
};

struct NoteRow {
  static constexpr char kTable[] = "notes";
  static void Columns(auto visit) { visit("text", &NoteRow::text); }

  std::string text;
};

// A time is whole seconds since 1970, or NaN, and a fraction: one double would
// round it.
struct DocumentRow {
  static constexpr char kTable[] = "documents";
  static void Columns(auto visit) {
    visit("words", &DocumentRow::words);
    visit("source", &DocumentRow::source);
    visit("time", &DocumentRow::time);
    visit("time_fraction", &DocumentRow::time_fraction);
    visit("time_precision", &DocumentRow::time_precision);
    visit("utc_offset", &DocumentRow::utc_offset);
    visit("position", &DocumentRow::position);
    visit("parent", &DocumentRow::parent);
    visit("parent_distance", &DocumentRow::parent_distance);
    visit("date_contradicted", &DocumentRow::date_contradicted);
    visit("fragment", &DocumentRow::fragment);
    visit("perplexity", &DocumentRow::perplexity);
  }

  uint32_t words;
  std::string source;
  double time, time_fraction;
  int8_t time_precision;
  int32_t utc_offset;
  uint32_t position;
  int32_t parent;
  uint32_t parent_distance;
  int8_t date_contradicted, fragment;
  double perplexity;
};

struct EstimateRow {
  static constexpr char kTable[] = "estimates";
  static void Columns(auto visit) {
    visit("document", &EstimateRow::document);
    visit("time", &EstimateRow::time);
    visit("time_fraction", &EstimateRow::time_fraction);
    visit("earliest", &EstimateRow::earliest);
    visit("earliest_fraction", &EstimateRow::earliest_fraction);
    visit("latest", &EstimateRow::latest);
    visit("latest_fraction", &EstimateRow::latest_fraction);
  }

  uint32_t document;
  double time, time_fraction, earliest, earliest_fraction, latest,
      latest_fraction;
};

struct FieldRow {
  static constexpr char kTable[] = "fields";
  static void Columns(auto visit) {
    visit("document", &FieldRow::document);
    visit("name", &FieldRow::name);
    visit("value", &FieldRow::value);
  }

  uint32_t document;
  std::string name, value;
};

struct SentenceRow {
  static constexpr char kTable[] = "sentences";
  static void Columns(auto visit) {
    visit("document", &SentenceRow::document);
    visit("number", &SentenceRow::number);
    visit("text", &SentenceRow::text);
  }

  uint32_t document, number;
  std::string text;
};

struct EvaluationRow {
  static constexpr char kTable[] = "evaluation";
  static void Columns(auto visit) {
    visit("method", &EvaluationRow::method);
    visit("n", &EvaluationRow::n);
    visit("tau", &EvaluationRow::tau);
    visit("p", &EvaluationRow::p);
    visit("n_with_root", &EvaluationRow::n_with_root);
    visit("tau_with_root", &EvaluationRow::tau_with_root);
    visit("p_with_root", &EvaluationRow::p_with_root);
    visit("length_tau", &EvaluationRow::length_tau);
  }

  uint32_t method, n;
  double tau, p;
  uint32_t n_with_root;
  double tau_with_root, p_with_root, length_tau;
};

struct RankRow {
  static constexpr char kTable[] = "rankings";
  static void Columns(auto visit) {
    visit("method", &RankRow::method);
    visit("document", &RankRow::document);
    visit("score", &RankRow::score);
    visit("rank", &RankRow::rank);
  }

  uint32_t method, document;
  double score;
  uint32_t rank;
};

struct TreeRow {
  static constexpr char kTable[] = "trees";
  static void Columns(auto visit) {
    visit("method", &TreeRow::method);
    visit("sum_of_squares", &TreeRow::sum_of_squares);
    visit("average_percent_sd", &TreeRow::average_percent_sd);
    visit("percent_deviation", &TreeRow::percent_deviation);
  }

  uint32_t method;
  double sum_of_squares, average_percent_sd, percent_deviation;
};

struct NodeRow {
  static constexpr char kTable[] = "nodes";
  static void Columns(auto visit) {
    visit("method", &NodeRow::method);
    visit("parent", &NodeRow::parent);
    visit("length", &NodeRow::length);
    visit("document", &NodeRow::document);
  }

  uint32_t method;
  int32_t parent;
  double length;
  int32_t document;
};

// One Of<Row> for each table.
template <template <typename> typename Of>
using PerTable =
    std::tuple<Of<ClusterRow>, Of<NoteRow>, Of<DocumentRow>, Of<EstimateRow>,
               Of<FieldRow>, Of<SentenceRow>, Of<EvaluationRow>, Of<RankRow>,
               Of<TreeRow>, Of<NodeRow>>;

template <typename Row>
using Rows = std::vector<Row>;

// A cluster's rows in every table.
using ClusterRows = PerTable<Rows>;

// Rows name a method by its place in `methods`, and `key` names the group.
ClusterRows ToRows(const ClusterResult& result, const std::string& key,
                   absl::Span<const Method> methods);

// DATA_LOSS if the rows do not fit together, so that no index in the result is
// out of range.
absl::StatusOr<ClusterResult> FromRows(ClusterRows rows,
                                       std::vector<std::string> ids,
                                       absl::Span<const Method> methods);

}  // namespace docdyn::layout

#endif  // DOCDYN_CORE_OUTPUT_RESULTS_LAYOUT_H_
