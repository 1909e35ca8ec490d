#include "core/input/time_reader.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/time/civil_time.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/document/calendar.h"
#include "core/document/single_time.h"
#include "core/document/time_format.h"
#include "core/input/time_zones.h"
#include "core/text/word_list.h"

namespace docdyn {
namespace {

absl::Status Unsettled() { return absl::FailedPreconditionError(""); }

// The digits of a clock that has nothing else, such as "930"; or empty.
absl::string_view BareClock(absl::string_view time) {
  time = absl::StripSuffix(time, ".0");
  return time.size() <= 6 && IsDigits(time) ? time : "";
}

// Whether a cell beside a date is a number too long for a clock.
bool IsWholeTimeNumeral(absl::string_view time) {
  return LeadingDigits(absl::StripPrefix(time, "-")).size() > 6 &&
         IsNumeral(time);
}

// The clock of a time that a spreadsheet or database put on its day zero; or
// empty.
std::string ClockOnDayZero(const Timestamp& time) {
  constexpr absl::CivilDay kZeros[] = {
      absl::CivilDay(1899, 12, 30), absl::CivilDay(1899, 12, 31),
      absl::CivilDay(1900),         absl::CivilDay(1904),
      absl::CivilDay(1970),         absl::CivilDay(1),
      absl::CivilDay(2000)};
  if (time.precision != Precision::kInstant ||
      std::ranges::count(kZeros, absl::CivilDay(LocalStart(time))) == 0) {
    return "";
  }
  return FormatTimestamp(time).substr(sizeof("1900-01-01"));
}

bool CountsFrom1970(TimeUnit unit) {
  return unit >= TimeUnit::kSeconds && unit <= TimeUnit::kNanoseconds;
}

}  // namespace

bool IsMissing(absl::string_view cell) {
  constexpr absl::string_view kWords[] = {
      "",
      "-",
      "--",
      "?",
      "\\N",
      "0000-00-00",
      "0000-00-00 00:00:00",
      "#N/A",
      "n/a",
      "na",
      "<na>",
      "nan",
      "nat",
      "n.d.",
      "[n.d.]",
      "n.d",
      "n/d",
      "tba",
      "tbc",
      "tbd",
      "s.d.",
      "s.a.",
      "o.j.",
      "none",
      "null",
      "undated",
      "no date",
      "unknown",
      "xxxx",
      "invalid date",
      "-9223372036854775808"};  // NumPy's missing time, as a number.
  if (cell.empty()) return true;
  if (cell[0] >= '1' && cell[0] <= '9') return false;
  return std::ranges::any_of(kWords, [&](absl::string_view word) {
    return cell.size() == word.size() && absl::EqualsIgnoreCase(cell, word);
  });
}

absl::Status CheckZone(absl::string_view zone) {
  const absl::string_view name = zone.substr(0, zone.find('='));
  const absl::string_view offset = zone.substr(name.size());
  std::string sample = WithZone(absl::StrCat("2000-01-01 00:00 ", name), zone);
  if (!name.empty() && std::ranges::all_of(name, absl::ascii_isalpha) &&
      (absl::StartsWith(offset, "=+") || absl::StartsWith(offset, "=-") ||
       TakeRegion(sample)) &&
      ParseTimestamp(sample).ok()) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      "write a zone like IST=+05:30 or ET=America/New_York");
}

absl::Status TimeReader::Observe(const WrittenTime& written) {
  if (!options_.time_format.empty()) return absl::OkStatus();
  const absl::string_view clock = BareClock(written.time);
  widest_clock_ = std::max(widest_clock_, clock.size() + clock.size() % 2);
  // A whole time beside a date replaces it.
  RETURN_IF_ERROR(ObserveCell(IsWholeTimeNumeral(written.time) ? written.time
                                                               : written.date));
  // One with a four-digit year shows its order, unless that is a day zero's.
  if (written.time.size() > sizeof("10.05.30 pm") && !IsNumeral(written.time) &&
      !absl::StrContains(written.time, "1899")) {
    RETURN_IF_ERROR(ObserveCell(written.time));
  }
  RETURN_IF_ERROR(ObserveCell(written.not_before));
  return ObserveCell(written.not_after);
}

absl::Status TimeReader::ObserveCell(absl::string_view text) {
  if (text.empty()) return absl::OkStatus();
  if (!IsNumeral(text)) {
    year_spans_.Add(text);
    return options_.date_order == DateOrder::kUnknown ? order_.Add(text)
                                                      : absl::OkStatus();
  }
  if (options_.time_unit == TimeUnit::kUnknown && !IsYearNumeral(text) &&
      !IsMissing(text)) {
    numerals_.Add(text);
    // Eight digits that make a date need not wait: few counts are so small.
    if (!std::exchange(has_numerals_, true) && text.size() == 8 &&
        numerals_.Unit().value_or(TimeUnit::kUnknown) == TimeUnit::kCalendar) {
      unit_ = TimeUnit::kCalendar;
    }
  }
  return absl::OkStatus();
}

absl::Status TimeReader::Settle() {
  const bool settles_unit = has_numerals_ && unit_ == TimeUnit::kUnknown;
  const bool settles_clock = widest_clock_ > 0 && clock_width_ == 0;
  if (settles_unit) {
    ASSIGN_OR_RETURN(unit_, numerals_.Unit());
  }
  if (settles_clock) clock_width_ = widest_clock_;
  if (settles_unit || settles_clock || settlements_ == 0) ++settlements_;
  return absl::OkStatus();
}

absl::Status TimeReader::Verify() const {
  if (has_numerals_) {
    ASSIGN_OR_RETURN(const TimeUnit unit, numerals_.Unit());
    if (unit != unit_) {
      return absl::InvalidArgumentError(
          "the first times suggest one unit and the later ones another; say "
          "--time-unit s, ms, us or ns");
    }
  }
  if (clock_width_ != widest_clock_) {
    return absl::InvalidArgumentError(
        "the later times of day have more digits than the first ones; write "
        "them like 09:30, or say --ignore-column time");
  }
  RETURN_IF_ERROR(year_spans_.Check());
  RETURN_IF_ERROR(order_.CheckHalfConverted());
  return order_.CheckSpellings();
}

absl::StatusOr<Timestamp> TimeReader::Read(absl::string_view text) {
  if (!IsNumeral(text)) RETURN_IF_ERROR(Observe({.date = std::string(text)}));
  return ParseWords(text);
}

TimeReader::MaybeTime TimeReader::Interpret(const WrittenTime& written) const {
  MaybeTime time = IsMissing(written.time) ? ParseCell(written.date)
                                           : JoinDateAndTime(written);
  if (!time.ok()) return time;
  if (const std::optional<Timestamp>& found = *time; found) {
    return IsMissing(written.zone) ? time : ApplyZone(written, *found);
  }
  ASSIGN_OR_RETURN(const auto first, ParseCell(written.not_before));
  ASSIGN_OR_RETURN(const auto last, ParseCell(written.not_after));
  const std::optional<Timestamp> period = Between(first, last);
  if (period || !first || !last) return period;
  return absl::InvalidArgumentError(
      absl::StrCat("no time is both not before ", Quoted(written.not_before),
                   " and not after ", Quoted(written.not_after)));
}

// Whether a cell that was read as UTC says so, by a zone or as a count.
bool TimeReader::SaysUtc(absl::string_view cell) const {
  const std::string& format = options_.time_format;
  if (!format.empty()) return format == "%s" || absl::StrContains(format, "%z");
  if (IsNumeral(cell)) {
    return CountsFrom1970(options_.time_unit) || CountsFrom1970(unit_);
  }
  // A second zone is not heeded.
  return std::ranges::any_of(
      std::array{"", "2000-01-01 "}, [&](const char* day) {
        const auto time = ParseWords(absl::StrCat(day, cell, " EST"));
        return time.ok() && time->precision == Precision::kInstant &&
               time->utc_offset == 0;
      });
}

TimeReader::MaybeTime TimeReader::ApplyZone(const WrittenTime& written,
                                            const Timestamp& time) const {
  if (time.precision != Precision::kInstant || time.utc_offset != 0 ||
      SaysUtc(IsMissing(written.time) ? written.date : written.time)) {
    return time;
  }
  std::string sample = absl::StrCat(
      "2000-01-01T00:00:00 ", absl::ascii_isdigit(written.zone[0]) ? "+" : "",
      absl::StripSuffix(written.zone, ".0"));
  for (const std::string& zone : options_.zones)
    sample = WithZone(sample, zone);
  if (const auto region = TakeRegion(sample)) return InZone(time, *region);
  if (const auto fixed = ParseSingleTime(sample, {}); fixed.ok()) {
    return InZone(time, absl::FixedTimeZone(fixed->utc_offset));
  }
  return absl::InvalidArgumentError(
      absl::StrCat("cannot read ", Quoted(written.zone),
                   " as a time zone; write it like -05:00 or America/New_York, "
                   "or leave out its column with --ignore-column"));
}

TimeReader::MaybeTime TimeReader::ParseCell(absl::string_view text) const {
  if (IsMissing(text)) return std::nullopt;
  if (options_.time_format.empty() && IsNumeral(text)) return ParseNumber(text);
  return ParseWords(text);
}

TimeReader::MaybeTime TimeReader::ParseNumber(absl::string_view numeral) const {
  if (options_.time_unit != TimeUnit::kUnknown) {
    return ParseNumeral(numeral, options_.time_unit);
  }
  const absl::string_view whole = absl::StripSuffix(numeral, ".0");
  if (IsAmong(whole, " -1 -9 -99 -999 -9999 ")) return std::nullopt;
  if (IsYearNumeral(numeral) && whole != "0") return ParseWords(numeral);
  if (whole == "0") {
    if (settlements_ == 0) return Unsettled();
    if (!CountsFrom1970(unit_)) return ParseWords(numeral);
  }
  if (unit_ == TimeUnit::kUnknown) return Unsettled();
  return ParseNumeral(numeral, unit_);
}

absl::StatusOr<Timestamp> TimeReader::ParseWords(absl::string_view text) const {
  if (!options_.time_format.empty()) {
    return ParseTimestampAs(text, options_.time_format);
  }
  std::string zoned(text);
  for (const std::string& zone : options_.zones) zoned = WithZone(zoned, zone);
  const std::optional<absl::TimeZone> region = TakeRegion(zoned);
  absl::StatusOr<Timestamp> time = ParseTimestamp(
      zoned,
      options_.date_order == DateOrder::kUnknown ? order_.order()
                                                 : options_.date_order,
      options_.locale);
  if (time.ok() && region) return InZone(*time, *region);
  if (time.ok() || absl::StrContains(time.status().message(), " --")) {
    return time;
  }
  return absl::Status(time.status().code(),
                      absl::StrCat(time.status().message(), "; ",
                                   Advice(zoned, time.status())));
}

std::string TimeReader::Advice(absl::string_view text,
                               const absl::Status& error) const {
  if (absl::IsFailedPrecondition(error)) {
    return absl::StrContains(error.message(), "is the year")
               ? "say --date-order dmy, mdy or ymd"
               : "say --date-order dmy or mdy";
  }
  for (const absl::string_view word : absl::StrSplit(text, ' ')) {
    if (word.size() < 2 || !std::ranges::all_of(word, absl::ascii_isupper)) {
      continue;
    }
    const auto time = ParseTimestamp(WithZone(text, absl::StrCat(word, "=+0")),
                                     DateOrder::kUnknown, options_.locale);
    if (time.ok() ? time->precision != Precision::kInstant
                  : !absl::IsFailedPrecondition(time.status())) {
      continue;
    }
    return absl::StrCat("if ", word,
                        " is a time zone, say which, as in --zone IST=+05:30 "
                        "or --zone ET=America/New_York");
  }
  return "write it like 2002-04-18T12:22:00Z, 1520/1540 or c. 1530, or leave "
         "it empty; if every time has this form, describe it with "
         "--time-format";
}

TimeReader::MaybeTime TimeReader::JoinDateAndTime(
    const WrittenTime& written) const {
  if (!options_.time_format.empty()) {
    MaybeTime both = ParseCell(absl::StrCat(written.date, " ", written.time));
    MaybeTime alone = ParseCell(written.time);
    if (both.ok() || alone.ok()) return both.ok() ? both : alone;
    return IsMissing(written.date) ? std::optional<Timestamp>() : both;
  }
  if (const absl::string_view digits = BareClock(written.time);
      !digits.empty()) {
    if (clock_width_ == 0) return Unsettled();
    std::string clock(digits);
    clock.insert(0, clock_width_ - std::min(clock_width_, clock.size()), '0');
    if (clock.size() == 2) clock += "00";
    return AtClock(written, clock);
  }
  if (IsWholeTimeNumeral(written.time)) return ParseWholeTime(written);
  // pandas writes a time of day as a duration.
  const absl::string_view clock = absl::StripPrefix(written.time, "0 days ");
  if (IsNumeral(clock) ||
      ParseSingleTime(absl::StrCat("2000-01-01 ", clock), {}).ok()) {
    return AtClock(written, clock);
  }
  if (const auto dummy = ParseSingleTime(clock, {}); dummy.ok()) {
    const std::string own_clock = ClockOnDayZero(*dummy);
    if (!own_clock.empty()) return AtClock(written, own_clock);
  }
  return absl::IsInvalidArgument(ParseCell(written.time).status())
             ? AtClock(written, clock)
             : ParseWholeTime(written);
}

// One of the two may say when the row was stored.
TimeReader::MaybeTime TimeReader::ParseWholeTime(
    const WrittenTime& written) const {
  constexpr absl::Duration kSlack = absl::Hours(48);
  ASSIGN_OR_RETURN(const std::optional<Timestamp> time,
                   ParseCell(written.time));
  const absl::StatusOr<Timestamp> date = ParseTimestamp(written.date);
  if (!time || !date.ok() ||
      (time->begin() < date->end() + kSlack &&
       date->begin() < time->end() + kSlack)) {
    return time;
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "the date ", Quoted(written.date), " and the time ", Quoted(written.time),
      " are days apart; leave out one of their columns with --ignore-column"));
}

TimeReader::MaybeTime TimeReader::AtClock(const WrittenTime& written,
                                          absl::string_view clock) const {
  ASSIGN_OR_RETURN(const std::optional<Timestamp> date,
                   ParseCell(written.date));
  if (!date || !date->is_plain() || date->precision < Precision::kDay) {
    return date;
  }
  const absl::CivilSecond local = LocalStart(*date);
  const absl::CivilDay day(local);
  absl::StatusOr<Timestamp> time = ParseWords(
      absl::StrCat(FormatTimestamp({InUtc(day), Precision::kDay}), " ", clock));
  if (!time.ok() && absl::StrContains(time.status().message(), "--zone")) {
    return time.status();
  }
  if (time.ok() && time->precision == Precision::kInstant) {
    if (local == day) {  // A spreadsheet adds midnight to its days.
      if (time->utc_offset != 0) return *time;
      time->utc_offset = date->utc_offset;
      time->start -= absl::Seconds(date->utc_offset);
      return *time;
    }
    if (absl::CivilMinute(LocalStart(*time)) == absl::CivilMinute(local)) {
      return date;
    }
  }
  return absl::InvalidArgumentError(
      absl::StrCat("cannot read ", Quoted(written.time),
                   " as a time of day on ", Quoted(written.date),
                   "; write it like 09:30, or say --ignore-column time"));
}

}  // namespace docdyn
