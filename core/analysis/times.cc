#include "core/analysis/times.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/time/civil_time.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "core/analysis/cluster_result.h"
#include "core/document/timestamp.h"

namespace docdyn {
namespace {

constexpr std::array kCoarsePrecisions = {Precision::kYear, Precision::kMonth,
                                          Precision::kDay};

// From its start to its end, in UTC.
using Period = std::pair<absl::Time, absl::Time>;

template <typename CivilPeriod>
Period PeriodHolding(absl::CivilSecond local) {
  const CivilPeriod period(local);
  return {absl::FromCivil(period, absl::UTCTimeZone()),
          absl::FromCivil(period + 1, absl::UTCTimeZone())};
}

// The year, month or day of `time` where it was written.
Period PeriodOf(const Timestamp& time, Precision precision) {
  const absl::CivilSecond local =
      absl::ToCivilSecond(time.start, absl::UTCTimeZone()) + time.utc_offset;
  switch (precision) {
    case Precision::kYear:
      return PeriodHolding<absl::CivilYear>(local);
    case Precision::kMonth:
      return PeriodHolding<absl::CivilMonth>(local);
    default:
      return PeriodHolding<absl::CivilDay>(local);
  }
}

// `time`, or the middle of the longest of `periods` that holds it: unlike the
// start, the middle lies between the neighbouring days in other time zones too.
absl::Time Coarsened(const Timestamp& time,
                     const absl::flat_hash_set<Period>& periods) {
  if (periods.empty()) return time.start;
  for (const Precision precision : kCoarsePrecisions) {
    const Period period = PeriodOf(time, precision);
    if (periods.contains(period)) {
      return period.first + (period.second - period.first) / 2;
    }
  }
  return time.start;
}

}  // namespace

std::vector<double> ComparableTimes(
    absl::Span<const DocumentResult> documents) {
  absl::flat_hash_set<Period> periods;
  for (const DocumentResult& document : documents) {
    const std::optional<Timestamp>& time = document.time;
    if (time && time->precision != Precision::kInstant) {
      periods.insert(PeriodOf(*time, time->precision));
    }
  }
  std::vector<std::pair<absl::Time, size_t>> dated;
  for (size_t i = 0; i < documents.size(); ++i) {
    if (const std::optional<Timestamp>& time = documents[i].time) {
      dated.emplace_back(Coarsened(*time, periods), i);
    }
  }
  // Places in order, because a double cannot hold every instant.
  std::ranges::sort(dated);
  std::vector<double> places(documents.size(),
                             std::numeric_limits<double>::quiet_NaN());
  double place = 0;
  for (size_t i = 0; i < dated.size(); ++i) {
    if (i > 0 && dated[i].first != dated[i - 1].first) ++place;
    places[dated[i].second] = place;
  }
  return places;
}

bool FollowsPeriod(const Timestamp& time, const Timestamp& period) {
  return period.precision != Precision::kInstant &&
         PeriodOf(time, Precision::kDay).first >=
             PeriodOf(period, period.precision).second;
}

std::vector<VagueDate> FindVagueDates(
    absl::Span<const DocumentResult> documents) {
  absl::flat_hash_set<Period> divided;
  for (const DocumentResult& document : documents) {
    const std::optional<Timestamp>& time = document.time;
    for (const Precision coarse : kCoarsePrecisions) {
      if (time && coarse < time->precision) {
        divided.insert(PeriodOf(*time, coarse));
      }
    }
  }
  std::vector<VagueDate> vague;
  for (size_t i = 0; i < documents.size(); ++i) {
    const std::optional<Timestamp>& time = documents[i].time;
    if (!time || time->precision == Precision::kInstant) continue;
    const Period period = PeriodOf(*time, time->precision);
    if (divided.contains(period))
      vague.push_back({i, period.first, period.second});
  }
  return vague;
}

}  // namespace docdyn
