#ifndef DOCDYN_CORE_OUTPUT_TSV_H_
#define DOCDYN_CORE_OUTPUT_TSV_H_

// Tab-separated text, quoted as CSV is. An undefined value is an empty cell,
// and text that a spreadsheet would run as a formula gets a leading apostrophe.

#include <optional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "core/base/file.h"
#include "core/table/table.h"

namespace docdyn {

std::string TsvHeader(absl::Span<const ColumnInfo> columns);
void AppendTsvRow(absl::Span<const Value> row, std::string& text);

// A table that goes to its file as it grows.
class TsvFile {
 public:
  TsvFile(Path path, absl::Span<const ColumnInfo> columns)
      : path_(std::move(path)), pending_(TsvHeader(columns)) {}

  absl::Status Add(absl::Span<const Value> row);
  absl::Status Flush();

 private:
  Path path_;
  std::string pending_;
  std::optional<File> file_;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_OUTPUT_TSV_H_
