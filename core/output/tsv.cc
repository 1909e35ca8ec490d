#include "core/output/tsv.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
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

}  // namespace

void Tsv::Add(absl::string_view text) {
  const absl::string_view guard = LooksLikeFormula(text) ? "'" : "";
  if (std::ranges::none_of(text, [](char c) {
        return c == '"' || c == '\t' || c == '\n' || c == '\r';
      })) {
    absl::StrAppend(&text_, guard, text, "\t");
  } else {
    absl::StrAppend(&text_, "\"", guard,
                    absl::StrReplaceAll(text, {{"\"", "\"\""}}), "\"\t");
  }
}

void Tsv::Add(double number) {
  if (!std::isnan(number)) {
    // 100000 is shorter as 1e+05, but a count should look like one.
    const bool whole = number == std::trunc(number) && std::abs(number) < 1e15;
    std::array<char, 32> digits;
    char* const end =
        whole ? std::to_chars(digits.begin(), digits.end(),
                              static_cast<int64_t>(number))
                    .ptr
              : std::to_chars(digits.begin(), digits.end(), number).ptr;
    text_.append(digits.begin(), end);
  }
  text_ += '\t';
}

void Tsv::Add(const Timestamp& time) { Add(FormatTimestamp(time)); }

absl::Status TsvFile::FlushIfLong() {
  constexpr size_t kLongBytes = size_t{1} << 16;
  return text().size() < kLongBytes ? absl::OkStatus() : Flush();
}

absl::Status TsvFile::Flush() {
  if (!file_) {
    ASSIGN_OR_RETURN(file_, File::Open(path_, O_WRONLY | O_CREAT | O_TRUNC));
  }
  RETURN_IF_ERROR(file_->Write(text()));
  Clear();
  return absl::OkStatus();
}

}  // namespace docdyn
