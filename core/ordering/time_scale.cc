#include "core/ordering/time_scale.h"

#include <algorithm>
#include <cmath>

#include "absl/time/civil_time.h"
#include "core/document/calendar.h"

namespace docdyn {
namespace {

// A time errs more than a place, since the dated texts' places err too.
constexpr double kReachOfTime = 1.15;

// The places assume that undated texts mix with the dated ones. Where they may
// not, the reach is this many times greater, and this share of the texts
// longer.
constexpr double kLopsidedReach = 2;
constexpr double kLopsidedShare = 0.2;

bool IsToTheMinute(const Timestamp& time) {
  return LocalStart(time).second() == 0;
}

// The year, month, day, minute or second that holds `time`, as exact as the
// coarser of `a` and `b`. Absent if it cannot be written.
std::optional<Timestamp> AsExactAs(const Timestamp& a, const Timestamp& b,
                                   absl::Time time) {
  const Precision precision = std::min(a.precision, b.precision);
  const int offset = a.precision == precision ? a.utc_offset : b.utc_offset;
  if (!HasFourDigitYear(time + absl::Seconds(offset))) return std::nullopt;
  absl::CivilSecond local = LocalTime(time, offset);
  switch (precision) {
    case Precision::kYear:
      local = absl::CivilYear(local);
      break;
    case Precision::kMonth:
      local = absl::CivilMonth(local);
      break;
    case Precision::kDay:
      local = absl::CivilDay(local);
      break;
    case Precision::kInstant:
      if (IsToTheMinute(a) && IsToTheMinute(b))
        local = absl::CivilMinute(local);
      break;
  }
  return Timestamp{.start = InUtc(local) - absl::Seconds(offset),
                   .precision = precision,
                   .utc_offset = offset};
}

}  // namespace

TimeScale::TimeScale(const Dates& dates,
                     absl::Span<const Timestamp* const> written,
                     absl::Span<const Place> places, absl::Time floor)
    : floor_(floor), size_(dates.size()) {
  // In this order, each text is after the beginnings of those before it, and
  // before the ends of those after it.
  const std::vector<uint32_t> dated = DatedInOrder(dates, places);
  std::vector<absl::Time> ends(dated.size() + 1, absl::InfiniteFuture());
  for (size_t i = dated.size(); i-- > 0;) {
    ends[i] = std::min(ends[i + 1], dates[dated[i]]->end);
  }
  absl::Time begin = absl::InfinitePast();
  for (size_t i = 0; i < dated.size(); ++i) {
    const Period& period = *dates[dated[i]];
    begin = std::max(begin, period.begin);
    // A period that its neighbours narrow so much adds nothing to theirs.
    constexpr int kMostNarrowing = 10;
    const absl::Duration length = ends[i] - begin;
    if (length == absl::InfiniteDuration() ||
        kMostNarrowing * length < period.end - period.begin) {
      continue;
    }
    double place = places[dated[i]].mean;
    if (!knots_.empty()) place = std::max(place, knots_.back().place);
    const bool is_instant = length <= absl::Nanoseconds(1);
    knots_.push_back({place, is_instant ? begin : begin + length / 2, period,
                      written[dated[i]]});
  }
  if (knots_.empty()) return;
  pace_ = (knots_.back().time - knots_.front().time) /
          std::max(1.0, knots_.back().place - knots_.front().place);
}

absl::Time TimeScale::At(double place) const {
  if (knots_.empty()) return absl::Time();
  const auto next = std::ranges::upper_bound(knots_, place, {}, &Knot::place);
  if (next == knots_.begin()) {
    return std::max(floor_, next->time - (next->place - place) * pace_);
  }
  const Knot& last = *(next - 1);
  const double past = place - last.place;
  if (next == knots_.end()) return last.time + past * pace_;
  return last.time +
         past / (next->place - last.place) * (next->time - last.time);
}

std::optional<TimeEstimate> TimeScale::Estimate(double place, double reach,
                                                bool lopsided) const {
  if (pace_ == absl::ZeroDuration()) return std::nullopt;
  const auto next = std::ranges::upper_bound(knots_, place, {}, &Knot::place);
  const Knot& before = next == knots_.begin() ? *next : *(next - 1);
  const Knot& after = next == knots_.end() ? before : *next;
  const auto write = [&](absl::Time time) {
    return AsExactAs(*before.written, *after.written, time);
  };
  const std::optional<Timestamp> time = write(At(place));
  if (!time) return std::nullopt;

  // Texts do not appear at even steps. That error grows as a random walk does
  // from the nearest date, and in proportion where the pace is unknown.
  const double from_date =
      std::min(std::abs(place - before.place), std::abs(after.place - place));
  if (lopsided) reach = kLopsidedReach * reach + kLopsidedShare * size_;
  reach = kReachOfTime * reach + std::sqrt(from_date);
  if (lopsided || &before == &after) reach += from_date;
  const double low = place - reach;
  const double high = place + reach;
  TimeEstimate estimate = {*time, write(At(low)), write(At(high))};
  if (lopsided && low < knots_.front().place) estimate.earliest = write(floor_);
  if (lopsided && high > knots_.back().place) estimate.latest.reset();
  return estimate;
}

}  // namespace docdyn
