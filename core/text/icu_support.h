#ifndef DOCDYN_CORE_TEXT_ICU_SUPPORT_H_
#define DOCDYN_CORE_TEXT_ICU_SUPPORT_H_

#include <unicode/utf8.h>
#include <unicode/utypes.h>

#include <cstddef>
#include <cstdint>
#include <new>

#include "absl/strings/string_view.h"

namespace docdyn {

// For calls that only a lack of memory can fail, as ICU's data is linked in.
inline void CheckIcu(UErrorCode error) {
  if (U_FAILURE(error)) throw std::bad_alloc();
}

// Removes the first character of `text`, which is not empty, and returns it.
// Bytes that are not UTF-8 give U+FFFD.
inline UChar32 TakeCharacter(absl::string_view& text) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  size_t length = 0;
  UChar32 c = 0;
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): inside ICU's macro.
  U8_NEXT_OR_FFFD(bytes, length, text.size(), c);
  text.remove_prefix(length);
  return c;
}

// The first character of `text`, or 0 if it is empty.
inline UChar32 FirstCharacter(absl::string_view text) {
  return text.empty() ? 0 : TakeCharacter(text);
}

// Removes the last character of `text`, which is not empty, and returns it.
inline UChar32 TakeLastCharacter(absl::string_view& text) {
  size_t start = text.size() - 1;
  while (start > 0 && U8_IS_TRAIL(text[start])) --start;
  const UChar32 c = FirstCharacter(text.substr(start));
  text = text.substr(0, start);
  return c;
}

}  // namespace docdyn

#endif  // DOCDYN_CORE_TEXT_ICU_SUPPORT_H_
