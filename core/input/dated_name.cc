#include "core/input/dated_name.h"

#include <optional>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "core/document/time_format.h"
#include "core/document/timestamp.h"
#include "core/input/file_format.h"

namespace docdyn {
namespace {

// Longest first. '9' is a digit, and '-' or ':' any separator.
constexpr absl::string_view kDateShapes[] = {"9999-99-99T99:99:99",
                                             "9999-99-99-99:99:99",
                                             "9999-99-99T999999",
                                             "9999-99-99-999999",
                                             "9999-99-99T99:99",
                                             "9999-99-99-99:99",
                                             "9999-99-99T9999",
                                             "99999999T999999",
                                             "99999999-999999",
                                             "99999999999999",
                                             "99999999T9999",
                                             "999999999999",
                                             "9999-99-99",
                                             "99-99-9999",
                                             "99999999",
                                             "9999-99"};

// The start of `text` with the separators of `shape`, if it has that shape.
std::optional<std::string> MatchShape(absl::string_view text,
                                      absl::string_view shape) {
  if (text.size() < shape.size() ||
      (text.size() > shape.size() && absl::ascii_isdigit(text[shape.size()]))) {
    return std::nullopt;
  }
  std::string date(shape);
  for (size_t i = 0; i < shape.size(); ++i) {
    const bool fits = shape[i] == '9'   ? absl::ascii_isdigit(text[i])
                      : shape[i] == 'T' ? text[i] == 'T'
                                        : absl::StrContains("-_.: ", text[i]);
    if (!fits) return std::nullopt;
    if (shape[i] == '9') date[i] = text[i];
  }
  return date;
}

bool IsPlausibleDate(absl::string_view date) {
  const absl::StatusOr<Timestamp> time = ParseTimestamp(date);
  if (!time.ok()) return absl::IsFailedPrecondition(time.status());
  // Twelve digits that are no date would be read as milliseconds.
  const std::string year = FormatTimestamp(*time).substr(0, 4);
  return year >= "1500" && year < "2100" &&
         (absl::StartsWith(date, year) || absl::EndsWith(date, year));
}

// Such as "18 April 2002" or "2002-4-8", but no serial number.
bool IsWrittenDate(absl::string_view name) {
  if (name.find_first_of("-. ") == absl::string_view::npos) return false;
  const absl::StatusOr<Timestamp> time = ParseTimestamp(name);
  if (absl::IsFailedPrecondition(
          time.status())) {  // As "1-2-2002" and "1.2.3".
    return name.size() - name.find_last_not_of("0123456789") == 5;
  }
  return time.ok() && IsPlausibleDate(name) &&
         (time->precision == Precision::kDay || absl::ascii_isalpha(name[0]));
}

}  // namespace

std::string FindDateInName(absl::string_view name) {
  for (size_t i = 0; i < name.size(); ++i) {
    if (!absl::ascii_isdigit(name[i]) ||
        (i > 0 && absl::ascii_isdigit(name[i - 1]))) {
      continue;
    }
    for (const absl::string_view shape : kDateShapes) {
      const std::optional<std::string> date = MatchShape(name.substr(i), shape);
      if (date && IsPlausibleDate(*date)) return *date;
    }
  }
  return "";
}

std::string TimeInFileName(const Path& path, const InputOptions& options) {
  const Path name = UnpackedName(path.filename());
  const std::string stem = name.stem();
  std::string date = FindDateInName(name.native());
  if (date.empty() && IsWrittenDate(stem)) date = stem;
  if (options.time_format.empty()) return date;
  for (size_t end = stem.size();
       end > 0 && end >= date.size() && end != std::string::npos;
       end = stem.find_last_of("-_. ", end - 1)) {
    std::string start = stem.substr(0, end);
    if (ParseTimestampAs(start, options.time_format).ok()) return start;
  }
  return date;
}

}  // namespace docdyn
