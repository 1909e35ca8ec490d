#ifndef DOCDYN_CORE_BASE_MESSAGE_H_
#define DOCDYN_CORE_BASE_MESSAGE_H_

// Pieces of messages that people read.

#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace docdyn {

// Users' text in quotes, shortened and with control characters escaped, so
// that it cannot forge a log line or drive a terminal.
std::string Quoted(absl::string_view text);

// `status` with "`context`: " before its message. OK stays OK.
absl::Status WithContext(const absl::Status& status, absl::string_view context);

// What std::bad_alloc becomes.
inline absl::Status OutOfMemory() {
  return absl::ResourceExhaustedError("there was not enough memory");
}

// Such as "1.5 GB".
std::string FormatBytes(double bytes);

// Such as "40 s", "12 min" or "3.5 h".
std::string FormatSeconds(double seconds);

}  // namespace docdyn

#endif  // DOCDYN_CORE_BASE_MESSAGE_H_
