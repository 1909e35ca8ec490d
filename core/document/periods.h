#ifndef DOCDYN_CORE_DOCUMENT_PERIODS_H_
#define DOCDYN_CORE_DOCUMENT_PERIODS_H_

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/document/timestamp.h"

namespace docdyn {

// Reads a date, range or guess, as EDTF and catalogues write them. `text` is in
// lower case, with English months. Errors are as for ParseSingleTime.
absl::StatusOr<Timestamp> ParsePeriod(absl::string_view text, DateOrder order);

}  // namespace docdyn

#endif  // DOCDYN_CORE_DOCUMENT_PERIODS_H_
