#ifndef DOCDYN_CORE_DOCUMENT_TIME_NUMBERS_H_
#define DOCDYN_CORE_DOCUMENT_TIME_NUMBERS_H_

// Times that are a bare number. 2005082818 is an hour in 2005, a second in 2033
// or a millisecond in 1970, and only its whole column can tell which.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/document/timestamp.h"

namespace docdyn {

enum class TimeUnit {
  kUnknown,
  kSeconds,  // This and the next three count from 1970.
  kMilliseconds,
  kMicroseconds,
  kNanoseconds,
  kCalendar,  // yyyymmdd, and any hh, mm and ss.
  kYears,     // With a fraction.
  kSpreadsheetDays,
};

// Whether `text` is digits, with any minus sign and fraction.
bool IsNumeral(absl::string_view text);

// Whether a numeral is a whole number of up to four digits, such as "2002.0".
bool IsYearNumeral(absl::string_view numeral);

absl::StatusOr<Timestamp> ParseNumeral(absl::string_view numeral,
                                       TimeUnit unit);

// Works out the one unit of a column of numerals, in constant memory.
class UnitEvidence {
 public:
  // Years are no evidence, and should not be added.
  void Add(absl::string_view numeral);

  // An error if no unit fits all the numerals, or several do.
  absl::StatusOr<TimeUnit> Unit() const;

 private:
  void AddCount(absl::string_view numeral, int64_t value);
  absl::StatusOr<TimeUnit> UnitOfCounts() const;
  absl::Status Doubt(absl::string_view question) const;

  std::string example_;
  size_t count_ = 0;

  size_t years_ = 0;        // Such as 2015.30.
  size_t year_months_ = 0;  // Those that could be months, such as 2015.03.
  size_t calendar_ = 0;     // Those that could be yyyymmdd and so on.
  size_t early_hours_ = 0;  // Of those, yyyymmddhh before 1900.
  std::string not_calendar_;
  std::string calendar_day_;  // A numeral that could be yyyymmdd.

  int64_t least_ = std::numeric_limits<int64_t>::max();
  int64_t most_ = std::numeric_limits<int64_t>::min();
  int64_t divisor_ = 0;  // The greatest common one.
  // For seconds, milliseconds and microseconds: a numeral that is recent in it.
  std::string recent_[3];
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_DOCUMENT_TIME_NUMBERS_H_
