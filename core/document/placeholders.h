#ifndef DOCDYN_CORE_DOCUMENT_PLACEHOLDERS_H_
#define DOCDYN_CORE_DOCUMENT_PLACEHOLDERS_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "absl/types/span.h"
#include "core/document/timestamp.h"

namespace docdyn {

// Programs write 1970-01-01, 0001-01-01, 9999-12-31 and the like for "no date".
// Returns the places, ascending, of such times among those of one cluster. One
// that lies near the cluster's other dates is taken to be real.
std::vector<size_t> FindPlaceholderTimes(
    absl::Span<const std::optional<Timestamp>> times);

}  // namespace docdyn

#endif  // DOCDYN_CORE_DOCUMENT_PLACEHOLDERS_H_
