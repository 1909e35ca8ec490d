// ReadTable: any table, in slices of its columns.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/analysis/study_summary.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/output/results_file.h"
#include "core/table/tables.h"
#include "rpc/paging.h"
#include "rpc/result_calls.h"

namespace docdyn {
namespace {

// Collects rows, and sends them about a megabyte at a time.
class SliceSender {
 public:
  SliceSender(absl::Span<const ColumnInfo> columns, uint64_t first_row,
              Sink<v1::TableSlice> send)
      : rows_to_skip_(first_row), send_(send) {
    empty_.set_first_row(first_row);
    for (const ColumnInfo& column : columns) {
      v1::TableSlice::Column& added = *empty_.add_columns();
      added.set_name(column.name);
      // The two lists of types are in one order.
      added.set_type(static_cast<v1::TableSlice::Type>(
          static_cast<int>(column.type) + v1::TableSlice::TYPE_FLAG));
      added.set_meaning(column.meaning);
    }
    slice_ = empty_;
  }

  absl::Status Add(absl::Span<const Value> row) {
    if (rows_to_skip_ > 0) {
      --rows_to_skip_;
      return absl::OkStatus();
    }
    if (bytes_ >= kResponseBytes) RETURN_IF_ERROR(Flush());
    for (size_t i = 0; i < row.size(); ++i)
      AddCell(row[i], *slice_.mutable_columns(i));
    slice_.set_row_count(slice_.row_count() + 1);
    return absl::OkStatus();
  }

  absl::Status Flush() {
    empty_.set_first_row(slice_.first_row() + slice_.row_count());
    bytes_ = 0;
    return send_(std::exchange(slice_, empty_));
  }

 private:
  void AddCell(const Value& value, v1::TableSlice::Column& column) {
    bytes_ += sizeof(double);
    if (value == Value()) column.add_empty_rows(slice_.row_count());
    switch (column.type()) {
      case v1::TableSlice::TYPE_FLAG:
        return column.add_flags(ValueOr(value, false));
      case v1::TableSlice::TYPE_INTEGER:
        return column.add_integers(ValueOr(value, int64_t{0}));
      case v1::TableSlice::TYPE_NUMBER:
        return column.add_numbers(ValueOr(value, kUndefined));
      default:
        const auto* const time = std::get_if<Timestamp>(&value);
        column.add_texts(time != nullptr ? FormatTimestamp(*time)
                                         : ValueOr(value, std::string()));
        bytes_ += column.texts().rbegin()->size();
    }
  }

  uint64_t rows_to_skip_;
  Sink<v1::TableSlice> send_;
  v1::TableSlice empty_;
  v1::TableSlice slice_;
  size_t bytes_ = 0;
};

absl::Status ReadStudyRows(const ResultsFile& file, const StudyTable& table,
                           RowFn consume) {
  std::vector<std::vector<Value>> columns;
  for (const ColumnInfo& column : table.shown.columns) {
    ASSIGN_OR_RETURN(columns.emplace_back(),
                     file.ReadColumn(table.stored.name, column));
    columns.back().resize(columns.front().size());
  }
  for (size_t index = 0; index < columns.front().size(); ++index) {
    std::vector<Value> row;
    row.reserve(columns.size());
    for (std::vector<Value>& column : columns)
      row.push_back(std::move(column[index]));
    RETURN_IF_ERROR(consume(row));
  }
  return absl::OkStatus();
}

// The first files did not store the study's tables.
absl::Status RecomputeStudyRows(const ResultsFile& file,
                                const StudyTable& table, RowFn consume) {
  StudySummary summary(file.info().options.methods);
  RETURN_IF_ERROR(ForEachCluster(
      file, "", [&](size_t /*index*/, const ClusterResult& result) {
        summary.Add(result);
        return absl::OkStatus();
      }));
  return ShowRows(table, summary.Summarize(), consume);
}

absl::Status NoSuchTable(const ResultsFile& file, const std::string& name) {
  std::vector<absl::string_view> names;
  const auto list = [&](auto tables) {
    for (const auto& table : tables) {
      if (!table.shown.name.empty() && table.wanted(file.info().options))
        names.push_back(table.shown.name);
    }
  };
  list(ClusterTables());
  list(StudyTables());
  return absl::NotFoundError(absl::StrCat("the job has no table ", Quoted(name),
                                          "; it has ",
                                          absl::StrJoin(names, ", ")));
}

}  // namespace

absl::Status ReadResults(const Path& folder,
                         const v1::ReadTableRequest& request,
                         Sink<v1::TableSlice> send) {
  ASSIGN_OR_RETURN(const auto file,
                   ResultsFile::Open(folder / kResultsFileName));
  const StudyInfo& info = file.info();
  if (const ClusterTable* table = FindTable(ClusterTables(), request.table());
      table != nullptr && table->wanted(info.options)) {
    SliceSender sender(ShownColumns(*table, info), request.first_row(), send);
    RETURN_IF_ERROR(ForEachCluster(
        file, request.cluster(),
        [&](size_t index, const ClusterResult& result) {
          return ShowRows(*table, info, result, file.Originals(index, result),
                          std::bind_front(&SliceSender::Add, &sender));
        }));
    return sender.Flush();
  }
  const StudyTable* table = FindTable(StudyTables(), request.table());
  if (table == nullptr || !table->wanted(info.options))
    return NoSuchTable(file, request.table());
  if (!request.cluster().empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat(request.table(), " is not divided by cluster"));
  }
  ASSIGN_OR_RETURN(const std::vector<Value> summarized,
                   file.ReadColumn("summary", {"method"}));
  SliceSender sender(table->shown.columns, request.first_row(), send);
  const auto read = summarized.empty() ? RecomputeStudyRows : ReadStudyRows;
  RETURN_IF_ERROR(
      read(file, *table, std::bind_front(&SliceSender::Add, &sender)));
  return sender.Flush();
}

}  // namespace docdyn
