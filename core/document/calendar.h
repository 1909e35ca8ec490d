#ifndef DOCDYN_CORE_DOCUMENT_CALENDAR_H_
#define DOCDYN_CORE_DOCUMENT_CALENDAR_H_

// Small pieces that the readers of times share.

#include <algorithm>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/string_view.h"
#include "absl/time/civil_time.h"
#include "absl/time/time.h"
#include "core/document/timestamp.h"

namespace docdyn {

inline constexpr int64_t kSecondsPerDay = 86'400;

inline absl::Time InUtc(absl::CivilSecond time) {
  return absl::FromUnixSeconds(time - absl::CivilSecond(1970));
}

// The date and clock at `utc_offset` seconds east of UTC.
inline absl::CivilSecond LocalTime(absl::Time time, int utc_offset = 0) {
  return absl::CivilSecond(1970) + (absl::ToUnixSeconds(time) + utc_offset);
}

inline absl::CivilSecond LocalStart(const Timestamp& time) {
  return LocalTime(time.start, time.utc_offset);
}

inline bool IsDigits(absl::string_view text) {
  return !text.empty() && std::ranges::all_of(text, absl::ascii_isdigit);
}

inline absl::string_view LeadingDigits(absl::string_view text) {
  return text.substr(
      0, std::ranges::find_if_not(text, absl::ascii_isdigit) - text.begin());
}

// The value of up to nine digits.
inline int ValueOfDigits(absl::string_view digits) {
  int value = 0;
  for (const char digit : digits) value = 10 * value + (digit - '0');
  return value;
}

}  // namespace docdyn

#endif  // DOCDYN_CORE_DOCUMENT_CALENDAR_H_
