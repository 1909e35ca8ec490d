// Tries the readings of a written time, the cheapest first.

#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/document/date_words.h"
#include "core/document/periods.h"
#include "core/document/single_time.h"
#include "core/document/time_numbers.h"
#include "core/document/timestamp.h"

namespace docdyn {
namespace {

// Gives its message to an error of ParseSingleTime or ParsePeriod.
absl::StatusOr<Timestamp> Explained(absl::StatusOr<Timestamp> time,
                                    absl::string_view text) {
  switch (time.status().code()) {
    case absl::StatusCode::kOk:
      return time;
    case absl::StatusCode::kOutOfRange:
      return absl::InvalidArgumentError(
          absl::StrCat("there is no such date as ", Quoted(text)));
    case absl::StatusCode::kFailedPrecondition:
      return absl::FailedPreconditionError(
          absl::StrCat("cannot tell the day from the month in ", Quoted(text)));
    case absl::StatusCode::kAborted:
      return absl::FailedPreconditionError(
          absl::StrCat("cannot tell which number in ", Quoted(text),
                       " is the year (from 1969 to 2068)"));
    default:
      return absl::InvalidArgumentError(
          absl::StrCat("cannot read ", Quoted(text), " as a time"));
  }
}

absl::StatusOr<Timestamp> ParseLoneNumeral(absl::string_view numeral) {
  if (IsYearNumeral(numeral)) {
    return Explained(
        ParseSingleTime(absl::StripSuffix(numeral, ".0"), DateOrder::kUnknown),
        numeral);
  }
  UnitEvidence evidence;
  evidence.Add(numeral);
  ASSIGN_OR_RETURN(const TimeUnit unit, evidence.Unit());
  return ParseNumeral(numeral, unit);
}

}  // namespace

absl::StatusOr<Timestamp> ParseTimestamp(absl::string_view text,
                                         DateOrder order,
                                         absl::string_view locale) {
  // The search for a range takes time quadratic in the length.
  constexpr size_t kLongestTime = 200;
  text = absl::StripAsciiWhitespace(text);
  if (IsNumeral(text)) return ParseLoneNumeral(text);
  absl::StatusOr<Timestamp> time = ParseSingleTime(text, order);
  if (time.ok() && locale.empty()) return time;
  if (text.size() > kLongestTime) return Explained(time, text);
  const std::string plain = PlainDateText(text);
  if (locale.empty()) {
    time = ParsePeriod(plain, order);
    if (!absl::IsInvalidArgument(time.status()) &&
        !absl::IsOutOfRange(time.status())) {
      return Explained(time, text);
    }
  }
  ASSIGN_OR_RETURN(const std::string english, InEnglish(plain, locale));
  return Explained(ParsePeriod(english, order), text);
}

}  // namespace docdyn
