#ifndef DOCDYN_CORE_INPUT_TIME_ZONES_H_
#define DOCDYN_CORE_INPUT_TIME_ZONES_H_

#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "core/document/timestamp.h"

namespace docdyn {

// `text` with what a zone such as "IST=+05:30" or "ET=America/New_York" means
// in place of its name.
std::string WithZone(absl::string_view text, absl::string_view zone);

// Takes the name of a region, such as "Europe/Paris", out of `text`.
std::optional<absl::TimeZone> TakeRegion(std::string& text);

// An instant that was read as UTC, with the same clock in `zone`. Any other
// time is unchanged.
Timestamp InZone(Timestamp time, absl::TimeZone zone);

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_TIME_ZONES_H_
