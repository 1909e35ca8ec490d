#include "core/text/normalize.h"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "core/text/icu_support.h"

namespace docdyn {
namespace {

// Sorting a run of combining marks takes quadratic time, so text is normalised
// in parts. They end where that changes nothing, except in a run of marks far
// longer than any language has.
size_t FirstPartSize(const icu::Normalizer2& normalizer,
                     absl::string_view text) {
  constexpr size_t kLeastBytes = 256;
  size_t size = std::min(kLeastBytes, text.size());
  while (size < text.size() && U8_IS_TRAIL(text[size])) ++size;
  for (absl::string_view rest = text.substr(size);
       !rest.empty() && size < 2 * kLeastBytes &&
       !normalizer.hasBoundaryBefore(TakeCharacter(rest));) {
    size = text.size() - rest.size();
  }
  return size;
}

std::string Normalize(const icu::Normalizer2* (*form)(UErrorCode&),
                      absl::string_view text) {
  UErrorCode error = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = form(error);
  CheckIcu(error);
  std::string result;
  icu::StringByteSink<std::string> sink(&result);
  while (!text.empty()) {
    const size_t size = FirstPartSize(*normalizer, text);
    normalizer->normalizeUTF8(0, icu::StringPiece(text.data(), size), sink,
                              nullptr, error);
    text.remove_prefix(size);
  }
  CheckIcu(error);
  return result;
}

// Such text needs none of ICU's data.
bool IsAscii(absl::string_view text) {
  return std::all_of(text.begin(), text.end(), absl::ascii_isascii);
}

}  // namespace

std::string Compose(absl::string_view text) {
  if (IsAscii(text)) return std::string(text);
  return Normalize(icu::Normalizer2::getNFCInstance, text);
}

std::string Fold(absl::string_view text) {
  if (IsAscii(text)) return absl::AsciiStrToLower(text);
  return Normalize(icu::Normalizer2::getNFKCCasefoldInstance, text);
}

}  // namespace docdyn
