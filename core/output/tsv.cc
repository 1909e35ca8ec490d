#include "core/output/tsv.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/base/status_macros.h"

namespace docdyn {
namespace {

bool IsNegativeNumber(absl::string_view text) {
  return text.size() > 1 && text[0] == '-' &&
         absl::ascii_isdigit(text.back()) &&
         text.find_first_not_of("0123456789.", 1) == absl::string_view::npos;
}

bool LooksLikeFormula(absl::string_view text) {
  if (text.empty() || absl::ascii_isalnum(text[0])) return false;
  if (text[0] == '\t' || text[0] == '\r') return true;
  // Some spreadsheets trim cells, and East Asian ones take full-width signs.
  constexpr std::array<absl::string_view, 8> kSigns = {"=",  "+",  "-",  "@",
                                                       "＝", "＋", "－", "＠"};
  const absl::string_view trimmed = absl::StripLeadingAsciiWhitespace(text);
  return !IsNegativeNumber(text) &&
         std::ranges::any_of(kSigns, [&](absl::string_view sign) {
           return absl::StartsWith(trimmed, sign);
         });
}

void AppendCell(std::monostate /*empty*/, std::string& /*text*/) {}

void AppendCell(const std::string& cell, std::string& text) {
  const absl::string_view guard = LooksLikeFormula(cell) ? "'" : "";
  if (std::ranges::none_of(cell, [](char c) {
        return c == '"' || c == '\t' || c == '\n' || c == '\r';
      })) {
    absl::StrAppend(&text, guard, cell);
  } else {
    absl::StrAppend(&text, "\"", guard,
                    absl::StrReplaceAll(cell, {{"\"", "\"\""}}), "\"");
  }
}

void AppendCell(std::integral auto number, std::string& text) {
  absl::StrAppend(&text, number);
}

// In the fewest digits that read back as it.
void AppendCell(double number, std::string& text) {
  if (std::isnan(number)) return;
  // 100000 is shorter as 1e+05, but a count should look like one.
  if (number == std::trunc(number) && std::abs(number) < 1e15) {
    return AppendCell(static_cast<int64_t>(number), text);
  }
  std::array<char, 32> digits;
  text.append(digits.begin(),
              std::to_chars(digits.begin(), digits.end(), number).ptr);
}

void AppendCell(const Timestamp& time, std::string& text) {
  AppendCell(FormatTimestamp(time), text);
}

}  // namespace

std::string TsvHeader(absl::Span<const ColumnInfo> columns) {
  std::vector<Value> names(columns.size());
  std::ranges::transform(columns, names.begin(), &ColumnInfo::name);
  std::string text;
  AppendTsvRow(names, text);
  return text;
}

void AppendTsvRow(absl::Span<const Value> row, std::string& text) {
  for (const Value& value : row) {
    std::visit([&](const auto& cell) { AppendCell(cell, text); }, value);
    text += '\t';
  }
  text.back() = '\n';
}

absl::Status TsvFile::Add(absl::Span<const Value> row) {
  constexpr size_t kBytesPerWrite = size_t{1} << 16;
  AppendTsvRow(row, pending_);
  return pending_.size() < kBytesPerWrite ? absl::OkStatus() : Flush();
}

absl::Status TsvFile::Flush() {
  if (!file_) {
    ASSIGN_OR_RETURN(file_, File::Open(path_, O_WRONLY | O_CREAT | O_TRUNC));
  }
  RETURN_IF_ERROR(file_->Write(pending_));
  pending_.clear();
  return absl::OkStatus();
}

}  // namespace docdyn
