// The format does not say which of its forms a file is in, so each is tried in
// turn. Every row must begin and end with a line, and so a wrong form fails
// within a row or two.

#include "core/tree/phylip_reader.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/tree/line_reader.h"
#include "core/tree/table_layout.h"

namespace docdyn {
namespace phylip {
namespace {

constexpr size_t kNameColumns = 10;

enum class Names { kWord, kTenColumns, kBeforeTab, kTableCell };

// Which parts of each row the file holds.
struct Form {
  const char* name;
  bool lower;
  bool diagonal;
  bool upper;
};

constexpr std::array<Form, 5> kForms = {{
    {"a square", true, true, true},
    {"a lower triangle", true, false, false},
    {"a lower triangle with its diagonal", true, true, false},
    {"an upper triangle", false, false, true},
    {"an upper triangle with its diagonal", false, true, true},
}};

bool IsBlank(char c) { return static_cast<unsigned char>(c) <= ' '; }

absl::string_view TakeWord(absl::string_view& text) {
  text = absl::StripLeadingAsciiWhitespace(text);
  const absl::string_view word = text.substr(
      0, std::ranges::find_if(text, absl::ascii_isspace) - text.begin());
  text.remove_prefix(word.size());
  return word;
}

absl::string_view TakeName(Names names, absl::string_view& line) {
  if (names == Names::kWord) return TakeWord(line);
  const absl::string_view name = line.substr(
      0, names == Names::kTenColumns ? kNameColumns : line.find('\t'));
  line.remove_prefix(name.size());
  return absl::StripAsciiWhitespace(name);
}

// Reads a space and then up to seven digits without a branch for each, which
// is most of the time that a large file takes. Returns where the number ends,
// or null for any other text. Needs eight bytes after the space.
const char* ReadShortInteger(const char* text, uint32_t& value) {
  static_assert(std::endian::native == std::endian::little);
  constexpr uint64_t kEachByte = 0x0101010101010101;
  uint64_t bytes = 0;
  std::memcpy(&bytes, text + 1, sizeof(bytes));
  bytes ^= '0' * kEachByte;
  const uint64_t above_nine =
      (bytes | (bytes + 6 * kEachByte)) & (0xF0 * kEachByte);
  const int digits = std::countr_zero(above_nine) / 8;
  if (*text != ' ' || digits % 8 == 0 || !IsBlank(text[1 + digits])) {
    return nullptr;
  }
  // Adds up neighbouring digits, then pairs, then fours.
  bytes <<= 8 * (8 - digits);
  bytes = (bytes * 10 + (bytes >> 8)) & 0x00FF00FF00FF00FF;
  bytes = (bytes * 100 + (bytes >> 16)) & 0x0000FFFF0000FFFF;
  value = static_cast<uint32_t>(bytes * 10000 + (bytes >> 32));
  return text + 1 + digits;
}

// Arithmetic leaves a distance that should be zero a little to either side.
std::optional<float> ParseDistance(absl::string_view word, bool is_diagonal) {
  const double least = is_diagonal ? -1e-5 : -1e-12;
  absl::ConsumePrefix(&word, "+");
  double value = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
  if (error != std::errc() || end != word.end() || std::isnan(value) ||
      value < least || value > std::numeric_limits<float>::max()) {
    return std::nullopt;
  }
  return value > 0 ? static_cast<float>(value) : 0;
}

// One reading of a file's rows, in one form, into entries of one type.
template <typename Entry>
class Attempt {
 public:
  // `table` matters only for Names::kTableCell.
  Attempt(LineReader& lines, Names names, TableLayout table, Form form,
          Matrix<Entry>& matrix)
      : lines_(lines),
        names_(names),
        table_(table),
        form_(form),
        matrix_(matrix) {}

  absl::StatusOr<std::vector<std::string>> Run() {
    for (size_t row = 0; row < size(); ++row) {
      RETURN_IF_ERROR(ReadRow(row));
      ++progress_;
    }
    if (lines_.Next()) {
      return Malformed(absl::StrCat("there is more after the last of the ",
                                    size(), " rows; a file holds one matrix"));
    }
    ++progress_;
    RETURN_IF_ERROR(CheckLabels());
    ++progress_;
    RETURN_IF_ERROR(CheckCells());
    RETURN_IF_ERROR(Symmetrize());
    RETURN_IF_ERROR(ClearDiagonal());
    return std::move(labels_);
  }

  // Of attempts that fail, the one that got furthest has the error to report.
  size_t progress() const { return progress_; }
  bool needs_floats() const { return needs_floats_; }

 private:
  struct BadCell {
    size_t row, column, line;
    std::string text;
  };

  size_t size() const { return matrix_.rows(); }

  absl::Status Malformed(absl::string_view problem) const {
    return absl::InvalidArgumentError(
        absl::StrCat("line ", lines_.number(), ": ", problem));
  }

  std::string Cell(size_t row, size_t column) const {
    return absl::StrFormat("row %d (%s), column %d (%s)", row + 1,
                           Quoted(labels_[row]), column + 1,
                           Quoted(labels_[column]));
  }

  absl::Status ReadRow(size_t row) {
    if (!lines_.Next()) {
      return Malformed(absl::StrCat("the file ends after ", row, " of its ",
                                    size(), " rows"));
    }
    absl::string_view text = lines_.line();
    const bool is_table = names_ == Names::kTableCell;
    if (is_table) {
      labels_.push_back(table_.TakeName(text));
      table_.Respell(text, respelled_);
      const size_t length = respelled_.size();
      text = absl::string_view(respelled_.append(LineReader::kSlack, ' '))
                 .substr(0, length);
    } else {
      labels_.emplace_back(TakeName(names_, text));
    }
    if (labels_.back().empty()) return Malformed("the row has no name");
    const size_t begin = form_.lower ? 0 : row + (form_.diagonal ? 0 : 1);
    const size_t end = form_.upper ? size() : row + (form_.diagonal ? 1 : 0);
    matrix_.Row(row)[row] = 0;
    size_t column = ReadValues(text, row, begin, end);
    while (column < end && !is_table && lines_.Next()) {
      text = lines_.line();
      // A word that is no number at all is the next row's name.
      absl::string_view peeked = text;
      if (double ignored = 0; !absl::SimpleAtod(TakeWord(peeked), &ignored)) {
        break;
      }
      column = ReadValues(text, row, column, end);
    }
    if (column == end) {
      return needs_floats_ ? absl::OutOfRangeError("") : absl::OkStatus();
    }
    needs_floats_ = false;  // What was read may have been part of a name.
    return Malformed(absl::StrFormat(
        "row %d (%s) has too %s distances: in %s it needs %d", row + 1,
        Quoted(labels_.back()), column < end ? "few" : "many", form_.name,
        end - begin));
  }

  // Returns the next column, which is past `end` if the line holds too much.
  size_t ReadValues(absl::string_view text, size_t row, size_t column,
                    size_t end) {
    Entry* entries = matrix_.Row(row);
    const char* next = text.begin();
    for (; next != text.end(); ++column) {
      if (column == end) return end + 1;
      uint32_t whole = 0;
      if (const char* after = ReadShortInteger(next, whole);
          after != nullptr && whole <= std::numeric_limits<uint16_t>::max()) {
        entries[column] = whole;
        next = after;
        continue;
      }
      absl::string_view rest(next, text.end() - next);
      entries[column] = ReadWord(TakeWord(rest), row, column);
      next = rest.begin();
    }
    return column;
  }

  // A bad value is reported only once the form is known, and with it the cell.
  Entry ReadWord(absl::string_view word, size_t row, size_t column) {
    const std::optional<float> value = ParseDistance(word, row == column);
    if (!value.has_value()) {
      if (!bad_cell_) {
        bad_cell_ = BadCell{row, column, lines_.number(), std::string(word)};
      }
      return 0;
    }
    const auto entry = static_cast<Entry>(
        std::min<float>(*value, std::numeric_limits<Entry>::max()));
    needs_floats_ |= entry != *value;
    return entry;
  }

  absl::Status CheckLabels() const {
    absl::flat_hash_map<absl::string_view, size_t> rows;
    for (size_t row = 0; row < size(); ++row) {
      const auto [first, is_new] = rows.emplace(labels_[row], row);
      if (!is_new) {
        return absl::InvalidArgumentError(
            absl::StrFormat("rows %d and %d are both named %s",
                            first->second + 1, row + 1, Quoted(labels_[row])));
      }
    }
    return absl::OkStatus();
  }

  absl::Status CheckCells() const {
    if (bad_cell_) {
      return absl::InvalidArgumentError(absl::StrFormat(
          "line %d: %s is %s, but a distance is a finite number of zero or "
          "more, such as 12 or 0.5",
          bad_cell_->line, Cell(bad_cell_->row, bad_cell_->column),
          Quoted(bad_cell_->text)));
    }
    return absl::OkStatus();
  }

  // It may hold rounding errors, which are tiny beside the rest of their rows.
  absl::Status ClearDiagonal() {
    constexpr double kTiny = 1e-5;
    for (size_t row = 0; row < size(); ++row) {
      Entry* entries = matrix_.Row(row);
      if (entries[row] == 0) continue;
      if (entries[row] > kTiny * *std::max_element(entries, entries + size())) {
        return absl::InvalidArgumentError(
            absl::StrCat(Cell(row, row), " is ", entries[row],
                         ", but the diagonal must be zero"));
      }
      entries[row] = 0;
    }
    return absl::OkStatus();
  }

  // Makes the entries on both sides of the diagonal equal, if they may be.
  bool Reconcile(Entry& lower, Entry& upper) const {
    if (!form_.upper) upper = lower;
    if (!form_.lower) lower = upper;
    if (lower == upper) return true;
    // Doubles that differ in their last digits may round to adjacent floats.
    if (std::nextafter(static_cast<float>(lower), static_cast<float>(upper)) !=
        upper) {
      return false;
    }
    lower = upper = std::min(lower, upper);
    return true;
  }

  // Goes tile by tile, so that reading down a column stays in the cache.
  absl::Status Symmetrize() {
    constexpr size_t kTile = 64;
    for (size_t top = 0; top < size(); top += kTile) {
      for (size_t left = 0; left <= top; left += kTile) {
        for (size_t row = top; row < std::min(size(), top + kTile); ++row) {
          for (size_t column = left; column < std::min(row, left + kTile);
               ++column) {
            Entry& lower = matrix_.Row(row)[column];
            Entry& upper = matrix_.Row(column)[row];
            if (!Reconcile(lower, upper)) return Asymmetric(row, column);
          }
        }
      }
    }
    return absl::OkStatus();
  }

  absl::Status Asymmetric(size_t row, size_t column) const {
    return absl::InvalidArgumentError(absl::StrFormat(
        "the matrix is not symmetric: %s is %.7g, but %s is %.7g",
        Cell(row, column), matrix_.Row(row)[column], Cell(column, row),
        matrix_.Row(column)[row]));
  }

  LineReader& lines_;
  const Names names_;
  const TableLayout table_;
  std::string respelled_;
  const Form form_;
  Matrix<Entry>& matrix_;
  std::vector<std::string> labels_;
  std::optional<BadCell> bad_cell_;
  size_t progress_ = 0;
  bool needs_floats_ = false;
};

class Reader {
 public:
  Reader(const File& file, uint64_t bytes, AdmitMatrixFn admit)
      : file_(file), bytes_(bytes), admit_(admit) {}

  absl::StatusOr<LabeledMatrix> Read() {
    RETURN_IF_ERROR(ReadHeader());
    RETURN_IF_ERROR(admit_(size_, size_ * size_ * sizeof(uint16_t)));
    {
      Matrix<uint16_t> whole(size_, size_);
      auto labels = TryForms(whole);
      if (labels.ok())
        return LabeledMatrix{*std::move(labels), std::move(whole)};
      if (!needs_floats_) return labels.status();
    }
    RETURN_IF_ERROR(admit_(size_, size_ * size_ * sizeof(float)));
    Matrix<float> real(size_, size_);
    ASSIGN_OR_RETURN(std::vector<std::string> labels, TryForms(real));
    return LabeledMatrix{std::move(labels), std::move(real)};
  }

 private:
  absl::Status ReadHeader() {
    LineReader lines(file_, bytes_);
    if (!lines.Next()) {
      RETURN_IF_ERROR(lines.status());
      return absl::InvalidArgumentError(
          "the file is empty, or a pipe, which cannot be read twice");
    }
    absl::string_view rest = lines.line();
    const absl::string_view count = TakeWord(rest);
    // Some programs give the rows and the columns.
    absl::ConsumeSuffix(&rest, count);
    constexpr size_t kMostRows = 100'000'000;
    if (!absl::SimpleAtoi(count, &size_) || size_ == 0 || size_ > kMostRows ||
        !TakeWord(rest).empty()) {
      return ReadTableHeader(lines);
    }
    // A long first word may be ten columns of name that run into a distance.
    rest = lines.Next() ? lines.line() : "";
    if (TakeWord(rest).size() > kNameColumns) std::swap(names_[0], names_[1]);
    return lines.status();
  }

  absl::Status ReadTableHeader(LineReader& lines) {
    const std::string problem = absl::StrCat(
        "line ", lines.number(),
        ": a PHYLIP distance file begins with its number of rows, and a table "
        "with the names of all its rows in their order, not ",
        Quoted(lines.line()));
    const std::optional<TableLayout> table = TableLayout::Find(lines);
    RETURN_IF_ERROR(lines.status());
    if (!table) return absl::InvalidArgumentError(problem);
    table_ = *table;
    size_ = table->size;
    names_ = {Names::kTableCell};
    return absl::OkStatus();
  }

  template <typename Entry>
  absl::StatusOr<std::vector<std::string>> TryForms(Matrix<Entry>& matrix) {
    absl::Status error;
    size_t furthest = 0;
    for (const Names names : names_) {
      for (const Form form : kForms) {
        LineReader lines(file_, bytes_);
        lines.Next();
        Attempt<Entry> attempt(lines, names, table_, form, matrix);
        auto labels = attempt.Run();
        RETURN_IF_ERROR(lines.status());
        needs_floats_ = attempt.needs_floats();
        if (labels.ok() || needs_floats_) return labels;
        if (error.ok() || attempt.progress() > furthest) {
          error = labels.status();
          furthest = attempt.progress();
        }
      }
    }
    return error;
  }

  const File& file_;
  const uint64_t bytes_;
  const AdmitMatrixFn admit_;
  size_t size_ = 0;
  TableLayout table_;
  std::vector<Names> names_ = {Names::kWord, Names::kTenColumns,
                               Names::kBeforeTab};
  bool needs_floats_ = false;
};

}  // namespace
}  // namespace phylip

absl::StatusOr<LabeledMatrix> ReadPhylipMatrix(const Path& path,
                                               AdmitMatrixFn admit) {
  ASSIGN_OR_RETURN(const File file, File::Open(path, O_RDONLY));
  ASSIGN_OR_RETURN(const uint64_t bytes, file.Size());
  auto matrix = phylip::Reader(file, bytes, admit).Read();
  RETURN_IF_ERROR(WithContext(matrix.status(), Quoted(path.string())));
  return matrix;
}

}  // namespace docdyn
