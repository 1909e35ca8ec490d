#include "core/document/time_numbers.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/time/civil_time.h"
#include "core/base/message.h"
#include "core/document/calendar.h"
#include "core/document/single_time.h"

namespace docdyn {
namespace {

// Of seconds, milliseconds, microseconds and nanoseconds.
constexpr int64_t kPerSecond[] = {1, 1'000, 1'000'000, 1'000'000'000};
constexpr const char* kUnitSymbols[] = {"s", "ms", "us", "ns"};

constexpr int64_t SecondsAtYear(int year) {
  return absl::CivilSecond(year) - absl::CivilSecond(1970);
}

TimeUnit CountingUnit(size_t place) {
  return static_cast<TimeUnit>(static_cast<size_t>(TimeUnit::kSeconds) + place);
}

// The parts before and after the point.
std::pair<absl::string_view, absl::string_view> SplitNumeral(
    absl::string_view numeral) {
  const size_t point = numeral.find('.');
  if (point == absl::string_view::npos) return {numeral, ""};
  return {numeral.substr(0, point), numeral.substr(point + 1)};
}

std::optional<Timestamp> AsCalendar(absl::string_view numeral) {
  numeral = absl::StripSuffix(numeral, ".0");
  if (numeral.size() < 8 || numeral.size() > 14 || !IsDigits(numeral) ||
      numeral.substr(8, 2) == "24") {
    return std::nullopt;
  }
  const auto time = ParseSingleTime(numeral, DateOrder::kUnknown);
  return time.ok() ? std::optional(*time) : std::nullopt;
}

// The year of a numeral that may well be yyyymmdd and so on; or empty.
std::optional<int> CalendarYear(absl::string_view numeral) {
  if (numeral.size() < 8 || !IsDigits(numeral.substr(0, 6))) {
    return std::nullopt;
  }
  const int year = ValueOfDigits(numeral.substr(0, 4));
  const size_t size = LeadingDigits(numeral).size();
  // Longer ones compete with counts since 1970.
  const int first_year = size == 10 || size == 12 ? 1500 : 0;
  const bool is_plausible =
      (year >= first_year && year <= 2100) || year == 9999;
  if (!is_plausible || ValueOfDigits(numeral.substr(4, 2)) > 12 ||
      !AsCalendar(numeral)) {
    return std::nullopt;
  }
  return year;
}

// Whether a count stands for the year 1 or 9999, and so for no date.
bool IsExtremeCount(int64_t value) {
  return std::ranges::any_of(kPerSecond, [&](int64_t per_second) {
    const int64_t seconds = value / per_second;
    return std::abs(seconds - SecondsAtYear(1)) <= kSecondsPerDay ||
           std::abs(seconds - SecondsAtYear(10000)) <= kSecondsPerDay;
  });
}

std::optional<Timestamp> AsCount(absl::string_view numeral, size_t place) {
  if (int64_t count = 0; absl::SimpleAtoi(numeral, &count)) {
    const int64_t per_second = kPerSecond[place];
    return Timestamp{
        absl::FromUnixSeconds(count / per_second) +
        absl::Nanoseconds(count % per_second * (kPerSecond[3] / per_second))};
  }
  absl::Duration elapsed;
  if (!absl::ParseDuration(absl::StrCat(numeral, kUnitSymbols[place]),
                           &elapsed)) {
    return std::nullopt;
  }
  return Timestamp{absl::UnixEpoch() +
                   absl::Floor(elapsed, absl::Nanoseconds(1))};
}

std::optional<Timestamp> AsYears(double years) {
  if (std::abs(years) >= 1e4) return std::nullopt;
  const absl::CivilYear year(static_cast<int>(std::floor(years)));
  const auto days =
      static_cast<double>(absl::CivilDay(year + 1) - absl::CivilDay(year));
  const auto day = static_cast<int>((years - std::floor(years)) * days);
  return Timestamp{InUtc(absl::CivilDay(year) + day), Precision::kDay};
}

std::optional<Timestamp> AsSpreadsheetDays(double days) {
  if (std::abs(days) >= 1e7) return std::nullopt;
  return Timestamp{
      InUtc(absl::CivilSecond(1899, 12, 30) +
            std::llround(days * static_cast<double>(kSecondsPerDay))),
      days == std::floor(days) ? Precision::kDay : Precision::kInstant};
}

}  // namespace

bool IsNumeral(absl::string_view text) {
  const auto [whole, fraction] = SplitNumeral(absl::StripPrefix(text, "-"));
  // "03.2024" is a month.
  if (whole.size() <= 2 && fraction.size() == 4 && whole != "0") return false;
  return IsDigits(whole) && !absl::EndsWith(text, ".") &&
         (fraction.empty() || IsDigits(fraction));
}

bool IsYearNumeral(absl::string_view numeral) {
  // A column of whole numbers with gaps in it is often saved as "2002.0".
  numeral = absl::StripSuffix(absl::StripPrefix(numeral, "-"), ".0");
  return numeral.size() <= 4 && IsDigits(numeral);
}

absl::StatusOr<Timestamp> ParseNumeral(absl::string_view numeral,
                                       TimeUnit unit) {
  std::optional<Timestamp> time;
  if (unit == TimeUnit::kCalendar) {
    time = AsCalendar(numeral);
  } else if (unit >= TimeUnit::kSeconds && unit <= TimeUnit::kNanoseconds) {
    time = AsCount(numeral, static_cast<size_t>(unit) -
                                static_cast<size_t>(TimeUnit::kSeconds));
  } else if (double value = 0; absl::SimpleAtod(numeral, &value)) {
    time = unit == TimeUnit::kYears ? AsYears(value) : AsSpreadsheetDays(value);
  }
  if (time && HasFourDigitYear(time->start)) return *time;
  return absl::InvalidArgumentError(absl::StrCat(
      "cannot read ", Quoted(numeral), " as a time in its column's unit, ",
      unit == TimeUnit::kCalendar ? "which is yyyymmdd and any hhmmss"
                                  : "as its year would pass 9999"));
}

void UnitEvidence::Add(absl::string_view numeral) {
  const auto [whole, fraction] = SplitNumeral(numeral);
  int64_t value = 0;
  if (!absl::SimpleAtoi(whole, &value) ||
      value == std::numeric_limits<int64_t>::min()) {
    value = std::numeric_limits<int64_t>::max();
  }
  if (count_++ == 0) example_ = std::string(numeral);
  if (whole.size() <= 4 && value >= 100) {
    ++years_;
    const int month = fraction.size() <= 2 ? ValueOfDigits(fraction) : 0;
    year_months_ += month >= 1 && month <= 12 ? 1 : 0;
  }
  if (const std::optional<int> year = CalendarYear(numeral)) {
    ++calendar_;
    early_hours_ += whole.size() == 10 && *year < 1900 ? 1 : 0;
    // Among counts of seconds, it would be taken for a day in 1970.
    if (whole.size() == 8) calendar_day_ = std::string(numeral);
  } else if (not_calendar_.empty()) {
    not_calendar_ = std::string(numeral);
  }
  if (!IsExtremeCount(value)) AddCount(numeral, value);
}

void UnitEvidence::AddCount(absl::string_view numeral, int64_t value) {
  least_ = std::min(least_, value);
  most_ = std::max(most_, value);
  if (divisor_ != 1) divisor_ = std::gcd(divisor_, value);
  for (size_t place = 0; place < std::size(recent_); ++place) {
    const int64_t seconds = value / kPerSecond[place];
    if (recent_[place].empty() && seconds >= SecondsAtYear(1990) &&
        seconds < SecondsAtYear(2100) &&
        value % (kSecondsPerDay * kPerSecond[place + 1]) != 0) {
      recent_[place] = std::string(numeral);
    }
  }
}

absl::Status UnitEvidence::Doubt(absl::string_view question) const {
  return absl::InvalidArgumentError(
      absl::StrCat("cannot read ", Quoted(example_), " as a time: ", question));
}

absl::StatusOr<TimeUnit> UnitEvidence::Unit() const {
  if (years_ > 0 && years_ == count_) {
    if (year_months_ < years_) return TimeUnit::kYears;
    return Doubt(
        "for a year and month say --time-format %Y.%m, and for a fraction of a "
        "year --time-unit years");
  }
  // Now and then a count of seconds looks like an hour of the 18th century.
  if (calendar_ == count_ && early_hours_ == 0) return TimeUnit::kCalendar;
  if (calendar_ == count_ && count_ >= 3) {
    return Doubt(
        "for a date and hour say --time-unit yyyymmddhh, and for seconds since "
        "1970 --time-unit s");
  }
  if (2 * (calendar_ - early_hours_) >= count_ && !not_calendar_.empty()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "there is no such date as ", Quoted(not_calendar_),
        "; if the column counts from 1970, say --time-unit s or ms"));
  }
  return UnitOfCounts();
}

absl::StatusOr<TimeUnit> UnitEvidence::UnitOfCounts() const {
  if (least_ > most_) {  // Only placeholders.
    return example_.size() <= 12 ? TimeUnit::kSeconds : TimeUnit::kMilliseconds;
  }
  if (least_ > -100'000'000 && most_ < 100'000'000) {
    if (least_ >= 100'000 && most_ < 1'000'000) {
      return Doubt("say --time-format %Y%m or %y%m%d, or else --time-unit s");
    }
    if (example_.size() == 8 && IsDigits(example_) &&
        CalendarYear(absl::StrCat(example_.substr(4), "0101"))) {
      return Doubt("say --time-format %d%m%Y or %m%d%Y, or else --time-unit s");
    }
    return Doubt(
        "for a spreadsheet's day number say --time-unit spreadsheet, and for "
        "seconds since 1970 --time-unit s");
  }
  // The coarsest unit that gives believable years. Whole days of a finer one
  // are no accident, though.
  size_t place = 0;
  const auto lie_within = [&](int first_year, int last_year) {
    return least_ / kPerSecond[place] >= SecondsAtYear(first_year) &&
           most_ / kPerSecond[place] < SecondsAtYear(last_year);
  };
  while (place < 3 &&
         (!lie_within(1000, 2200) ||
          (least_ != most_ &&
           divisor_ % (kSecondsPerDay * kPerSecond[place + 1]) == 0))) {
    ++place;
  }
  if (place == 0 && !lie_within(1900, 2100) && divisor_ % 1000 == 0) {
    return Doubt(
        "for seconds since 1970 say --time-unit s, and for milliseconds "
        "--time-unit ms");
  }
  const bool reaches_far = most_ / kPerSecond[place] >= SecondsAtYear(1990);
  for (size_t coarser = 0; coarser <= place && reaches_far; ++coarser) {
    const std::string& stray =
        coarser < place ? recent_[coarser] : calendar_day_;
    if (stray.empty()) continue;
    return absl::InvalidArgumentError(absl::StrCat(
        "the time ", Quoted(stray), " seems to have another unit than ", most_,
        "; write them alike, or say --time-unit ", kUnitSymbols[place],
        " if it is in 1970"));
  }
  return CountingUnit(place);
}

}  // namespace docdyn
