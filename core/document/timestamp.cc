#include "core/document/timestamp.h"

#include <algorithm>
#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "absl/time/civil_time.h"
#include "core/document/calendar.h"

namespace docdyn {
namespace {

using Extent = Timestamp::Extent;

// `start` moved by a number of years, months, days or nanoseconds.
absl::Time Stepped(absl::Time start, Precision precision, int steps) {
  switch (precision) {
    case Precision::kYear:
      return InUtc(absl::CivilYear(LocalTime(start)) + steps);
    case Precision::kMonth:
      return InUtc(absl::CivilMonth(LocalTime(start)) + steps);
    case Precision::kDay:
      return start + steps * absl::Hours(24);
    case Precision::kInstant:
      break;
  }
  return start + absl::Nanoseconds(steps);
}

// By how many steps a guess may be out.
int MarginOf(const Timestamp& time) {
  constexpr int kSteps[] = {5, 2, 3, 0};
  return time.guess == '\0' ? 0 : kSteps[static_cast<int>(time.precision)];
}

absl::Time LastWritten(const Timestamp& time) {
  return time.extent == Extent::kRange ? time.last : time.start;
}

// The days in UTC that bear the dates of `time`, if it is no coarser.
Timestamp AsDays(Timestamp time) {
  for (absl::Time* bound : {&time.start, &time.last}) {
    *bound = InUtc(absl::CivilDay(LocalTime(*bound, time.utc_offset)));
  }
  time.precision = std::min(time.precision, Precision::kDay);
  time.utc_offset = 0;
  return time;
}

// Writes one of the dates of `time`.
std::string FormatBound(absl::Time bound, const Timestamp& time) {
  const absl::CivilSecond local = LocalTime(bound, time.utc_offset);
  std::string text =
      absl::StrCat(local.year() < 0 ? "-" : "",
                   absl::Dec(std::abs(local.year()), absl::kZeroPad4));
  const auto append = [&](const char* mark, int value) {
    absl::StrAppend(&text, mark, absl::Dec(value, absl::kZeroPad2));
  };
  if (time.precision >= Precision::kMonth) append("-", local.month());
  if (time.precision >= Precision::kDay) append("-", local.day());
  if (time.precision == Precision::kInstant) {
    text +=
        absl::FormatTime("T%H:%M:%E*S", bound + absl::Seconds(time.utc_offset),
                         absl::UTCTimeZone());
    if (time.utc_offset == 0) text += 'Z';
  }
  if (const int offset = std::abs(time.utc_offset); offset != 0) {
    append(time.utc_offset < 0 ? "-" : "+", offset / 3600);
    append(":", offset / 60 % 60);
    if (offset % 60 != 0) append(":", offset % 60);
  }
  if (time.guess != '\0') text += time.guess;
  return text;
}

}  // namespace

absl::Time Timestamp::begin() const {
  if (extent == Extent::kUpTo) return absl::InfinitePast();
  return guess == '\0' ? start : Stepped(start, precision, -MarginOf(*this));
}

absl::Time Timestamp::end() const {
  if (extent == Extent::kFrom) return absl::InfiniteFuture();
  return Stepped(LastWritten(*this), precision, 1 + MarginOf(*this));
}

std::optional<Timestamp> Between(const std::optional<Timestamp>& first,
                                 const std::optional<Timestamp>& last) {
  if (!first && !last) return std::nullopt;
  Timestamp from = first ? *first : last.value_or(Timestamp());
  Timestamp to = last.value_or(from);
  const bool has_begin = first && from.extent != Extent::kUpTo;
  const bool has_end = last && to.extent != Extent::kFrom;
  if (!has_begin && !has_end) return std::nullopt;
  if (std::min(from.precision, to.precision) != Precision::kInstant) {
    from = AsDays(from);
    to = AsDays(to);
  }
  Timestamp period = {.start = from.start,
                      .precision = std::max(from.precision, to.precision),
                      .utc_offset = from.utc_offset,
                      .guess = from.guess != '\0' ? from.guess : to.guess};
  const absl::Time final_start =
      Stepped(Stepped(LastWritten(to), to.precision, 1), period.precision, -1);
  if (!HasFourDigitYear(final_start + absl::Seconds(period.utc_offset))) {
    return std::nullopt;
  }
  if (!has_begin) {
    period.start = final_start;
    period.extent = Extent::kUpTo;
  } else if (!has_end) {
    period.extent = Extent::kFrom;
  } else if (final_start < period.start) {
    return std::nullopt;
  } else if (final_start > period.start) {
    period.last = final_start;
    period.extent = Extent::kRange;
  }
  return period;
}

bool HasFourDigitYear(absl::Time local_time) {
  static const absl::Time kBegin = InUtc(absl::CivilYear(-9999));
  static const absl::Time kEnd = InUtc(absl::CivilYear(10000));
  return kBegin <= local_time && local_time < kEnd;
}

std::string FormatTimestamp(const Timestamp& time) {
  std::string first = FormatBound(time.start, time);
  switch (time.extent) {
    case Extent::kRange:
      return absl::StrCat(first, "/", FormatBound(time.last, time));
    case Extent::kUpTo:
      return absl::StrCat("../", first);
    case Extent::kFrom:
      return absl::StrCat(first, "/..");
    case Extent::kSingle:
      break;
  }
  return first;
}

}  // namespace docdyn
