#include "core/input/row_parser.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "core/input/record.h"
#include "core/input/text_stream.h"

namespace docdyn {

absl::StatusOr<size_t> RowParser::Parse(absl::string_view text, bool is_all,
                                        size_t width) {
  text_ = text;
  is_all_ = is_all;
  const auto makes_sense = [&](const absl::StatusOr<size_t>& size) {
    return size.ok() && (*size == 0 || (!has_stray_quotes_ &&
                                        (width == 0 || count_ == width)));
  };
  absl::StatusOr<size_t> size = ParseRow();
  if (!has_backslash_quote_ || backslash_escapes_ ||
      quoting_ != Quoting::kDetect || makes_sense(size)) {
    return size;
  }
  backslash_escapes_ = true;
  size = ParseRow();
  backslash_escapes_ = makes_sense(size) && *size > 0;
  return makes_sense(size) ? size : ParseRow();
}

size_t RowParser::FilledCount() const {
  size_t count = count_;
  while (count > 0 && absl::StripAsciiWhitespace(cells_[count - 1]).empty()) {
    --count;
  }
  return count;
}

absl::StatusOr<size_t> RowParser::ParseRow() {
  count_ = 0;
  line_end_ = 0;
  has_backslash_quote_ = has_stray_quotes_ = false;
  for (size_t start = 0; count_ < kMaxColumns;) {
    if (count_ == cells_.size()) cells_.emplace_back();
    ASSIGN_OR_RETURN(const size_t end, ParseCell(start, cells_[count_++]));
    if (end + 1 >= text_.size() && !is_all_) return 0;
    if (end == text_.size()) return end;
    if (text_.substr(end, 2) == "\r\n") return end + 2;
    if (text_[end] == '\r' || text_[end] == '\n') return end + 1;
    start = end + 1;
  }
  return absl::InvalidArgumentError(
      absl::StrCat("a row may have at most ", kMaxColumns, " cells"));
}

size_t RowParser::SkipSpaces(size_t place) const {
  while (place < text_.size() && text_[place] == ' ') ++place;
  return place;
}

size_t RowParser::Find(char c, size_t start, size_t end) const {
  return std::min(text_.substr(0, end).find(c, start), end);
}

absl::StatusOr<size_t> RowParser::ParseCell(size_t start, std::string& cell) {
  const size_t open = SkipSpaces(start);
  if (open == text_.size() || text_[open] != '"' ||
      quoting_ == Quoting::kNone) {
    return ParseBare(start, cell);
  }
  const size_t close = ParseQuoted(open, cell);
  const size_t end = SkipSpaces(std::min(close + 1, text_.size()));
  const bool is_closed = close < text_.size();
  if (end == text_.size() ? is_closed || !is_all_
                          : text_[end] == separator_ || text_[end] == '\r' ||
                                text_[end] == '\n') {
    return end;
  }
  // Much TSV is written without quoting, so its quotes are part of the text.
  if (separator_ == '\t' || separator_ == kNoSeparator) {
    has_stray_quotes_ = true;
    return ParseBare(start, cell);
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "the quotes of cell ", count_,
      is_closed ? " close before it ends; write a quote inside quotes twice"
                : " are never closed"));
}

size_t RowParser::ParseBare(size_t start, std::string& cell) {
  // In steps, lest a file that lacks one kind of line end be searched through
  // for every row.
  constexpr size_t kStep = 4096;
  for (size_t limit = line_end_ = std::max(line_end_, start);
       line_end_ == limit && limit < text_.size();) {
    limit = std::min(limit + kStep, text_.size());
    line_end_ = Find('\r', line_end_, Find('\n', line_end_, limit));
  }
  const size_t end = Find(separator_, start, line_end_);
  cell.assign(text_.data() + start, end - start);
  return end;
}

size_t RowParser::ParseQuoted(size_t open, std::string& cell) {
  cell.clear();
  for (size_t start = open + 1;;) {
    const size_t quote = Find('"', start, text_.size());
    AppendWithPlainLineEnds(text_.substr(start, quote - start), cell);
    if (quote == text_.size()) return quote;
    const size_t backslashes =
        quote - 1 - text_.find_last_not_of('\\', quote - 1);
    has_backslash_quote_ |= backslashes > 0;
    if (backslash_escapes_ && backslashes % 2 == 1) {
      cell.back() = '"';
      start = quote + 1;
    } else if (text_.substr(quote, 2) == "\"\"") {
      cell += '"';
      start = quote + 2;
    } else {
      return quote;
    }
  }
}

}  // namespace docdyn
