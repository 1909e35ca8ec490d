#include "core/ordering/direction.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <utility>
#include <vector>

#include "core/ordering/standardize.h"

namespace docdyn {
namespace {

// Grows as a logarithm far from 0, where more votes only repeat each other.
double Damped(double votes) { return std::asinh(votes); }

// Of standardized `values` with their places in `order`.
double Correlation(absl::Span<const float> values,
                   absl::Span<const uint32_t> order) {
  const double middle = (order.size() - 1) / 2.0;
  double sum = 0;
  for (size_t place = 0; place < order.size(); ++place) {
    sum += values[order[place]] * (place - middle);
  }
  return sum / order.size() / DeviationOfPlaces(order.size());
}

// How much of the common stock each text has: its words and pairs, each counted
// the more as other texts have it too. What no other has is as often a slip
// or vandalism as an addition.
std::vector<float> RankCommonStock(const Features& features) {
  std::vector<double> counts(features.word_counts.size());
  for (size_t feature = 0; feature < features.shared.size(); ++feature) {
    const absl::Span<const Weighted> holders = features.shared[feature];
    const double weight = std::sqrt(holders.size() - 1);
    for (const Weighted holder : holders) counts[holder.index] += weight;
  }
  return StandardRanks(counts);
}

// Each series votes with the z score of its rises against its falls. The vote
// is cubed, so that one steady count outweighs many figures that drift by
// chance.
double RisingFigures(absl::Span<const Series> all,
                     absl::Span<const uint32_t> order) {
  std::vector<uint32_t> places(order.size());
  for (uint32_t place = 0; place < order.size(); ++place) {
    places[order[place]] = place;
  }
  double votes = 0;
  Series steps;
  for (const Series& series : all) {
    steps = series;
    std::ranges::sort(steps, {},
                      [&](Figure step) { return places[step.text]; });
    int rises = 0;
    int falls = 0;
    for (size_t i = 1; i < steps.size(); ++i) {
      if (steps[i].value > steps[i - 1].value) ++rises;
      if (steps[i].value < steps[i - 1].value) ++falls;
    }
    const double z = (rises - falls) / std::sqrt(rises + falls);
    votes += z * z * z;
  }
  constexpr double kVotesOfOneSteadySeries = 10;
  return Damped(votes / kVotesOfOneSteadySeries);
}

// The months or weekdays that a text names point one way on a dial. Each step
// to the next text that names any votes by whether that turns clockwise.
double Turning(absl::Span<const uint16_t> named, int cycle,
               absl::Span<const uint32_t> order) {
  int clockwise = 0;
  int anticlockwise = 0;
  std::complex<double> previous;
  for (const uint32_t text : order) {
    if (named[text] == 0) continue;
    std::complex<double> hand;
    for (int i = 0; i < cycle; ++i) {
      if ((named[text] >> i & 1) == 0) continue;
      hand += std::polar(1.0, 2 * std::numbers::pi * i / cycle);
    }
    constexpr double kRounding = 1e-6;
    const double turn = (hand * std::conj(previous)).imag();
    if (turn > kRounding) ++clockwise;
    if (turn < -kRounding) ++anticlockwise;
    previous = hand;
  }
  // A z score, shrunk where there are few steps.
  return Damped((clockwise - anticlockwise) /
                std::sqrt(clockwise + anticlockwise + 4));
}

}  // namespace

DirectionSigns ReadDirectionSigns(const Evidence& evidence, double likeness,
                                  absl::Span<const Place> places) {
  const std::vector<uint32_t> order = InOrder(places);
  const WrittenDates& written = evidence.written;
  // Steps from one text to the next mean little if the order is loose. This is
  // 1 for an exact order, and a half where places err by a twentieth of the
  // texts.
  const double exactness = 1 / (1 + 20 * MedianSpread(places) / places.size());
  const double growth = Correlation(RankCommonStock(evidence.features), order);
  // Only copies grow; reports that are written afresh do not.
  return {.growth = likeness * likeness * growth,
          .rising_figures = exactness * RisingFigures(evidence.series, order),
          .later_dates = Correlation(written.date, order),
          .later_years = Correlation(written.year, order),
          .next_names = exactness * (Turning(written.months, 12, order) +
                                     Turning(written.weekdays, 7, order))};
}

double LogOddsOfForwards(const DirectionSigns& signs,
                         const DirectionWeights& weights) {
  return weights.growth * signs.growth +
         weights.rising_figures * signs.rising_figures +
         weights.later_dates * signs.later_dates +
         weights.later_years * signs.later_years +
         weights.next_names * signs.next_names;
}

}  // namespace docdyn
