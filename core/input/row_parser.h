#ifndef DOCDYN_CORE_INPUT_ROW_PARSER_H_
#define DOCDYN_CORE_INPUT_ROW_PARSER_H_

#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/input/input_options.h"

namespace docdyn {

// Splits rows into cells as RFC 4180 does, allowing spaces around quotes. From
// the first row that makes sense only so, a backslash escapes a quote, as in
// the files of Spark and R.
class RowParser {
 public:
  // A table of one column has no separator, and a line end stands for it.
  static constexpr char kNoSeparator = '\n';

  RowParser(char separator, Quoting quoting)
      : separator_(separator), quoting_(quoting) {}

  // Parses the row that starts `text`, and returns its size; or 0 if that
  // takes more text, which cannot be if `text` is all there is. `width` is how
  // many cells it should have, if that is known.
  absl::StatusOr<size_t> Parse(absl::string_view text, bool is_all,
                               size_t width = 0);

  absl::Span<const std::string> cells() const {
    return {cells_.data(), count_};
  }

  // How many cells there are, up to the last that is not blank.
  size_t FilledCount() const;

 private:
  absl::StatusOr<size_t> ParseRow();
  size_t SkipSpaces(size_t place) const;
  size_t Find(char c, size_t start, size_t end) const;

  // Each of these fills `cell` and returns the place after it.
  absl::StatusOr<size_t> ParseCell(size_t start, std::string& cell);
  size_t ParseBare(size_t start, std::string& cell);
  // Stops at the closing quote, or at the end of the text.
  size_t ParseQuoted(size_t open, std::string& cell);

  char separator_;
  Quoting quoting_;
  bool backslash_escapes_ = false;
  std::vector<std::string> cells_;  // Kept for their memory, beyond `count_`.
  size_t count_ = 0;
  absl::string_view text_;
  bool is_all_ = false;
  size_t line_end_ = 0;  // The first one after the last bare cell's start.
  // Whether the row has a backslash before a quote, in a cell that opens with
  // one.
  bool has_backslash_quote_ = false;
  bool has_stray_quotes_ = false;  // Whether it has such a cell that is bare.
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_ROW_PARSER_H_
