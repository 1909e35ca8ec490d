#ifndef DOCDYN_CORE_DOCUMENT_TIME_FIELDS_H_
#define DOCDYN_CORE_DOCUMENT_TIME_FIELDS_H_

#include <cstddef>
#include <optional>

#include "absl/container/inlined_vector.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace docdyn {

// The parts of a written time, before its numbers are given their places.
struct TimeFields {
  struct Number {
    int value = 0;
    int digits = 0;
    char mark = '\0';  // The '-', '/', '.' or '_' before it, if any.
  };

  absl::InlinedVector<Number, 3> date;  // In the order written.
  int named_month = 0;                  // From 1; or 0 if it is not in words.
  size_t numbers_before_month = 0;
  bool speaks_of_a_day = false;         // With a weekday or an ordinal.
  std::optional<absl::Duration> clock;  // Since midnight.
  std::optional<int> utc_offset;        // In seconds.
};

// The number, from 1, of the month that a lower-case English word spells or
// abbreviates; or 0.
int EnglishMonth(absl::string_view word);

// Empty if any of `text` is not understood.
std::optional<TimeFields> ScanTimeFields(absl::string_view text);

}  // namespace docdyn

#endif  // DOCDYN_CORE_DOCUMENT_TIME_FIELDS_H_
