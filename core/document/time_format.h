#ifndef DOCDYN_CORE_DOCUMENT_TIME_FORMAT_H_
#define DOCDYN_CORE_DOCUMENT_TIME_FORMAT_H_

// Times in a format that the user describes, as for strptime(3).

#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/document/timestamp.h"

namespace docdyn {

// Refuses a format with a part that strptime would read and then ignore.
absl::Status CheckTimeFormat(absl::string_view format);

absl::StatusOr<Timestamp> ParseTimestampAs(absl::string_view text,
                                           const std::string& format);

}  // namespace docdyn

#endif  // DOCDYN_CORE_DOCUMENT_TIME_FORMAT_H_
