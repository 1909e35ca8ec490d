// Each table is its number of rows, and then its cells row by row. Numbers are
// as they lie in memory, and text follows its length.

#include "core/table/encoding.h"

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/base/status_macros.h"
#include "core/document/timestamp.h"
#include "core/table/tables.h"

namespace docdyn {
namespace {

template <typename Number>
void PutNumber(Number number, std::string& bytes) {
  bytes.append(reinterpret_cast<const char*>(&number), sizeof(number));
}

void PutText(absl::string_view text, std::string& bytes) {
  PutNumber<uint32_t>(text.size(), bytes);
  bytes.append(text.data(), text.size());
}

void PutCell(ColumnType type, const Value& value, std::string& bytes) {
  switch (type) {
    case ColumnType::kFlag:
      return PutNumber<int8_t>(ValueOr(value, false), bytes);
    case ColumnType::kInteger:
      return PutNumber<int32_t>(ValueOr(value, int64_t{kNoInteger}), bytes);
    case ColumnType::kNumber:
      return PutNumber(ValueOr(value, kUndefined), bytes);
    case ColumnType::kText:
      return PutText(ValueOr(value, std::string()), bytes);
    case ColumnType::kTime:
      const auto* const time = std::get_if<Timestamp>(&value);
      return PutText(time == nullptr ? "" : FormatTimestamp(*time), bytes);
  }
}

// Past the end of its bytes it gives zeros, and is no longer sound.
class CellReader {
 public:
  explicit CellReader(absl::string_view bytes) : rest_(bytes) {}

  bool sound() const { return sound_; }
  size_t bytes_left() const { return rest_.size(); }

  template <typename Number>
  Number TakeNumber() {
    Number number = 0;
    Take(sizeof(number)).copy(reinterpret_cast<char*>(&number), sizeof(number));
    return number;
  }

  Value TakeCell(ColumnType type) {
    if (type == ColumnType::kFlag) return TakeNumber<int8_t>() != 0;
    if (type == ColumnType::kInteger) return int64_t{TakeNumber<int32_t>()};
    if (type == ColumnType::kNumber) return TakeNumber<double>();
    const absl::string_view text = Take(TakeNumber<uint32_t>());
    if (type == ColumnType::kText) return std::string(text);
    if (text.empty()) return {};
    const absl::StatusOr<Timestamp> time = ParseTimestamp(text);
    sound_ &= time.ok();
    return time.value_or(Timestamp());
  }

 private:
  absl::string_view Take(size_t size) {
    sound_ &= size <= rest_.size();
    const absl::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  absl::string_view rest_;
  bool sound_ = true;
};

bool DecodeTable(const ClusterTable& table, CellReader& reader,
                 ClusterResult& result) {
  const auto rows = reader.TakeNumber<uint32_t>();
  if (rows > reader.bytes_left()) return false;
  table.resize(result, rows);
  bool sound = table.size(result) == rows;
  const ClusterTable::Form& form = table.sent;
  for (size_t row = 0; sound && row < rows; ++row) {
    for (size_t i = 0; i < form.columns.size(); ++i) {
      sound &= form.set[i](result, row, reader.TakeCell(form.columns[i].type));
    }
  }
  return sound && reader.sound();
}

}  // namespace

std::string EncodeTables(const ClusterResult& result) {
  std::string bytes;
  for (const ClusterTable& table : ClusterTables()) {
    const ClusterTable::Form& form = table.sent;
    const size_t rows = table.size(result);
    PutNumber<uint32_t>(rows, bytes);
    for (size_t row = 0; row < rows; ++row) {
      for (size_t i = 0; i < form.columns.size(); ++i) {
        PutCell(form.columns[i].type, form.get[i](result, row), bytes);
      }
    }
  }
  return bytes;
}

absl::StatusOr<ClusterResult> DecodeTables(absl::string_view bytes,
                                           std::vector<Method> methods) {
  ClusterResult result = {.methods = std::move(methods)};
  CellReader reader(bytes);
  for (const ClusterTable& table : ClusterTables()) {
    if (!DecodeTable(table, reader, result)) {
      return absl::DataLossError("a cluster's results cannot be decoded");
    }
  }
  RETURN_IF_ERROR(CheckTables(result));
  return result;
}

}  // namespace docdyn
