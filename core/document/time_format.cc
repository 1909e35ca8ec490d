#include "core/document/time_format.h"

#include <algorithm>
#include <cstdint>
#include <ctime>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/time/civil_time.h"
#include "absl/time/time.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"

namespace docdyn {
namespace {

// A format is as precise as the smallest step that changes what it prints.
Precision PrecisionOf(const std::string& format) {
  const absl::TimeZone utc = absl::UTCTimeZone();
  const absl::CivilSecond base(2001, 1, 1);
  const auto shows = [&](absl::CivilSecond other) {
    return absl::FormatTime(format, absl::FromCivil(other, utc), utc) !=
           absl::FormatTime(format, absl::FromCivil(base, utc), utc);
  };
  return shows(absl::CivilHour(base) + 1)    ? Precision::kInstant
         : shows(absl::CivilDay(base) + 1)   ? Precision::kDay
         : shows(absl::CivilMonth(base) + 1) ? Precision::kMonth
                                             : Precision::kYear;
}

std::optional<Timestamp> ScanFormatted(const std::string& text,
                                       const std::string& format) {
  // strptime has no negative counts, and would apply this machine's zone.
  if (int64_t seconds = 0; format == "%s") {
    if (!absl::SimpleAtoi(text, &seconds)) return std::nullopt;
    return Timestamp{absl::FromUnixSeconds(seconds)};
  }
  std::tm fields = {.tm_mday = 1, .tm_year = 70};
  if (strptime(text.c_str(), format.c_str(), &fields) !=
      text.c_str() + text.size()) {
    return std::nullopt;
  }
  const absl::CivilDay day(1900 + fields.tm_year, 1 + fields.tm_mon,
                           fields.tm_mday);
  if (day.day() != fields.tm_mday) return std::nullopt;
  Timestamp time = {absl::FromTM(fields, absl::UTCTimeZone()),
                    PrecisionOf(format)};
  if (time.precision == Precision::kInstant) {
    time.utc_offset = static_cast<int>(fields.tm_gmtoff);
    time.start -= absl::Seconds(time.utc_offset);
  }
  return time;
}

}  // namespace

absl::Status CheckTimeFormat(absl::string_view format) {
  // Its conversions' letters, without flags such as that of %-d.
  std::string letters;
  for (size_t at = format.find('%'); at < format.size();
       at = format.find('%', at + 1)) {
    at = std::min(format.find_first_not_of("-_^#EO0123456789", at + 1),
                  format.size() - 1);
    letters += format[at];
  }
  const auto has = [&](const char* any) {
    return letters.find_first_of(any) != std::string::npos;
  };
  if (has("Zf")) {
    return absl::InvalidArgumentError(
        "%Z and %f cannot be read; zone names and fractions of a second need "
        "no --time-format");
  }
  if (has("GgVUW"))
    return absl::InvalidArgumentError("week numbers cannot be read");
  if (has("pP") && !has("Il")) {
    return absl::InvalidArgumentError("%p needs the hour as %I");
  }
  if (has("s") && format != "%s") {
    return absl::InvalidArgumentError("%s must be the whole format");
  }
  return absl::OkStatus();
}

absl::StatusOr<Timestamp> ParseTimestampAs(absl::string_view text,
                                           const std::string& format) {
  RETURN_IF_ERROR(CheckTimeFormat(format));
  const std::optional<Timestamp> time =
      ScanFormatted(std::string(absl::StripAsciiWhitespace(text)), format);
  if (time && HasFourDigitYear(time->start + absl::Seconds(time->utc_offset)))
    return *time;
  return absl::InvalidArgumentError(absl::StrCat(
      "the time ", Quoted(text), " does not fit the format ", Quoted(format)));
}

}  // namespace docdyn
