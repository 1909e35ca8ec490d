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
#include "core/input/row_parser.h"

namespace docdyn {
namespace {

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
absl::StatusOr<size_t> ParseNextRow(TextStream& stream, RowParser& parser,
                                    size_t width) {
  while (!stream.window().empty() || !stream.at_end()) {
    absl::StatusOr<size_t> size =
        parser.Parse(stream.window(), stream.at_end(), width);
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

// Whether each row starts with a name that the header has no cell for, as R's
// write.table leaves it. A stray separator in a text also adds a cell, but not
// to rows whose first cells are in quotes, or to several rows of TSV alike.
bool HasRowNames(const TextStream& stream, size_t header_size, char separator,
                 size_t width) {
  constexpr int kMostRowsTried = 20;
  absl::string_view rest = stream.window().substr(header_size);
  const bool is_quoted =
      stream.window()[0] == '"' && absl::StartsWith(rest, "\"");
  if (!is_quoted && separator != '\t') return false;
  RowParser parser(separator, Quoting::kDetect);
  int rows = 0;
  bool fills_last_cell = false;
  for (; rows < kMostRowsTried && !rest.empty(); ++rows) {
    const size_t size =
        parser.Parse(rest, stream.at_end(), width + 1).value_or(0);
    if (size == 0 || parser.FilledCount() == 0) break;
    if (parser.cells().size() != width + 1) return false;
    fills_last_cell |= parser.FilledCount() > width;
    rest.remove_prefix(size);
  }
  return fills_last_cell && rows >= (is_quoted ? 1 : 3);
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
  ASSIGN_OR_RETURN(size_t size, ParseNextRow(stream, parser, 0));
  if (size == 0) return absl::OkStatus();
  std::vector<std::string> names(parser.cells().begin(), parser.cells().end());
  size_t named_count = parser.FilledCount();
  if (HasRowNames(stream, size, header.separator, names.size())) {
    names.insert(names.begin(), "row_name");
    ++named_count;
  }
  const Columns columns(names, options);
  if (!columns.status().ok()) return stream.Error(columns.status().message());

  Record record;
  while (true) {
    stream.Consume(size);
    ASSIGN_OR_RETURN(size, ParseNextRow(stream, parser, names.size()));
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
