#ifndef DOCDYN_CORE_OUTPUT_HDF5_TABLE_H_
#define DOCDYN_CORE_OUTPUT_HDF5_TABLE_H_

// A table in results.h5: the group /tables/NAME, with a dataset for each
// column.
//
// A time takes several. NAME_text holds it exactly. NAME is its start in whole
// seconds since 1970, or NaN, and NAME_fraction the rest, as one double would
// round it. The column `time` also has time_precision and utc_offset.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/base/status_macros.h"
#include "core/output/hdf5.h"
#include "core/table/table.h"

namespace docdyn {

// Collects rows and writes them a chunk at a time. A table that never fills a
// chunk is stored at its exact size, and an empty one not at all.
class Hdf5TableWriter {
 public:
  Hdf5TableWriter(hid_t file, std::string name,
                  absl::Span<const ColumnInfo> columns);

  // In a table of clusters' rows, starts those of the next cluster. Such a
  // table gets the column `cluster`, and a list of where each starts,
  // /offsets/NAME.
  void BeginCluster() { offsets_.push_back(rows_); }
  absl::Status Add(absl::Span<const Value> row);
  absl::Status Finish();

 private:
  struct Dataset {
    std::string name;
    std::variant<std::vector<int8_t>, std::vector<int32_t>, std::vector<double>,
                 std::vector<std::string>>
        pending;
  };

  void AddCell(const ColumnInfo& column, const Value& value);
  template <typename T>
  void Push(absl::string_view name, absl::string_view suffix, T content);
  absl::Status Flush(bool last);

  hid_t file_;
  std::string name_;
  std::vector<ColumnInfo> columns_;
  hdf5::Handle group_;
  std::vector<Dataset> datasets_;  // Made as the first row fills them.
  size_t next_dataset_ = 0;
  uint64_t rows_ = 0;
  size_t pending_rows_ = 0;
  size_t pending_text_bytes_ = 0;
  std::vector<uint64_t> offsets_;
};

// The values of a list from `begin` to `end`, or to its own end.
template <typename T>
absl::StatusOr<std::vector<T>> ReadList(hid_t parent, const std::string& name,
                                        uint64_t begin = 0,
                                        std::optional<uint64_t> end = {}) {
  ASSIGN_OR_RETURN(const hdf5::Handle list, hdf5::OpenObject(parent, name));
  ASSIGN_OR_RETURN(const std::vector<hsize_t> shape, hdf5::Shape(list, 1));
  if (!end) end = shape[0];
  if (begin > *end || *end > shape[0]) {
    return absl::DataLossError(absl::StrCat(name, " is too short"));
  }
  std::vector<T> values(*end - begin);
  RETURN_IF_ERROR(
      hdf5::ReadRows(list, begin, values.size(), hdf5::Target::In(values)));
  return values;
}

// Where each of `count` clusters starts in a table, and where the last ends.
absl::StatusOr<std::vector<uint64_t>> ReadOffsets(hid_t file,
                                                  const std::string& table,
                                                  size_t first, size_t count);

// A column's rows from `begin` to `end`, or to its own end. There are none if
// the file lacks the column.
absl::StatusOr<std::vector<Value>> ReadHdf5Column(
    hid_t file, const std::string& table, const ColumnInfo& column,
    uint64_t begin = 0, std::optional<uint64_t> end = {});

}  // namespace docdyn

#endif  // DOCDYN_CORE_OUTPUT_HDF5_TABLE_H_
