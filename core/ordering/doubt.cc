#include "core/ordering/doubt.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace docdyn {
namespace {

// How far the texts of two groups keep to their own: 0 if a text's two nearest
// are in either group as by chance, and 1 if they are always in its own. Texts
// in no group are passed over. The result is shrunk where there are few.
double Segregation(const SparseRows& nearest,
                   absl::Span<const std::optional<bool>> groups) {
  const double first = std::ranges::count(groups, true);
  const double second = std::ranges::count(groups, false);
  const double chance_of_crossing =
      2 * first * second /
      std::max(1.0, (first + second) * (first + second - 1));
  double expected = 0;
  double crossings = 0;
  for (size_t text = 0; text < groups.size(); ++text) {
    if (!groups[text]) continue;
    int left = 2;
    for (const Weighted other : nearest[text]) {
      if (!groups[other.index]) continue;
      expected += chance_of_crossing;
      if (groups[other.index] != groups[text]) ++crossings;
      if (--left == 0) break;
    }
  }
  return (expected - crossings) / (expected + 2);
}

}  // namespace

std::vector<double> Reaches(const Arrangement& arrangement, double likeness,
                            const IntervalWeights& weights) {
  const std::vector<Place>& places = arrangement.places;
  // The less alike texts are, the more their order errs in ways that the
  // samples do not show.
  const double common =
      weights.median_spread * (1 - likeness) * MedianSpread(places) +
      weights.branching * arrangement.branching * places.size() +
      weights.least_reach;
  std::vector<double> reaches(places.size());
  for (size_t text = 0; text < places.size(); ++text) {
    reaches[text] = weights.own_spread * places[text].spread + common;
  }
  return reaches;
}

bool DatesMayBeLopsided(const SparseRows& nearest, const Dates& dates) {
  const size_t size = dates.size();
  const int dated = CountDated(dates);
  const std::vector<DateRank> ranks = RankDates(dates);
  std::vector<std::optional<bool>> is_dated(size);
  std::vector<std::optional<bool>> is_late(size);
  for (size_t text = 0; text < size; ++text) {
    is_dated[text] = dates[text].has_value();
    if (dates[text])
      is_late[text] = ranks[text].first + ranks[text].last >= dated;
  }
  // If they are of another time, the undated keep apart from the dated, nearly
  // as the late dated ones do from the early. If not, they mix.
  const double observed = Segregation(nearest, is_dated);
  const double if_lopsided = std::max(0.2, 0.6 * Segregation(nearest, is_late));
  const double evidence =
      0.5 * size * if_lopsided * (observed - if_lopsided / 2);
  // Small clusters cannot tell. There a few dates, or a few gaps, are taken to
  // have fallen by chance, and two large groups to have a cause.
  constexpr double kLargeShare = 0.32;
  constexpr double kPriorLogOdds = 2;
  const bool both_large = std::min<size_t>(dated, size - dated) >=
                          std::max(3.0, kLargeShare * size);
  return evidence + (both_large ? kPriorLogOdds : -kPriorLogOdds) > 0;
}

std::vector<double> ChancesOfBeingFirst(absl::Span<const Place> places,
                                        double forwards) {
  // The chance falls by a factor of e over this many places from an end.
  const double decay = 0.25 + 0.4 * MedianSpread(places);
  const auto [first, last] = std::ranges::minmax(places, {}, &Place::mean);
  std::vector<double> chances(places.size());
  const auto add_end = [&](double end, double probability) {
    const auto nearness = [&](Place place) {
      return std::exp(-std::abs(place.mean - end) / decay);
    };
    double total = 0;
    for (const Place place : places) total += nearness(place);
    for (size_t text = 0; text < places.size(); ++text) {
      chances[text] += probability * nearness(places[text]) / total;
    }
  };
  add_end(first.mean, forwards);
  add_end(last.mean, 1 - forwards);
  return chances;
}

}  // namespace docdyn
