#ifndef DOCDYN_CORE_BASE_SUGGESTION_H_
#define DOCDYN_CORE_BASE_SUGGESTION_H_

#include <string>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace docdyn {

// "; did you mean NAME?" for the one of `names` that `word` is most likely a
// slip for, or nothing if none is close.
std::string DidYouMean(absl::string_view word,
                       absl::Span<const std::string> names);

}  // namespace docdyn

#endif  // DOCDYN_CORE_BASE_SUGGESTION_H_
