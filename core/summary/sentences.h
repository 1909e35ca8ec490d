#ifndef DOCDYN_CORE_SUMMARY_SENTENCES_H_
#define DOCDYN_CORE_SUMMARY_SENTENCES_H_

#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace docdyn {

// The sentences of `text`, which is valid UTF-8, as parts of it without the
// white space around them. These are Unicode's sentences, except that they run
// across wrapped lines, and that initials and English abbreviations are
// recognised. Thread-safe.
absl::StatusOr<std::vector<absl::string_view>> SplitSentences(
    absl::string_view text);

}  // namespace docdyn

#endif  // DOCDYN_CORE_SUMMARY_SENTENCES_H_
