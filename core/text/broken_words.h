#ifndef DOCDYN_CORE_TEXT_BROKEN_WORDS_H_
#define DOCDYN_CORE_TEXT_BROKEN_WORDS_H_

#include <optional>
#include <string>

#include "absl/strings/string_view.h"

namespace docdyn {

// Whether `text` ends with a letter or digit and then a hyphen, or a sign that
// printers and OCR use for one.
bool EndsAsBrokenWord(absl::string_view text);

// `text` with the words that are broken at its line ends joined, even where
// those line ends have since become spaces; or nothing, if it has none.
std::optional<std::string> WithWholeWords(absl::string_view text);

}  // namespace docdyn

#endif  // DOCDYN_CORE_TEXT_BROKEN_WORDS_H_
