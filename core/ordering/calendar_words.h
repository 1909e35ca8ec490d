#ifndef DOCDYN_CORE_ORDERING_CALENDAR_WORDS_H_
#define DOCDYN_CORE_ORDERING_CALENDAR_WORDS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/types/span.h"

namespace docdyn {

// What a word may be in a date. A field is 0 unless the word can be that.
struct CalendarWord {
  bool is_number() const { return number != 0; }
  bool is_year() const { return number >= 1000; }
  bool is_day() const { return number >= 1 && number <= 31; }

  int16_t number = 0;  // A whole one that could be a day, month or year.
  int8_t month = 0;
  int8_t weekday = 0;
  int8_t day = 0;               // In a whole date, such as "18.04.2002".
  bool makes_month = false;     // Of the number before it, as in "4 月".
  bool has_two_digits = false;  // As months and days have in ISO 8601.
  bool is_short = false;        // It may join parts of a date, as "de" does.
};

// Reads each of a cluster's `words`. The names of months and weekdays are
// ICU's, in the one language of which the most occur.
std::vector<CalendarWord> ReadCalendarWords(
    absl::Span<const std::string> words);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_CALENDAR_WORDS_H_
