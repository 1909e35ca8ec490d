#include "core/text/normalize.h"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "core/text/icu_support.h"

namespace docdyn {
namespace {

std::string Normalize(const icu::Normalizer2* (*form)(UErrorCode&),
                      absl::string_view text) {
  UErrorCode error = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = form(error);
  CheckIcu(error);
  std::string result;
  icu::StringByteSink<std::string> sink(&result);
  normalizer->normalizeUTF8(0, icu::StringPiece(text.data(), text.size()), sink,
                            nullptr, error);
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
