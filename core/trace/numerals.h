#ifndef DOCDYN_CORE_TRACE_NUMERALS_H_
#define DOCDYN_CORE_TRACE_NUMERALS_H_

#include <optional>

#include "absl/strings/string_view.h"

namespace docdyn::tracing {

// The value of a folded numeral term in any script's digits, or none for such
// as 5:50 or 1.2.3. `decimal_comma` only decides what 1.234 and 1,234 mean.
std::optional<double> ParseNumeral(absl::string_view text, bool decimal_comma);

}  // namespace docdyn::tracing

#endif  // DOCDYN_CORE_TRACE_NUMERALS_H_
