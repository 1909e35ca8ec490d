#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/time/civil_time.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/document/calendar.h"
#include "core/document/time_fields.h"
#include "core/document/timestamp.h"

namespace docdyn {
namespace {

absl::Status NotATime(absl::string_view text) {
  return absl::InvalidArgumentError(
      absl::StrCat("cannot read ", Quoted(text), " as a time"));
}

// Reads a count since 1970. Its length tells its unit, for any time from 1973
// to 2286 in seconds and from 2001 in the finer units.
std::optional<absl::Time> ParseEpoch(absl::string_view text) {
  const std::pair<absl::string_view, absl::string_view> number =
      absl::StrSplit(text, absl::MaxSplits('.', 1));
  const absl::string_view digits = absl::StripPrefix(number.first, "-");
  if (!IsDigits(digits) ||
      !(number.second.empty() || IsDigits(number.second))) {
    return std::nullopt;
  }
  const size_t length = digits.size();
  const char* unit = length == 9 || length == 10    ? "s"
                     : length == 12 || length == 13 ? "ms"
                     : length == 16                 ? "us"
                     : length == 19                 ? "ns"
                                                    : nullptr;
  absl::Duration elapsed;
  if (unit == nullptr ||
      !absl::ParseDuration(absl::StrCat(text, unit), &elapsed)) {
    return std::nullopt;
  }
  return absl::UnixEpoch() + absl::Floor(elapsed, absl::Nanoseconds(1));
}

struct WrittenDate {
  int year = 0;
  int month = 1;
  int day = 1;
  Precision precision = Precision::kDay;
};

absl::StatusOr<WrittenDate> PlaceYearAndMonth(absl::string_view text,
                                              const TimeFields& fields) {
  TimeFields::Number year = fields.date.front();
  TimeFields::Number month = fields.date.back();
  if (year.digits != 4) std::swap(year, month);
  // "April 18" has no year, and "2002.5" may be a fraction of one.
  if (year.digits != 4 ||
      (fields.named_month == 0 && absl::StrContains(text, '.'))) {
    return NotATime(text);
  }
  return WrittenDate{year.value,
                     fields.named_month != 0 ? fields.named_month : month.value,
                     1, Precision::kMonth};
}

absl::StatusOr<WrittenDate> PlaceWholeDate(absl::string_view text,
                                           const TimeFields& fields,
                                           DateOrder order) {
  const TimeFields::Number first = fields.date.front();
  const TimeFields::Number last = fields.date.back();
  const int year_digits = std::max(first.digits, last.digits);
  if (year_digits != 2 && year_digits != 4) return NotATime(text);
  if (year_digits == 2 && order == DateOrder::kUnknown) {
    return absl::FailedPreconditionError(
        absl::StrCat("cannot tell which number in ", Quoted(text),
                     " is the year (from 1969 to 2068)"));
  }
  const bool is_named = fields.named_month != 0;
  const int middle = is_named ? fields.named_month : fields.date[1].value;
  WrittenDate date = {last.value, middle, first.value};
  if (first.digits == 4 ||
      (year_digits == 2 && order == DateOrder::kYearFirst)) {
    std::swap(date.year, date.day);
  } else if (!is_named && order != DateOrder::kDayFirst) {
    if (order == DateOrder::kMonthFirst || middle > 12) {
      std::swap(date.month, date.day);
    } else if (first.value <= 12 && first.value != middle) {
      return absl::FailedPreconditionError(
          absl::StrCat("cannot tell the day from the month in ", Quoted(text)));
    }
  }
  if (year_digits == 2) date.year += date.year < 69 ? 2000 : 1900;
  return date;
}

// Decides which number is the year, the month and the day.
absl::StatusOr<WrittenDate> PlaceNumbers(absl::string_view text,
                                         const TimeFields& fields,
                                         DateOrder order) {
  const size_t count = fields.date.size() + (fields.named_month != 0 ? 1 : 0);
  if (count == 3) return PlaceWholeDate(text, fields, order);
  if (count == 2) return PlaceYearAndMonth(text, fields);
  if (count != 1 || !IsDigits(text)) return NotATime(text);
  return WrittenDate{fields.date[0].value, 1, 1, Precision::kYear};
}

absl::StatusOr<Timestamp> ParseCalendarTime(absl::string_view text,
                                            DateOrder order) {
  const std::optional<TimeFields> fields = ScanTimeFields(text);
  if (!fields) return NotATime(text);
  ASSIGN_OR_RETURN(const WrittenDate date, PlaceNumbers(text, *fields, order));
  const absl::CivilDay day(date.year, date.month, date.day);
  if (day.month() != date.month || day.day() != date.day) {
    return absl::InvalidArgumentError(
        absl::StrCat("there is no such date as ", Quoted(text)));
  }
  const absl::Time midnight =
      absl::UnixEpoch() + absl::Hours(24 * (day - absl::CivilDay(1970)));
  if (!fields->clock) return Timestamp{midnight, date.precision};
  if (date.precision != Precision::kDay ||
      !HasFourDigitYear(midnight + *fields->clock)) {
    return NotATime(text);
  }
  const int offset = fields->utc_offset.value_or(0);
  return Timestamp{midnight + *fields->clock - absl::Seconds(offset),
                   Precision::kInstant, offset};
}

}  // namespace

absl::StatusOr<Timestamp> ParseTimestamp(absl::string_view text,
                                         DateOrder order,
                                         absl::string_view /*locale*/) {
  text = absl::StripAsciiWhitespace(text);
  if (const size_t slash = text.find('/');
      slash != absl::string_view::npos && slash == text.rfind('/')) {
    const auto bound = [](absl::string_view side) -> std::optional<Timestamp> {
      const absl::StatusOr<Timestamp> time = ParseTimestamp(side);
      return time.ok() ? std::optional(*time) : std::nullopt;
    };
    const absl::string_view first = text.substr(0, slash);
    const absl::string_view last = text.substr(slash + 1);
    const auto is_bound = [&](absl::string_view side) {
      return side == ".." || (side.size() >= 4 && bound(side));
    };
    if (is_bound(first) && is_bound(last)) {
      if (const auto period = Between(bound(first), bound(last)))
        return *period;
    }
  }
  if (absl::ConsumeSuffix(&text, "~")) {
    ASSIGN_OR_RETURN(Timestamp time, ParseTimestamp(text));
    time.guess = '~';
    return time;
  }
  // A column of whole numbers with gaps in it is often saved as "2002.0".
  if (IsDigits(absl::StripSuffix(text, ".0"))) absl::ConsumeSuffix(&text, ".0");
  // 200204181222 is a date and a clock, not milliseconds in 1976.
  const bool is_compact =
      text.size() == 12 && IsDigits(text) &&
      (text.substr(0, 2) == "19" || text.substr(0, 2) == "20");
  if (const std::optional<absl::Time> time = ParseEpoch(text);
      time && !is_compact) {
    return Timestamp{*time};
  }
  if (absl::StartsWith(text, "-")) return NotATime(text);
  return ParseCalendarTime(text, order);
}

}  // namespace docdyn
