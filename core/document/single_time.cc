#include "core/document/single_time.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "absl/time/civil_time.h"
#include "core/base/status_macros.h"
#include "core/document/calendar.h"
#include "core/document/time_fields.h"

namespace docdyn {
namespace {

absl::Status NoSingleTime() { return absl::InvalidArgumentError(""); }

struct WrittenDate {
  int year = 0;
  int month = 1;
  int day = 1;
  Precision precision = Precision::kDay;
};

absl::StatusOr<WrittenDate> PlaceYearAndMonth(const TimeFields& fields) {
  TimeFields::Number year = fields.date.front();
  TimeFields::Number month = fields.date.back();
  const bool is_named = fields.named_month != 0;
  // "2002.5" may be a fraction of a year.
  if (!is_named && month.mark == '.' && year.digits == 4) return NoSingleTime();
  if (year.digits != 4) std::swap(year, month);
  // "April 18" has no year.
  if (year.digits != 4 || (!is_named && month.digits > 2) ||
      fields.speaks_of_a_day) {
    return NoSingleTime();
  }
  return WrittenDate{year.value, is_named ? fields.named_month : month.value, 1,
                     Precision::kMonth};
}

// Whether three parts are one date, and not a range such as "18-20 April",
// "May 1910-11" or "2002-04/06".
bool HangsTogether(const TimeFields& fields) {
  const TimeFields::Number first = fields.date.front();
  const TimeFields::Number last = fields.date.back();
  if (fields.named_month == 0) {
    // "18.4. 2002" has no mark before its year.
    const char mark = fields.date[1].mark;
    return fields.date[1].digits <= 2 &&
           (mark == last.mark || (mark == '.' && last.mark == '\0'));
  }
  if (fields.numbers_before_month == 1) return true;
  return fields.numbers_before_month == 0 && first.digits <= 2 &&
         (last.mark == first.mark || last.mark == '\0');
}

absl::StatusOr<WrittenDate> PlaceWholeDate(const TimeFields& fields,
                                           DateOrder order) {
  const TimeFields::Number first = fields.date.front();
  const TimeFields::Number last = fields.date.back();
  const bool is_named = fields.named_month != 0;
  const int year_digits = std::max(first.digits, last.digits);
  if (year_digits == 1 || (year_digits == 3 && !is_named) ||
      std::min(first.digits, last.digits) > 2 || !HangsTogether(fields)) {
    return NoSingleTime();
  }
  if (year_digits == 2 && order == DateOrder::kUnknown) {
    return absl::AbortedError("");
  }
  const int middle = is_named ? fields.named_month : fields.date[1].value;
  WrittenDate date = {last.value, middle, first.value};
  if (first.digits > 2 ||
      (year_digits == 2 && order == DateOrder::kYearFirst)) {
    std::swap(date.year, date.day);
  } else if (!is_named && order != DateOrder::kDayFirst) {
    if (order == DateOrder::kMonthFirst || middle > 12) {
      std::swap(date.month, date.day);
    } else if (first.value <= 12 && first.value != middle) {
      return absl::FailedPreconditionError("");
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
  if (count == 3) return PlaceWholeDate(fields, order);
  if (count == 2) return PlaceYearAndMonth(fields);
  if (count != 1 ||
      !IsDigits(absl::StripSuffix(absl::StripSuffix(text, "年"), "년"))) {
    return NoSingleTime();
  }
  return WrittenDate{fields.date[0].value, 1, 1, Precision::kYear};
}

}  // namespace

absl::StatusOr<Timestamp> ParseSingleTime(absl::string_view text,
                                          DateOrder order) {
  const bool is_negative = absl::ConsumePrefix(&text, "-");
  if (is_negative && LeadingDigits(text).size() != 4) return NoSingleTime();
  const std::optional<TimeFields> fields = ScanTimeFields(text);
  if (!fields || (!fields->date.empty() && fields->named_month == 0 &&
                  fields->date[0].mark != '\0')) {
    return NoSingleTime();
  }
  ASSIGN_OR_RETURN(const WrittenDate date, PlaceNumbers(text, *fields, order));
  const absl::CivilDay day(is_negative ? -date.year : date.year, date.month,
                           date.day);
  if (day.month() != date.month || day.day() != date.day) {
    return absl::OutOfRangeError("");
  }
  const absl::Time local =
      InUtc(day) + fields->clock.value_or(absl::ZeroDuration());
  if (((fields->clock || fields->utc_offset) &&
       date.precision != Precision::kDay) ||
      !HasFourDigitYear(local)) {
    return NoSingleTime();
  }
  const int offset = fields->utc_offset.value_or(0);
  return Timestamp{local - absl::Seconds(offset),
                   fields->clock ? Precision::kInstant : date.precision,
                   offset};
}

}  // namespace docdyn
