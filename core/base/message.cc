#include "core/base/message.h"

#include <unicode/utf8.h>

#include <cstddef>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"

namespace docdyn {

std::string Quoted(absl::string_view text) {
  constexpr size_t kMostBytes = 200;
  size_t end = std::min(text.size(), kMostBytes);
  // Cutting before a continuation byte would split a character.
  while (end > 0 && end < text.size() && U8_IS_TRAIL(text[end])) --end;
  const std::string escaped = absl::StrReplaceAll(
      absl::Utf8SafeCEscape(text.substr(0, end)), {{"\\'", "'"}});
  return absl::StrCat("\"", escaped, end < text.size() ? "...\"" : "\"");
}

absl::Status WithContext(const absl::Status& status,
                         absl::string_view context) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat(context, ": ", status.message())};
}

std::string FormatBytes(double bytes) {
  if (bytes < 1000) return absl::StrFormat("%.0f bytes", bytes);
  for (const char* unit : {"kB", "MB", "GB"}) {
    bytes /= 1000;
    if (bytes < 1000) return absl::StrFormat("%.1f %s", bytes, unit);
  }
  return absl::StrFormat("%.1f TB", bytes / 1000);
}

std::string FormatSeconds(double seconds) {
  if (seconds < 10) return absl::StrFormat("%.1f s", seconds);
  if (seconds < 120) return absl::StrFormat("%.0f s", seconds);
  if (seconds < 7200) return absl::StrFormat("%.0f min", seconds / 60);
  return absl::StrFormat("%.1f h", seconds / 3600);
}

}  // namespace docdyn
