#include "core/output/trace_search.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "core/base/status_macros.h"
#include "core/output/results_layout.h"
#include "core/table/tables.h"

namespace docdyn {
namespace {

// Rows of one cluster, numbered through the whole study's table.
struct RowRange {
  size_t cluster = 0;
  uint64_t begin = 0;
  uint64_t end = 0;
};

struct LikelyRows {
  std::vector<RowRange> of_facts;
  std::vector<RowRange> of_passages;
};

absl::Status BrokenTrace() {
  return absl::DataLossError("the traced tables disagree");
}

// The blocks whose filters pass `query`.
absl::StatusOr<LikelyRows> FindLikelyRows(const ResultsFile& results,
                                          const WordQuery& query,
                                          std::optional<size_t> wanted) {
  constexpr char kTable[] = "trace_blocks";
  ASSIGN_OR_RETURN(const std::vector<Value> clusters,
                   results.ReadColumn(
                       kTable, {layout::kClusterColumn, ColumnType::kInteger}));
  ASSIGN_OR_RETURN(const std::vector<Value> of_facts,
                   results.ReadColumn(kTable, {"of_facts", ColumnType::kFlag}));
  ASSIGN_OR_RETURN(const std::vector<Value> sizes,
                   results.ReadColumn(kTable, {"rows", ColumnType::kInteger}));
  ASSIGN_OR_RETURN(const std::vector<Value> filters,
                   results.ReadColumn(kTable, {"words", ColumnType::kText}));
  for (const auto* column : {&of_facts, &sizes, &filters}) {
    if (column->size() != clusters.size()) return BrokenTrace();
  }
  LikelyRows likely;
  uint64_t fact_rows = 0;
  uint64_t passage_rows = 0;
  for (size_t i = 0; i < clusters.size(); ++i) {
    const bool is_fact = std::get<bool>(of_facts[i]);
    const size_t cluster = std::get<int64_t>(clusters[i]);
    uint64_t& end = is_fact ? fact_rows : passage_rows;
    const uint64_t begin =
        std::exchange(end, end + std::get<int64_t>(sizes[i]));
    if (cluster == wanted.value_or(cluster) &&
        query.MayMatch(std::get<std::string>(filters[i]))) {
      (is_fact ? likely.of_facts : likely.of_passages)
          .push_back({cluster, begin, end});
    }
  }
  return likely;
}

// A result with just these rows of `table`.
absl::StatusOr<ClusterResult> ReadRange(const ResultsFile& results,
                                        const ClusterTable& table,
                                        const RowRange& range) {
  const ClusterTable::Form& form = table.stored;
  ClusterResult part;
  table.resize(part, range.end - range.begin);
  for (size_t column = 0; column < form.columns.size(); ++column) {
    ASSIGN_OR_RETURN(std::vector<Value> values,
                     results.ReadColumn(form.name, form.columns[column],
                                        range.begin, range.end));
    for (size_t row = 0; row < values.size(); ++row) {
      if (!form.set[column](part, row, std::move(values[row])))
        return BrokenTrace();
    }
  }
  return part;
}

// `number` is the member that numbers a row's fact or passage.
template <typename Row>
absl::StatusOr<std::vector<History<Row>>> FindHistories(
    const ResultsFile& results, const char* name,
    std::vector<Row> ClusterResult::* rows, uint32_t Row::* number,
    absl::Span<const RowRange> likely, const WordQuery& query, size_t most) {
  std::vector<History<Row>> found;
  for (const RowRange& range : likely) {
    if (found.size() >= most) break;
    ASSIGN_OR_RETURN(
        const std::vector<Value> texts,
        results.ReadColumn(name, {"text"}, range.begin, range.end));
    if (std::ranges::none_of(texts, [&](const Value& text) {
          return query.Matches(std::get<std::string>(text));
        })) {
      continue;
    }
    ASSIGN_OR_RETURN(
        const ClusterResult part,
        ReadRange(results, *FindTable(ClusterTables(), name), range));
    for (auto begin = (part.*rows).begin(), end = begin;
         begin != (part.*rows).end() && found.size() < most; begin = end) {
      end = std::find_if(begin, (part.*rows).end(), [&](const Row& row) {
        return row.*number != *begin.*number;
      });
      if (std::any_of(begin, end, [&](const Row& row) {
            return query.Matches(row.text);
          })) {
        found.push_back({range.cluster, {begin, end}});
      }
    }
  }
  return found;
}

}  // namespace

absl::StatusOr<TraceMatches> SearchTrace(const ResultsFile& results,
                                         const WordQuery& query,
                                         std::optional<size_t> cluster,
                                         size_t most) {
  ASSIGN_OR_RETURN(const LikelyRows likely,
                   FindLikelyRows(results, query, cluster));
  TraceMatches matches;
  ASSIGN_OR_RETURN(
      matches.facts,
      FindHistories(results, "facts", &ClusterResult::statements,
                    &FactStatement::fact, likely.of_facts, query, most));
  ASSIGN_OR_RETURN(
      matches.passages,
      FindHistories(results, "passages", &ClusterResult::passages,
                    &PassageRecord::passage, likely.of_passages, query, most));
  return matches;
}

}  // namespace docdyn
