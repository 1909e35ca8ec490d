#include "core/input/time_zones.h"

#include <cstddef>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "core/document/calendar.h"

namespace docdyn {

std::string WithZone(absl::string_view text, absl::string_view zone) {
  const std::pair<absl::string_view, absl::string_view> parts =
      absl::StrSplit(zone, '=');
  const bool is_region = absl::StrContains(parts.second, '/');
  return absl::StrReplaceAll(
      text, {{absl::StrCat(" ", parts.first),
              absl::StrCat(is_region ? " " : " UTC", parts.second)}});
}

std::optional<absl::TimeZone> TakeRegion(std::string& text) {
  const size_t slash = text.rfind('/');
  if (slash == std::string::npos) return std::nullopt;
  const size_t begin = text.rfind(' ', slash) + 1;
  const std::string name =
      text.substr(begin, text.find_first_of(" ,", slash) - begin);
  // The name is looked up as a path, which must stay among the system's zones.
  absl::TimeZone zone;
  if (!absl::ascii_isupper(name[0]) || absl::StrContains(name, '.') ||
      !absl::LoadTimeZone(name, &zone)) {
    return std::nullopt;
  }
  text.erase(begin, name.size());
  return zone;
}

Timestamp InZone(Timestamp time, absl::TimeZone zone) {
  if (time.precision != Precision::kInstant || !time.is_plain() ||
      time.utc_offset != 0) {
    return time;
  }
  const absl::CivilSecond clock = LocalStart(time);
  time.start += absl::FromCivil(clock, zone) - InUtc(clock);
  time.utc_offset = zone.At(time.start).offset;
  return time;
}

}  // namespace docdyn
