#ifndef DOCDYN_CORE_OUTPUT_TSV_H_
#define DOCDYN_CORE_OUTPUT_TSV_H_

#include <concepts>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "core/base/file.h"
#include "core/document/timestamp.h"

namespace docdyn {

// Tab-separated text, quoted as CSV is. An undefined value is an empty cell,
// and text that a spreadsheet would run as a formula gets a leading apostrophe.
class Tsv {
 public:
  // Adds cells to the current row. A vector gives a cell for each element.
  template <typename... Values>
  void Cells(const Values&... values) {
    (Add(values), ...);
  }

  // Adds cells and ends the row.
  template <typename... Values>
  void Row(const Values&... values) {
    Cells(values...);
    text_.back() = '\n';
  }

  const std::string& text() const { return text_; }

 protected:
  void Clear() { text_.clear(); }

 private:
  void Add(absl::string_view text);
  void Add(double number);  // In the fewest digits that read back as it.
  void Add(const Timestamp& time);
  void Add(std::integral auto number) { absl::StrAppend(&text_, number, "\t"); }
  template <typename T>
  void Add(const std::optional<T>& value) {
    value ? Add(*value) : Add("");
  }
  template <typename T>
  void Add(const std::vector<T>& values) {
    for (const T& value : values) Add(value);
  }

  std::string text_;  // With a tab after each cell of the current row.
};

// A table that goes to its file as it grows.
class TsvFile : public Tsv {
 public:
  explicit TsvFile(Path path) : path_(std::move(path)) {}

  // Writes the finished rows, if they are enough to be worth a system call.
  absl::Status FlushIfLong();
  absl::Status Flush();

 private:
  Path path_;
  std::optional<File> file_;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_OUTPUT_TSV_H_
