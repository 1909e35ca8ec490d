#include "core/input/table_reader.h"

#include <algorithm>
#include <string>
#include <tuple>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/base/status_macros.h"
#include "core/input/columns.h"

namespace docdyn {
namespace {

// Splits rows into cells as RFC 4180 does, allowing spaces around quotes.
class RowParser {
 public:
  // A table of one column has no separator, and a line end stands for it.
  static constexpr char kNoSeparator = '\n';

  RowParser(char separator, Quoting quoting)
      : separator_(separator), quoting_(quoting) {}

  // Parses the row that starts `text`, and returns its size; or 0 if that
  // takes more text, which cannot be if `text` is all there is.
  absl::StatusOr<size_t> Parse(absl::string_view text, bool is_all) {
    text_ = text;
    is_all_ = is_all;
    count_ = 0;
    line_end_ = 0;
    for (size_t start = 0; count_ < kMaxColumns;) {
      if (count_ == cells_.size()) cells_.emplace_back();
      ASSIGN_OR_RETURN(const size_t end, ParseCell(start, cells_[count_++]));
      if (end + 1 >= text.size() && !is_all) return 0;
      if (end == text.size()) return end;
      if (text.substr(end, 2) == "\r\n") return end + 2;
      if (text[end] == '\r' || text[end] == '\n') return end + 1;
      start = end + 1;
    }
    return absl::InvalidArgumentError(
        absl::StrCat("a row may have at most ", kMaxColumns, " cells"));
  }

  absl::Span<const std::string> cells() const {
    return {cells_.data(), count_};
  }

  // How many cells there are, up to the last that is not blank.
  size_t FilledCount() const {
    size_t count = count_;
    while (count > 0 && absl::StripAsciiWhitespace(cells_[count - 1]).empty()) {
      --count;
    }
    return count;
  }

 private:
  size_t SkipSpaces(size_t place) const {
    while (place < text_.size() && text_[place] == ' ') ++place;
    return place;
  }

  size_t Find(char c, size_t start, size_t end) const {
    return std::min(text_.substr(0, end).find(c, start), end);
  }

  // Each of these fills `cell` and returns the place after it.

  absl::StatusOr<size_t> ParseCell(size_t start, std::string& cell) {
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
      return ParseBare(start, cell);
    }
    return absl::InvalidArgumentError(absl::StrCat(
        "the quotes of cell ", count_,
        is_closed ? " close before it ends; write a quote inside quotes twice"
                  : " are never closed"));
  }

  size_t ParseBare(size_t start, std::string& cell) {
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

  // Stops at the closing quote, or at the end of the text.
  size_t ParseQuoted(size_t open, std::string& cell) const {
    cell.clear();
    for (size_t start = open + 1;;) {
      const size_t quote = Find('"', start, text_.size());
      AppendWithPlainLineEnds(text_.substr(start, quote - start), cell);
      if (text_.substr(quote, 2) != "\"\"") return quote;
      cell += '"';
      start = quote + 2;
    }
  }

  char separator_;
  Quoting quoting_;
  std::vector<std::string> cells_;  // Kept for their memory, beyond `count_`.
  size_t count_ = 0;
  absl::string_view text_;
  bool is_all_ = false;
  size_t line_end_ = 0;  // The first one after the last bare cell's start.
};

struct Header {
  size_t offset = 0;
  char separator = ',';
  size_t width = 0;
  int fields = 0;  // How many it names, if they include a text or a path.
  bool has_text = false;

  auto Rank() const {
    // A row that names nothing is only quoted in an error: the widest will do.
    return std::tuple(fields, has_text, fields > 0 ? ~offset : width, width);
  }
};

Header FindHeader(const TextStream& stream, const InputOptions& options,
                  int most_rows) {
  Header best;
  for (const char separator : {',', ';', '\t', '|'}) {
    RowParser parser(separator, options.quoting);
    size_t offset = 0;
    size_t widest_above = 0;
    for (int row = 0; row < most_rows; ++row) {
      const absl::string_view rest = stream.window().substr(offset);
      const size_t size = parser.Parse(rest, stream.at_end()).value_or(0);
      if (size == 0) break;
      const Columns columns(parser.cells(), options);
      Header header = {offset, separator, parser.cells().size()};
      header.has_text = columns.Find(Field::kText).has_value();
      // A row of data may have one cell that reads "text" or "file".
      const bool is_credible =
          columns.field_count() > 1 || parser.FilledCount() > widest_above;
      if (is_credible && (header.has_text || columns.Find(Field::kPath))) {
        header.fields = columns.field_count();
      }
      widest_above = std::max(widest_above, parser.FilledCount());
      // Prose has commas too, so only the first row competes on width.
      if ((header.fields > 0 || row == 0) && header.Rank() > best.Rank()) {
        best = header;
      }
      offset += size;
    }
  }
  if (best.width == 1) best.separator = RowParser::kNoSeparator;
  return best;
}

// Parses the next row that is not blank, and returns its size; 0 at the end.
absl::StatusOr<size_t> ParseNextRow(TextStream& stream, RowParser& parser) {
  while (!stream.window().empty() || !stream.at_end()) {
    absl::StatusOr<size_t> size =
        parser.Parse(stream.window(), stream.at_end());
    if (!size.ok()) return stream.Error(size.status().message());
    if (*size == 0) {
      RETURN_IF_ERROR(stream.Extend());
    } else if (parser.FilledCount() == 0) {
      stream.Consume(*size);
    } else {
      return size;
    }
  }
  return 0;
}

// Whether a row is one of totals or units, as against an empty document.
bool IsAnnotation(absl::Span<const std::string> cells, const Columns& columns) {
  const auto is_blank = [&](Field field) {
    const size_t place = columns.Find(field).value_or(cells.size());
    return place >= cells.size() || cells[place].empty();
  };
  return is_blank(Field::kText) && is_blank(Field::kPath) &&
         (absl::EqualsIgnoreCase(cells[0], "total") ||
          (columns.Find(Field::kId) && is_blank(Field::kId) &&
           is_blank(Field::kTime)));
}

// Whether a row of TSV that quotes hold together would make several whole rows
// without them, as when one text starts with a quote and a later one ends so.
bool MayBeSeveralRows(absl::string_view row, size_t width) {
  size_t lines = 0;
  for (const absl::string_view line :
       absl::StrSplit(row, '\n', absl::SkipWhitespace())) {
    // A leading tab is an indented paragraph.
    if (lines++ > 0 && line[0] == '\t') return false;
    if (std::ranges::count(line, '\t') + size_t{1} != width) return false;
  }
  return lines > 1;
}

// Whether a row repeats the header, as in files that were joined.
bool IsHeaderAgain(absl::Span<const std::string> cells,
                   absl::Span<const std::string> names) {
  return names.size() > 1 && cells.subspan(1) == names.subspan(1) &&
         absl::StrContains(cells[0], names[0]);  // It may follow a BOM.
}

}  // namespace

absl::Status ReadTable(TextStream& stream, const InputOptions& options,
                       RecordFn consume) {
  constexpr int kMostTitleRows = 20;
  const Header header = FindHeader(stream, options, kMostTitleRows + 1);
  stream.Consume(header.offset);
  RowParser parser(header.separator, options.quoting);
  ASSIGN_OR_RETURN(size_t size, ParseNextRow(stream, parser));
  if (size == 0) return absl::OkStatus();
  const std::vector<std::string> names(parser.cells().begin(),
                                       parser.cells().end());
  const size_t named_count = parser.FilledCount();
  const Columns columns(names, options);
  if (!columns.status().ok()) return stream.Error(columns.status().message());

  Record record;
  while (true) {
    stream.Consume(size);
    ASSIGN_OR_RETURN(size, ParseNextRow(stream, parser));
    if (size == 0) return absl::OkStatus();
    const absl::Span<const std::string> cells = parser.cells();
    if (IsHeaderAgain(cells, names)) continue;
    if (header.separator == '\t' && options.quoting == Quoting::kDetect &&
        MayBeSeveralRows(stream.window().substr(0, size), names.size())) {
      return stream.Error(
          "a quote opens here and closes on a later line that looks like a "
          "row; say --quoting none if quotes are text, or else --quoting csv");
    }
    if (cells.size() < named_count || parser.FilledCount() > names.size()) {
      return stream.Error(absl::StrCat(
          "this row has ", cells.size(), " cells and the header has ",
          named_count,
          "; a cell that holds a separator or a line break needs quotes"));
    }
    if (IsAnnotation(cells, columns)) {
      return stream.Error(
          "this row has no text and seems to be a total or a note; delete it, "
          "or give it an id");
    }
    record.origin = stream.Place();
    record.cells.clear();
    for (size_t i = 0; i < std::min(cells.size(), names.size()); ++i) {
      record.cells.push_back({names[i], cells[i]});
    }
    RETURN_IF_ERROR(consume(record));
  }
}

bool StartsWithHeader(const TextStream& stream, const InputOptions& options) {
  // A long sentence may well have ", text," and ", time," in it.
  constexpr size_t kLongestMeanName = 16;
  const Header header = FindHeader(stream, options, 1);
  return header.fields >= 2 && stream.window().find_first_of("\r\n") <=
                                   kLongestMeanName * header.width;
}

}  // namespace docdyn
