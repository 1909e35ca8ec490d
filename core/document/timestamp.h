#ifndef DOCDYN_CORE_DOCUMENT_TIMESTAMP_H_
#define DOCDYN_CORE_DOCUMENT_TIMESTAMP_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace docdyn {

// From coarse to fine.
enum class Precision { kYear, kMonth, kDay, kInstant };

// When a document appeared, as exactly as its source says. That is always a
// period, from begin() up to end(); the members record how it was written.
struct Timestamp {
  enum class Extent {
    kSingle,  // The one year, month, day or instant at `start`.
    kRange,   // From that one to the one at `last`, inclusive.
    kUpTo,    // That one or any earlier: "../1540".
    kFrom,    // That one or any later: "1540/..".
  };

  // The bounds. An open end is absl::InfinitePast() or InfiniteFuture(), and an
  // instant lasts a nanosecond. A guess is widened on each side, by 5 years, 2
  // months or 3 days according to its precision.
  absl::Time begin() const;
  absl::Time end() const;

  bool Overlaps(const Timestamp& other) const {
    return begin() < other.end() && other.begin() < end();
  }

  // Whether it is one year, month, day or instant, and no guess.
  bool is_plain() const { return extent == Extent::kSingle && guess == '\0'; }

  // The first date written: the instant, or the start of the day, month or
  // year. Unlike begin(), it is always finite.
  absl::Time start;
  Precision precision = Precision::kInstant;
  // Seconds east of UTC, as written; it decides which day an instant is on.
  // Only instants and plain days have one.
  int utc_offset = 0;
  Extent extent = Extent::kSingle;
  absl::Time last = absl::UnixEpoch();  // For kRange only.
  // EDTF's mark: '~' for approximate, '?' for uncertain, '%' for both; or none.
  char guess = '\0';

  friend bool operator==(const Timestamp&, const Timestamp&) = default;
};

// The period from the start of `first` to the end of `last`, of which one may
// be absent. Empty if they are the wrong way round.
std::optional<Timestamp> Between(const std::optional<Timestamp>& first,
                                 const std::optional<Timestamp>& last);

// Whether FormatTimestamp can write it: the years -9999 to 9999.
bool HasFourDigitYear(absl::Time local_time);

// ISO 8601 at the time's own precision: "2002", "2002-04", "2002-04-18" or
// "2002-04-18T12:22:00-04:00". Ranges and guesses are in its extension EDTF:
// "1520/1540", "../1540", "1530~". ParseTimestamp reads it back unchanged.
std::string FormatTimestamp(const Timestamp& time);

// How to read a date such as 01/02/03.
enum class DateOrder { kUnknown, kDayFirst, kMonthFirst, kYearFirst };

// Reads the usual ways of writing a time. One without a zone is in UTC. A date
// that only an `order` can settle is FAILED_PRECONDITION without one: that
// includes every two-digit year, which is then taken to be from 1969 to 2068.
// A month's name may be in any language; `locale`, such as "pl", says which.
absl::StatusOr<Timestamp> ParseTimestamp(absl::string_view text,
                                         DateOrder order = DateOrder::kUnknown,
                                         absl::string_view locale = "");

}  // namespace docdyn

#endif  // DOCDYN_CORE_DOCUMENT_TIMESTAMP_H_
