#include "core/tree/table_layout.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"

namespace docdyn::phylip {
namespace {

// The first tab, or else the first comma or semicolon, that is not in quotes.
char SeparatorOf(absl::string_view header) {
  char found = ' ';
  bool in_quotes = false;
  for (const char c : header) {
    in_quotes ^= c == '"';
    if (in_quotes) continue;
    if (c == '\t') return c;
    if (found == ' ' && (c == ',' || c == ';')) found = c;
  }
  return found;
}

// R turns the name "1-a" into "X1.a" when it heads a column.
bool NamesAgree(std::string row, std::string column) {
  const auto is_ignored = [](char c) {
    return absl::ascii_ispunct(c) || c == ' ';
  };
  std::erase_if(row, is_ignored);
  std::erase_if(column, is_ignored);
  return absl::EqualsIgnoreCase(column, row) || column == "X" + row;
}

}  // namespace

std::optional<TableLayout> TableLayout::Find(LineReader& lines) {
  TableLayout layout = {.separator = SeparatorOf(lines.line())};
  std::vector<std::string> columns;
  for (absl::string_view rest = lines.line(); !rest.empty();) {
    columns.push_back(layout.TakeName(rest));
  }
  std::vector<std::string> rows;
  while (rows.size() <= columns.size() && lines.Next()) {
    absl::string_view line = lines.line();
    rows.push_back(layout.TakeName(line));
  }
  // Anything may be in the corner but a number: without names, the first row
  // of a matrix equals its first column too.
  if (double number = 0; columns.size() == rows.size() + 1 &&
                         !absl::SimpleAtod(columns[0], &number)) {
    columns.erase(columns.begin());
  }
  layout.size = rows.size();
  if (rows.size() < 2 || !std::ranges::equal(rows, columns, NamesAgree)) {
    return std::nullopt;
  }
  return layout;
}

std::string TableLayout::TakeName(absl::string_view& line) const {
  line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
  std::string name;
  for (bool in_quotes = absl::ConsumePrefix(&line, "\""); !line.empty();) {
    const char c = line[0];
    line.remove_prefix(1);
    if (c == separator && !in_quotes) break;
    if (c == '"' && in_quotes && !absl::ConsumePrefix(&line, "\"")) {
      in_quotes = false;
    } else {
      name += c;
    }
  }
  absl::StripAsciiWhitespace(&name);
  return name;
}

void TableLayout::Respell(absl::string_view cells,
                          std::string& distances) const {
  distances.assign(" ").append(cells.data(), cells.size());
  for (char& c : distances) {
    if (c == separator || c == '"') c = ' ';
    // Spreadsheets part cells with semicolons where a comma is the decimal
    // mark.
    if (c == ',' && separator == ';') c = '.';
  }
  absl::StripTrailingAsciiWhitespace(&distances);
}

}  // namespace docdyn::phylip
