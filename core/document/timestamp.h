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

// ISO 8601 at the time's own precision: "2002", "2002-04", "2002-04-18" or
// "2002-04-18T12:22:00-04:00". ParseTimestamp reads it back unchanged.
std::string FormatTimestamp(const Timestamp& time);

// Reads any unambiguous way of writing a time. One without a zone is in UTC.
absl::StatusOr<Timestamp> ParseTimestamp(absl::string_view text);

}  // namespace docdyn

#endif  // DOCDYN_CORE_DOCUMENT_TIMESTAMP_H_
