#include "core/ordering/known_dates.h"

#include <algorithm>
#include <utility>

#include "absl/time/civil_time.h"
#include "core/document/calendar.h"

namespace docdyn {
namespace {

// A gap is how many dated texts lie between two. The usual gap is the one
// within which kUsualShare of the texts have their nearest. A date is
// contradicted when the gap to each of its kWitnesses nearest is at least
// kLeastGap plus kGapFactor times that.
constexpr size_t kWitnesses = 3;
constexpr double kLeastGap = 2;
constexpr double kGapFactor = 2;
constexpr double kUsualShare = 0.75;

int GapBetween(DateRank a, DateRank b) {
  return std::max({0, a.first - b.last - 1, b.first - a.last - 1});
}

// For each text, whether the dated texts most like it all lie far from its
// date, in a cluster where like texts are otherwise close in time.
std::vector<bool> FindContradictedDates(const SparseRows& nearest,
                                        const Dates& dates) {
  const std::vector<DateRank> ranks = RankDates(dates);
  std::vector<int> gaps_to_nearest;
  std::vector<int> least_gaps(dates.size());
  std::vector<int> gaps;
  for (size_t text = 0; text < dates.size(); ++text) {
    if (!dates[text]) continue;
    gaps.clear();
    for (const auto [other, similarity] : nearest[text]) {
      // A text that shares nothing is no witness.
      if (!dates[other] || similarity == 0) continue;
      gaps.push_back(GapBetween(ranks[text], ranks[other]));
      if (gaps.size() < kWitnesses) continue;
      gaps_to_nearest.push_back(gaps.front());
      least_gaps[text] = std::ranges::min(gaps);
      break;
    }
  }
  std::vector<bool> contradicted(dates.size());
  if (gaps_to_nearest.empty()) return contradicted;
  std::ranges::sort(gaps_to_nearest);
  const int usual = gaps_to_nearest[kUsualShare * gaps_to_nearest.size()];
  for (size_t text = 0; text < dates.size(); ++text) {
    contradicted[text] = least_gaps[text] >= kLeastGap + kGapFactor * usual;
  }
  return contradicted;
}

// Programs often write a day as its midnight. If `time` is one, its whole day.
std::optional<Period> DayOfMidnight(const Timestamp& time) {
  if (time.precision != Precision::kInstant || !time.is_plain()) {
    return std::nullopt;
  }
  const absl::CivilDay day(LocalStart(time));
  if (InUtc(day) - absl::Seconds(time.utc_offset) != time.start) {
    return std::nullopt;
  }
  return Period{time.start, time.start + absl::Hours(24)};
}

// Whether `text`, which is dated to the start of `day`, seems to come after
// another text of that day. In a chain, its two nearest are the texts on either
// side of it, or at the start the two that follow.
bool BelongsLaterInDay(const SparseRows& nearest, const Dates& dates,
                       absl::Span<const DateRank> ranks, uint32_t text,
                       const Period& day) {
  std::vector<uint32_t> later;
  for (const Weighted other : nearest[text]) {
    const std::optional<Period>& date = dates[other.index];
    if (date && date->Precedes(day)) return false;
    if (date && dates[text]->Precedes(*date)) later.push_back(other.index);
    if (later.size() == 2) break;
  }
  const auto in_day = [&](uint32_t other) {
    return !day.Precedes(*dates[other]);
  };
  if (std::ranges::none_of(later, in_day)) return false;
  if (ranks[later[0]].first > ranks[text].last + 1) return true;
  // Its nearest is the very next by date, so only the second can tell whether
  // it lies before the two or between them.
  const absl::Span<const Weighted> others = nearest[later.back()];
  return later.size() == 2 &&
         std::ranges::find(others, text, &Weighted::index) <
             std::ranges::find(others, later[0], &Weighted::index);
}

}  // namespace

Dates PeriodsOf(absl::Span<const std::optional<Timestamp>> times) {
  std::vector<int> offsets;
  for (const std::optional<Timestamp>& time : times) {
    if (time && time->precision == Precision::kInstant) {
      offsets.push_back(time->utc_offset);
    }
  }
  std::ranges::sort(offsets);
  const int usual_offset = offsets.empty() ? 0 : offsets[offsets.size() / 2];
  Dates periods(times.size());
  for (size_t i = 0; i < times.size(); ++i) {
    const std::optional<Timestamp>& time = times[i];
    if (!time) continue;
    const bool zoned =
        time->precision == Precision::kInstant || time->utc_offset != 0;
    const absl::Duration shift = absl::Seconds(zoned ? 0 : usual_offset);
    periods[i] = {time->begin() - shift, time->end() - shift};
  }
  return periods;
}

KnownDates WeighDates(const SparseRows& nearest,
                      absl::Span<const uint32_t> version_of,
                      absl::Span<const std::optional<Timestamp>> times) {
  KnownDates known = {.periods = PeriodsOf(times),
                      .contradicted = std::vector<bool>(times.size()),
                      .of_versions = Dates(nearest.size()),
                      .written = std::vector<const Timestamp*>(nearest.size())};
  for (size_t text = 0; text < times.size(); ++text) {
    if (!times[text]) continue;
    const Period period = *known.periods[text];
    std::optional<Period>& earliest = known.of_versions[version_of[text]];
    if (earliest && std::pair(earliest->end, earliest->begin) <=
                        std::pair(period.end, period.begin)) {
      continue;
    }
    earliest = period;
    known.written[version_of[text]] = &*times[text];
  }

  const Dates as_given = known.of_versions;
  const std::vector<DateRank> ranks = RankDates(as_given);
  for (uint32_t version = 0; version < as_given.size(); ++version) {
    if (!as_given[version]) continue;
    const std::optional<Period> day = DayOfMidnight(*known.written[version]);
    if (day && BelongsLaterInDay(nearest, as_given, ranks, version, *day)) {
      known.of_versions[version] = day;
    }
  }
  const std::vector<bool> contradicted =
      FindContradictedDates(nearest, known.of_versions);

  // The verdict on a version's date is also that on each copy of that date.
  for (size_t text = 0; text < times.size(); ++text) {
    const uint32_t version = version_of[text];
    if (known.periods[text] != as_given[version]) continue;
    known.periods[text] = known.of_versions[version];
    known.contradicted[text] = contradicted[version];
  }
  for (size_t version = 0; version < contradicted.size(); ++version) {
    if (contradicted[version]) known.of_versions[version].reset();
  }
  return known;
}

}  // namespace docdyn
