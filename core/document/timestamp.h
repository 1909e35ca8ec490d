#ifndef DOCDYN_CORE_DOCUMENT_TIMESTAMP_H_
#define DOCDYN_CORE_DOCUMENT_TIMESTAMP_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace docdyn {

// From coarse to fine.
enum class Precision { kYear, kMonth, kDay, kInstant };

// When a document appeared, as exactly as its source says.
struct Timestamp {
  // The instant, or the start of the day, month or year in UTC.
  absl::Time start;
  Precision precision = Precision::kInstant;
  // Seconds east of UTC, as written; it decides which day an instant is on.
  int utc_offset = 0;

  friend bool operator==(const Timestamp&, const Timestamp&) = default;
};

// Whether FormatTimestamp can write it.
bool HasFourDigitYear(absl::Time local_time);

// ISO 8601 at the time's own precision: "2002", "2002-04", "2002-04-18" or
// "2002-04-18T12:22:00-04:00". ParseTimestamp reads it back unchanged.
std::string FormatTimestamp(const Timestamp& time);

// How to read a date such as 01/02/03.
enum class DateOrder { kUnknown, kDayFirst, kMonthFirst, kYearFirst };

// Reads the usual ways of writing a time. One without a zone is in UTC. A date
// that only an `order` can settle is FAILED_PRECONDITION without one: that
// includes every two-digit year, which is then taken to be from 1969 to 2068.
absl::StatusOr<Timestamp> ParseTimestamp(absl::string_view text,
                                         DateOrder order = DateOrder::kUnknown);

}  // namespace docdyn

#endif  // DOCDYN_CORE_DOCUMENT_TIMESTAMP_H_
