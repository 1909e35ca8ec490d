#ifndef DOCDYN_CORE_DOCUMENT_SINGLE_TIME_H_
#define DOCDYN_CORE_DOCUMENT_SINGLE_TIME_H_

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/document/timestamp.h"

namespace docdyn {

// Reads one year, month, day or instant, in numbers or English words. Errors
// have no message, as most only mean that another reading is to be tried:
// OUT_OF_RANGE for a day that no calendar has, FAILED_PRECONDITION if it takes
// an order of day and month, ABORTED if it takes one for a two-digit year, and
// otherwise INVALID_ARGUMENT.
absl::StatusOr<Timestamp> ParseSingleTime(absl::string_view text,
                                          DateOrder order);

}  // namespace docdyn

#endif  // DOCDYN_CORE_DOCUMENT_SINGLE_TIME_H_
