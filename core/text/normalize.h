#ifndef DOCDYN_CORE_TEXT_NORMALIZE_H_
#define DOCDYN_CORE_TEXT_NORMALIZE_H_

#include <string>

#include "absl/strings/string_view.h"

namespace docdyn {

// Unicode's NFC of UTF-8 text: one spelling for each accented letter.
std::string Compose(absl::string_view text);

// Unicode's NFKC_Casefold: also without case, ligatures or invisible marks.
std::string Fold(absl::string_view text);

}  // namespace docdyn

#endif  // DOCDYN_CORE_TEXT_NORMALIZE_H_
