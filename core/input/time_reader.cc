#include "core/input/time_reader.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/document/time_format.h"

namespace docdyn {
namespace {

absl::string_view TimeAdvice(absl::string_view text,
                             const absl::Status& error) {
  if (absl::IsFailedPrecondition(error)) {
    return "say --date-order dmy, mdy or ymd";
  }
  if (double days = 0;
      absl::SimpleAtod(text, &days) && days >= 1e4 && days < 1e5) {
    return "if it is a spreadsheet's day number, format the column as dates; "
           "if seconds, say --time-format %s";
  }
  return "write it like 2002-04-18T12:22:00Z, leave it empty, or describe it "
         "with --time-format";
}

}  // namespace

bool IsMissing(absl::string_view cell) {
  constexpr absl::string_view kWords[] = {
      "",     "-",    "?",       "\\N",    "0000-00-00", "0000-00-00 00:00:00",
      "#N/A", "n/a",  "na",      "nan",    "nat",        "n.d.",
      "none", "null", "undated", "unknown"};
  return std::ranges::any_of(kWords, [&](absl::string_view word) {
    return absl::EqualsIgnoreCase(cell, word);
  });
}

absl::StatusOr<Timestamp> TimeReader::Parse(absl::string_view text,
                                            DateOrder order) const {
  return options_.time_format.empty()
             ? ParseTimestamp(text, order)
             : ParseTimestampAs(text, options_.time_format);
}

absl::StatusOr<Timestamp> TimeReader::Read(absl::string_view text) {
  absl::StatusOr<Timestamp> time = Parse(text, options_.date_order);
  if (time.ok()) RETURN_IF_ERROR(Learn(text));
  if (absl::IsFailedPrecondition(time.status()) && has_learned_order()) {
    time = Parse(text, learned_);
  }
  if (time.ok() || !options_.time_format.empty()) return time;
  return absl::Status(time.status().code(),
                      absl::StrCat(time.status().message(), "; ",
                                   TimeAdvice(text, time.status())));
}

absl::Status TimeReader::Learn(absl::string_view text) {
  const bool starts_with_year =
      std::ranges::all_of(text.substr(0, 4), absl::ascii_isdigit);
  if (starts_with_year || options_.date_order != DateOrder::kUnknown) {
    return absl::OkStatus();
  }
  const bool day_first = Parse(text, DateOrder::kDayFirst).ok();
  if (day_first == Parse(text, DateOrder::kMonthFirst).ok()) {
    return absl::OkStatus();
  }
  const DateOrder order =
      day_first ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
  if (has_learned_order() && order != learned_) {
    return absl::InvalidArgumentError(
        absl::StrCat(Quoted(text), " and ", Quoted(evidence_),
                     " have the day and the month in opposite orders"));
  }
  learned_ = order;
  evidence_.assign(text.data(), text.size());
  return absl::OkStatus();
}

std::string TimeReader::Combine(absl::string_view date,
                                absl::string_view time) const {
  if (IsMissing(time)) return std::string(date);
  const bool is_clock = absl::StrContains(time.substr(0, 3), ':');
  if (is_clock && IsMissing(date)) return "";
  std::string both = absl::StrCat(date, " ", time);
  return !is_clock && absl::IsInvalidArgument(
                          Parse(both, options_.date_order).status())
             ? std::string(time)
             : both;
}

}  // namespace docdyn
