#include "core/table/tables.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "core/base/status_macros.h"
#include "core/table/table_builder.h"
#include "core/tree/tree.h"

namespace docdyn {
namespace {

template <typename Owner, typename Row, typename Rows>
Table<Owner> Declare(Rows rows) {
  Table<Owner> table;
  TableBuilder<Owner, Row, Rows> builder(table, rows);
  if constexpr (std::is_same_v<Owner, ClusterResult>) {
    builder.Shown(
        "cluster", [](const Owner& owner, const Row&) { return owner.name; },
        "The cluster's name");
  }
  Row::Declare(builder);
  return table;
}

template <typename Owner>
std::vector<Table<Owner>> DeclareMembers(std::vector<Table<Owner>> tables) {
  Owner::ForEachTable([&]<typename Row>(std::vector<Row> Owner::* member) {
    tables.push_back(Declare<Owner, Row>(
        [member](auto& owner) { return absl::MakeSpan(owner.*member); }));
    tables.back().resize = [member](Owner& owner, size_t size) {
      (owner.*member).resize(size);
    };
  });
  return tables;
}

// Whether each node follows its parent, and each document has one node.
bool IsSound(const Tree& tree, size_t documents) {
  std::vector<bool> seen(documents);
  for (int32_t node = 0; std::cmp_less(node, tree.parent.size()); ++node) {
    const int32_t parent = tree.parent[node];
    if (parent >= node || parent < (node == 0 ? Tree::kNone : 0)) return false;
    if (tree.document[node] == Tree::kNone) continue;
    const size_t document = tree.document[node];
    if (document >= documents || seen[document]) return false;
    seen[document] = true;
  }
  return std::ranges::count(seen, false) == 0;
}

bool HasWholeRankingsAndTrees(const ClusterResult& result) {
  const auto ranks_all = [&](const Evaluation& row) {
    return result.RanksOf(row.method).size() == result.size();
  };
  const auto joins_all = [&](const TreeFit& row) {
    return IsSound(result.TreeOf(row.method), result.size());
  };
  return std::ranges::all_of(result.evaluations, ranks_all) &&
         std::ranges::all_of(result.trees, joins_all);
}

}  // namespace

absl::Span<const ClusterTable> ClusterTables() {
  static const auto* const kTables = [] {
    ClusterTable clusters = Declare<ClusterResult, ClusterResult>(
        [](auto& result) { return absl::MakeSpan(&result, 1); });
    clusters.resize = [](ClusterResult& /*result*/, size_t /*size*/) {};
    return new std::vector(DeclareMembers<ClusterResult>({clusters}));
  }();
  return *kTables;
}

absl::Span<const StudyTable> StudyTables() {
  static const auto* const kTables =
      new std::vector(DeclareMembers<StudyResult>({}));
  return *kTables;
}

absl::Status CheckTables(const ClusterResult& result) {
  bool sound = HasWholeRankingsAndTrees(result);
  for (const ClusterTable& table : ClusterTables()) {
    for (const auto& check : table.checks) sound = sound && check(result);
  }
  return sound ? absl::OkStatus() : absl::DataLossError("its tables disagree");
}

std::vector<ColumnInfo> ShownColumns(const ClusterTable& table,
                                     const StudyInfo& info) {
  std::vector<ColumnInfo> columns = table.shown.columns;
  if (!table.ends_with_extra_fields) return columns;
  // An exported tree's table has these two besides.
  absl::flat_hash_set<std::string> taken = {"label", "color"};
  for (const ColumnInfo& column : columns) taken.insert(column.name);
  for (std::string name : info.extra_fields) {
    while (!taken.insert(name).second) name.insert(0, "field_");
    columns.push_back({std::move(name), ColumnType::kText, "As given"});
  }
  return columns;
}

absl::Status ShowRows(const ClusterTable& table, const StudyInfo& info,
                      const ClusterResult& result, const OriginalFn& original,
                      RowFn consume) {
  for (const uint32_t row : table.order(result)) {
    std::vector<Value> values = table.shown.Row(result, row);
    if (table.ends_with_extra_fields && !info.extra_fields.empty()) {
      ASSIGN_OR_RETURN(Original given, original(result.documents[row]));
      for (const std::string& name : info.extra_fields) {
        auto field = given.extra.extract(name);
        values.push_back(field ? Value(std::move(field.mapped())) : Value());
      }
    }
    RETURN_IF_ERROR(consume(values));
  }
  return absl::OkStatus();
}

absl::Status ShowRows(const StudyTable& table, const StudyResult& result,
                      RowFn consume) {
  for (const uint32_t row : table.order(result)) {
    RETURN_IF_ERROR(consume(table.shown.Row(result, row)));
  }
  return absl::OkStatus();
}

}  // namespace docdyn
