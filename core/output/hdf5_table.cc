#include "core/output/hdf5_table.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "core/analysis/cluster_result.h"
#include "core/base/status_macros.h"
#include "core/document/timestamp.h"
#include "core/output/results_layout.h"

namespace docdyn {
namespace {

constexpr size_t kChunkRows = 4096;
constexpr size_t kChunkTextBytes = size_t{1} << 20;

// Reads the datasets of one column.
struct ColumnReader {
  template <typename T>
  absl::StatusOr<std::vector<T>> List(const std::string& name) const {
    return ReadList<T>(group, name, begin, end);
  }

  template <typename Stored, typename Content = Stored>
  absl::StatusOr<std::vector<Value>> Plain(const std::string& name) const {
    ASSIGN_OR_RETURN(std::vector<Stored> list, List<Stored>(name));
    std::vector<Value> values;
    values.reserve(list.size());
    for (Stored& item : list)
      values.emplace_back(static_cast<Content>(std::move(item)));
    return values;
  }

  absl::StatusOr<std::vector<Value>> Times(const std::string& name) const {
    if (!hdf5::HasChild(group, name + "_text")) return TimesFromNumbers(name);
    ASSIGN_OR_RETURN(const auto texts, List<std::string>(name + "_text"));
    std::vector<Value> values(texts.size());
    for (size_t i = 0; i < texts.size(); ++i) {
      if (texts[i].empty()) continue;
      ASSIGN_OR_RETURN(values[i], ParseTimestamp(texts[i]));
    }
    return values;
  }

  // The first files had only these, and no ranges.
  absl::StatusOr<std::vector<Value>> TimesFromNumbers(
      const std::string& name) const {
    ASSIGN_OR_RETURN(const auto seconds, List<double>(name));
    ASSIGN_OR_RETURN(const auto fractions, List<double>(name + "_fraction"));
    std::vector<int8_t> precisions(seconds.size(),
                                   static_cast<int8_t>(Precision::kInstant));
    std::vector<int32_t> offsets(seconds.size());
    if (hdf5::HasChild(group, name + "_precision")) {
      ASSIGN_OR_RETURN(precisions, List<int8_t>(name + "_precision"));
      ASSIGN_OR_RETURN(offsets, List<int32_t>("utc_offset"));
    }
    std::vector<Value> values(seconds.size());
    for (size_t i = 0; i < values.size(); ++i) {
      if (std::isnan(seconds[i])) continue;
      values[i] = Timestamp{absl::UnixEpoch() + absl::Seconds(seconds[i]) +
                                absl::Seconds(fractions[i]),
                            std::clamp(static_cast<Precision>(precisions[i]),
                                       Precision::kYear, Precision::kInstant),
                            offsets[i]};
    }
    return values;
  }

  hid_t group;
  uint64_t begin;
  std::optional<uint64_t> end;
};

}  // namespace

Hdf5TableWriter::Hdf5TableWriter(hid_t file, std::string name,
                                 absl::Span<const ColumnInfo> columns)
    : file_(file),
      name_(std::move(name)),
      columns_(columns.begin(), columns.end()) {}

template <typename T>
void Hdf5TableWriter::Push(absl::string_view name, absl::string_view suffix,
                           T content) {
  if (rows_ == 0)
    datasets_.push_back({absl::StrCat(name, suffix), std::vector<T>()});
  if constexpr (std::is_same_v<T, std::string>)
    pending_text_bytes_ += content.size();
  std::get<std::vector<T>>(datasets_[next_dataset_++].pending)
      .push_back(std::move(content));
}

void Hdf5TableWriter::AddCell(const ColumnInfo& column, const Value& value) {
  const std::string& name = column.name;
  switch (column.type) {
    case ColumnType::kFlag:
      return Push<int8_t>(name, "", ValueOr(value, false));
    case ColumnType::kInteger:
      return Push<int32_t>(name, "", ValueOr(value, int64_t{kNoInteger}));
    case ColumnType::kNumber:
      return Push(name, "", ValueOr(value, kUndefined));
    case ColumnType::kText:
      return Push(name, "", ValueOr(value, std::string()));
    case ColumnType::kTime:
      break;
  }
  const bool dated = std::holds_alternative<Timestamp>(value);
  const Timestamp time =
      ValueOr(value, Timestamp{.precision = Precision::kYear});
  const int64_t seconds = absl::ToUnixSeconds(time.start);
  Push<std::string>(name, "_text", dated ? FormatTimestamp(time) : "");
  Push<double>(name, "", dated ? seconds : kUndefined);
  Push(name, "_fraction",
       absl::ToDoubleSeconds(time.start - absl::FromUnixSeconds(seconds)));
  if (name != "time") return;
  Push(name, "_precision", static_cast<int8_t>(time.precision));
  Push<int32_t>("utc_offset", "", time.utc_offset);
}

absl::Status Hdf5TableWriter::Add(absl::Span<const Value> row) {
  next_dataset_ = 0;
  if (!offsets_.empty())
    Push<int32_t>(layout::kClusterColumn, "", offsets_.size() - 1);
  for (size_t i = 0; i < row.size(); ++i) AddCell(columns_[i], row[i]);
  ++rows_;
  const bool full =
      ++pending_rows_ == kChunkRows || pending_text_bytes_ >= kChunkTextBytes;
  return full ? Flush(/*last=*/false) : absl::OkStatus();
}

absl::Status Hdf5TableWriter::Finish() {
  if (pending_rows_ > 0) RETURN_IF_ERROR(Flush(/*last=*/true));
  if (rows_ == 0 || offsets_.empty()) return absl::OkStatus();
  offsets_.push_back(rows_);
  return hdf5::WriteList(file_,
                         absl::StrCat(layout::kOffsets, "/", name_).c_str(),
                         hdf5::Source::In(offsets_));
}

absl::Status Hdf5TableWriter::Flush(bool last) {
  auto* write = hdf5::AppendToList;
  if (!group_.is_open()) {
    write = last ? hdf5::WriteList : hdf5::WriteGrowingList;
    ASSIGN_OR_RETURN(
        group_,
        hdf5::CreateGroup(file_, absl::StrCat(layout::kTables, "/", name_)));
  }
  for (Dataset& dataset : datasets_) {
    RETURN_IF_ERROR(std::visit(
        [&](auto& values) {
          absl::Status status =
              write(group_, dataset.name.c_str(), hdf5::Source::In(values));
          values.clear();
          return status;
        },
        dataset.pending));
  }
  pending_rows_ = pending_text_bytes_ = 0;
  return absl::OkStatus();
}

absl::StatusOr<std::vector<uint64_t>> ReadOffsets(hid_t file,
                                                  const std::string& table,
                                                  size_t first, size_t count) {
  const std::string name = absl::StrCat(layout::kOffsets, "/", table);
  if (!hdf5::HasChild(file, name)) return std::vector<uint64_t>(count + 1);
  ASSIGN_OR_RETURN(std::vector<uint64_t> offsets,
                   ReadList<uint64_t>(file, name, first, first + count + 1));
  ASSIGN_OR_RETURN(
      const hdf5::Handle clusters,
      hdf5::OpenObject(file, absl::StrCat(layout::kTables, "/", table, "/",
                                          layout::kClusterColumn)));
  ASSIGN_OR_RETURN(const std::vector<hsize_t> rows, hdf5::Shape(clusters, 1));
  if (std::ranges::is_sorted(offsets) && offsets.back() <= rows[0])
    return offsets;
  return absl::DataLossError(absl::StrCat(name, " does not fit its table"));
}

absl::StatusOr<std::vector<Value>> ReadHdf5Column(hid_t file,
                                                  const std::string& table,
                                                  const ColumnInfo& column,
                                                  uint64_t begin,
                                                  std::optional<uint64_t> end) {
  const std::string path = absl::StrCat(layout::kTables, "/", table);
  if (!hdf5::HasChild(file, path)) return std::vector<Value>();
  ASSIGN_OR_RETURN(const hdf5::Handle group, hdf5::OpenObject(file, path));
  if (!hdf5::HasChild(group, column.name)) return std::vector<Value>();
  const ColumnReader reader = {group, begin, end};
  switch (column.type) {
    case ColumnType::kFlag:
      return reader.Plain<int8_t, bool>(column.name);
    case ColumnType::kInteger:
      return reader.Plain<int32_t, int64_t>(column.name);
    case ColumnType::kNumber:
      return reader.Plain<double>(column.name);
    case ColumnType::kText:
      return reader.Plain<std::string>(column.name);
    default:
      return reader.Times(column.name);
  }
}

}  // namespace docdyn
