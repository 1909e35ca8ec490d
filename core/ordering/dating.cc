#include "core/ordering/dating.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace docdyn {
namespace {

// A date is contradicted when this many of the nearest dated texts are each
// further off, counted in dated texts between, than kLeastGap plus kGapFactor
// times the gap within which kUsualShare of the texts have their nearest.
constexpr size_t kWitnesses = 3;
constexpr double kLeastGap = 2;
constexpr double kGapFactor = 2;
constexpr double kUsualShare = 0.75;

// The normal distribution holds 90% within this many.
constexpr double kStandardErrors = 1.645;

}  // namespace

std::vector<bool> FindContradictedDates(const Sequencer& sequencer,
                                        const Dates& dates) {
  const std::vector<uint32_t> dated = DatedInOrder(dates);
  // The texts of one date take up the ranks from `first` up to `end`.
  struct Ranks {
    int64_t first = 0;
    int64_t end = 0;
  };
  std::vector<Ranks> ranks(dates.size());
  for (const uint32_t text : dated) {
    const auto same = std::ranges::equal_range(
        dated, dates[text], {}, [&](uint32_t other) { return dates[other]; });
    ranks[text] = {same.begin() - dated.begin(), same.end() - dated.begin()};
  }
  std::vector<int64_t> gaps_to_nearest;
  std::vector<int64_t> least_gaps(dates.size());
  for (const uint32_t text : dated) {
    std::vector<int64_t> gaps;
    for (const auto [other, similarity] : sequencer.Nearest(text)) {
      if (!dates[other]) continue;
      gaps.push_back(std::max({int64_t{0}, ranks[other].first - ranks[text].end,
                               ranks[text].first - ranks[other].end}));
      if (gaps.size() < kWitnesses) continue;
      gaps_to_nearest.push_back(gaps.front());
      least_gaps[text] = std::ranges::min(gaps);
      break;
    }
  }
  std::vector<bool> contradicted(dates.size());
  if (gaps_to_nearest.empty()) return contradicted;
  std::ranges::sort(gaps_to_nearest);
  const int64_t usual = gaps_to_nearest[kUsualShare * gaps_to_nearest.size()];
  for (const uint32_t text : dated) {
    contradicted[text] = least_gaps[text] >= kLeastGap + kGapFactor * usual;
  }
  return contradicted;
}

TimeScale::TimeScale(const Dates& dates, const std::vector<Place>& places) {
  for (const uint32_t text : DatedInOrder(dates, places)) {
    places_.push_back(places[text].mean);
    times_.push_back(dates[text].value_or(absl::Time()));
  }
  if (times_.empty()) return;
  pace_ = (times_.back() - times_.front()) /
          std::max(1.0, places_.back() - places_.front());
}

absl::Time TimeScale::At(double place) const {
  if (times_.empty()) return absl::Time();
  if (place <= places_.front()) {
    return times_.front() - (places_.front() - place) * pace_;
  }
  const size_t next =
      std::ranges::upper_bound(places_, place) - places_.begin();
  const size_t last = next - 1;
  const double past = place - places_[last];
  if (next == places_.size()) return times_[last] + past * pace_;
  return times_[last] +
         past / (places_[next] - places_[last]) * (times_[next] - times_[last]);
}

std::optional<TimeEstimate> TimeScale::Estimate(Place place) const {
  if (pace_ == absl::ZeroDuration()) return std::nullopt;
  const auto next = std::ranges::upper_bound(places_, place.mean);
  double from_date = INFINITY;
  if (next != places_.begin()) from_date = place.mean - *(next - 1);
  if (next != places_.end())
    from_date = std::min(from_date, *next - place.mean);
  const bool outside = next == places_.begin() || next == places_.end();
  // Texts do not appear at even steps. That error grows as a random walk does
  // from the nearest date, and in proportion beyond the first or last.
  const double reach = kStandardErrors * place.spread + std::sqrt(from_date) +
                       (outside ? from_date : 0);
  return TimeEstimate{At(place.mean), At(place.mean - reach),
                      At(place.mean + reach)};
}

}  // namespace docdyn
