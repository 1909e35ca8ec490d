#include "core/input/dated_name.h"

#include <optional>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/document/calendar.h"
#include "core/document/time_format.h"
#include "core/document/timestamp.h"
#include "core/input/file_format.h"

namespace docdyn {
namespace {

// Longest first. '9' is a digit, and '-', '_' or ':' any separator.
constexpr absl::string_view kDateShapes[] = {"9999-99-99T99:99:99",
                                             "9999-99-99_99:99:99",
                                             "9999-99-99T999999",
                                             "9999-99-99_999999",
                                             "9999-99-99T99:99",
                                             "9999-99-99_99:99",
                                             "9999-99-99T9999",
                                             "99999999T999999",
                                             "99999999-999999",
                                             "99999999999999",
                                             "99999999T9999",
                                             "999999999999",
                                             "9999-99-99",
                                             "99-99-9999",
                                             "99999999",
                                             "9999-99"};

constexpr absl::string_view kDayShapes[] = {"9999-99-99", "99-99-9999",
                                            "99999999"};

// The start of `text` with the separators of `shape`, if it has that shape.
std::optional<std::string> MatchShape(absl::string_view text,
                                      absl::string_view shape) {
  if (text.size() < shape.size() ||
      (text.size() > shape.size() && absl::ascii_isdigit(text[shape.size()]))) {
    return std::nullopt;
  }
  std::string date(shape);
  for (size_t i = 0; i < shape.size(); ++i) {
    const bool fits = shape[i] == '9'   ? absl::ascii_isdigit(text[i])
                      : shape[i] == 'T' ? text[i] == 'T'
                                        : absl::StrContains("-_.: ", text[i]);
    if (!fits) return std::nullopt;
    if (shape[i] == '9') date[i] = text[i];
  }
  return date;
}

// A clock such as " at 9.30.15" or "_0930pm" at the start of `rest`, written
// for ParseTimestamp; or empty, if it has neither "at" nor "am" or "pm".
std::string SpokenClock(absl::string_view rest) {
  const auto take_separator = [&] {
    const bool found = !rest.empty() && absl::StrContains("-_.: T", rest[0]);
    if (found) rest.remove_prefix(1);
    return found || absl::ConsumePrefix(&rest, "\u202F");
  };
  while (take_separator()) {
  }
  const bool says_at = absl::ConsumePrefix(&rest, "at") && take_separator();
  std::string clock;
  for (int part = 0; part < 3 && !LeadingDigits(rest).empty(); ++part) {
    absl::StrAppend(&clock, part == 0 ? "" : ":", LeadingDigits(rest));
    rest.remove_prefix(LeadingDigits(rest).size());
    take_separator();
  }
  if (IsDigits(clock) && (clock.size() == 3 || clock.size() == 5)) {
    clock.insert(0, "0");
  }
  const std::string half = absl::AsciiStrToLower(rest.substr(0, 2));
  if (!clock.empty() && (half == "am" || half == "pm") &&
      (rest.size() == 2 || !absl::ascii_isalpha(rest[2]))) {
    return clock + half;
  }
  return says_at && absl::StrContains(clock, ':') ? clock : "";
}

// An offset such as "+0530" at the start of `rest`; or empty.
absl::string_view OffsetInName(absl::string_view rest) {
  const bool has_sign =
      absl::StartsWith(rest, "+") || absl::StartsWith(rest, "-");
  if (!has_sign || LeadingDigits(rest.substr(1)).size() != 4) return "";
  // After a dash it could as well be a serial number.
  const absl::string_view minutes = rest.substr(3, 2);
  return (minutes == "00" || minutes == "30" || minutes == "45") &&
                 rest.substr(1, 2) <= "14"
             ? rest.substr(0, 5)
             : "";
}

bool IsPlausibleDate(absl::string_view date, absl::string_view locale = "") {
  const absl::StatusOr<Timestamp> time = ParseTimestamp(date, {}, locale);
  if (!time.ok()) return absl::IsFailedPrecondition(time.status());
  // "post 2019" and "1850-57" are more likely numbered than dated, but not
  // "2002 Q2" or "18-20 April 2002".
  if (!time->is_plain() && time->precision == Precision::kYear) return false;
  // Twelve digits that are no date would be read as milliseconds.
  const std::string year = FormatTimestamp(*time).substr(0, 4);
  return year >= "1500" && year < "2100" &&
         (absl::StartsWith(date, year) || absl::EndsWith(date, year));
}

bool HasYear(absl::string_view name) {
  for (size_t at = 0; at < name.size();) {
    const size_t count = LeadingDigits(name.substr(at)).size();
    if (count == 4 && name.substr(at, 2) >= "15" && name.substr(at, 2) <= "20")
      return true;
    at += count + 1;
  }
  return false;
}

// Such as "18 April 2002" or "2002-4-8", but no serial number.
bool IsWrittenDate(absl::string_view name, absl::string_view locale) {
  // Spares most names the search through other languages' months.
  if (name.find_first_of("-. ") == absl::string_view::npos || !HasYear(name)) {
    return false;
  }
  const absl::StatusOr<Timestamp> time = ParseTimestamp(name, {}, locale);
  // Reading it will ask for the language.
  if (absl::StrContains(time.status().message(), "--locale")) {
    return absl::ascii_isdigit(name[0]) && absl::ascii_isdigit(name.back());
  }
  if (absl::IsFailedPrecondition(
          time.status())) {  // As "1-2-2002" and "1.2.3".
    return name.size() - name.find_last_not_of("0123456789") == 5;
  }
  return time.ok() && IsPlausibleDate(name, locale) &&
         (time->precision == Precision::kDay || !absl::ascii_isdigit(name[0]));
}

std::string DateAtStart(absl::string_view text) {
  for (const absl::string_view shape : kDayShapes) {
    const std::optional<std::string> day = MatchShape(text, shape);
    const std::string clock = day ? SpokenClock(text.substr(shape.size())) : "";
    if (clock.empty() || !IsPlausibleDate(*day)) continue;
    std::string time = absl::StrCat(*day, " ", clock);
    if (!absl::IsInvalidArgument(ParseTimestamp(time).status())) return time;
  }
  for (const absl::string_view shape : kDateShapes) {
    const std::optional<std::string> date = MatchShape(text, shape);
    if (!date || !IsPlausibleDate(*date)) continue;
    // EDTF's seasons look like serial numbers.
    if (shape == "9999-99" && date->substr(5) > "12") continue;
    return absl::StrCat(*date, absl::StrContains(shape, 'T')
                                   ? OffsetInName(text.substr(shape.size()))
                                   : "");
  }
  return "";
}

}  // namespace

std::string FindDateInName(absl::string_view name) {
  for (size_t i = 0; i < name.size(); ++i) {
    if (!absl::ascii_isdigit(name[i]) ||
        (i > 0 && absl::ascii_isdigit(name[i - 1]))) {
      continue;
    }
    std::string date = DateAtStart(name.substr(i));
    if (!date.empty()) return date;
  }
  return "";
}

std::string TimeInFileName(const Path& path, const InputOptions& options) {
  const Path name = UnpackedName(path.filename());
  const std::string stem = name.stem();
  std::string date = FindDateInName(name.native());
  if (date.empty() && IsWrittenDate(stem, options.locale)) date = stem;
  if (options.time_format.empty()) return date;
  for (size_t end = stem.size();
       end > 0 && end >= date.size() && end != std::string::npos;
       end = stem.find_last_of("-_. ", end - 1)) {
    std::string start = stem.substr(0, end);
    if (ParseTimestampAs(start, options.time_format).ok()) return start;
  }
  return date;
}

}  // namespace docdyn
