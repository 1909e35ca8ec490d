#include "core/ordering/interpolation.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/base/status_macros.h"
#include "core/ordering/laplacian.h"
#include "core/ordering/standardize.h"

namespace docdyn {
namespace {

// Regresses the landmarks' places on `walk`, and spreads what that leaves
// unexplained along the links. Only texts with no path to a landmark get a
// spread.
absl::StatusOr<std::vector<Place>> FollowLinks(
    const SparseRows& graph, absl::Span<const Place> walk,
    absl::Span<const Landmark> landmarks, const ProgressFn& progress) {
  double mean_walk = 0;
  double mean_place = 0;
  for (const auto& [text, place] : landmarks) {
    mean_walk += walk[text].mean / landmarks.size();
    mean_place += place.mean / landmarks.size();
  }
  // Starting from 1 makes a lone landmark leave the walk as it is.
  double covariance = 1;
  double variance = 1;
  for (const auto& [text, place] : landmarks) {
    const double offset = walk[text].mean - mean_walk;
    covariance += offset * (place.mean - mean_place);
    variance += offset * offset;
  }
  const auto trend = [&](size_t text) {
    return mean_place + covariance / variance * (walk[text].mean - mean_walk);
  };
  std::vector<std::optional<double>> fixed(graph.size());
  for (const auto& [text, place] : landmarks) {
    fixed[text] = place.mean - trend(text);
  }
  ASSIGN_OR_RETURN(const auto corrections,
                   SolveLaplacian(graph, std::move(fixed), 0, progress));
  std::vector<Place> places(graph.size());
  for (size_t text = 0; text < places.size(); ++text) {
    places[text] = {trend(text) + corrections[text].value_or(0),
                    corrections[text] ? 0.0 : graph.size()};
  }
  return places;
}

// The mean squared error of every other landmark, when placed from the rest.
absl::StatusOr<double> HeldOutVariance(const SparseRows& graph,
                                       absl::Span<const Place> walk,
                                       absl::Span<const Landmark> landmarks,
                                       const ProgressFn& progress) {
  std::vector<Landmark> kept;
  for (size_t i = 0; i < landmarks.size(); i += 2) kept.push_back(landmarks[i]);
  ASSIGN_OR_RETURN(const std::vector<Place> guessed,
                   FollowLinks(graph, walk, kept, progress));
  double squares = 0;
  for (size_t i = 1; i < landmarks.size(); i += 2) {
    const double error =
        guessed[landmarks[i].text].mean - landmarks[i].place.mean;
    squares += error * error;
  }
  return squares / (landmarks.size() - kept.size());
}

// Guesses of one text's place, each weighted by the inverse of its variance.
struct Guesses {
  void Add(double place, double variance) {
    const double weight = 1 / (variance + 0.01);
    sum += weight * place;
    weights += weight;
  }

  double sum = 0;
  double weights = 0;
};

// Guesses that a text lies with the landmark whose figure is next below its
// own, if that holds among the landmarks to within `most_variance`.
void FollowSeries(const Series& series,
                  absl::Span<const std::optional<double>> known,
                  double most_variance, std::vector<Guesses>& guesses) {
  constexpr size_t kLeastLandmarks = 20;
  std::vector<double> places;
  for (const Figure figure : series) {
    if (known[figure.text]) places.push_back(*known[figure.text]);
  }
  if (places.size() < kLeastLandmarks) return;
  // Equal figures are in the order of their texts, which says nothing of time.
  double variance = 0;
  for (size_t i = 1; i < places.size(); ++i) {
    const double step = places[i] - places[i - 1];
    variance += step * step / (places.size() - 1);
  }
  if (variance > most_variance) return;
  size_t passed = 0;
  for (const Figure figure : series) {
    if (known[figure.text]) ++passed;
    const double below = places[passed > 0 ? passed - 1 : 0];
    const double above = places[std::min(passed, places.size() - 1)];
    guesses[figure.text].Add((below + above) / 2, variance);
  }
}

}  // namespace

absl::StatusOr<std::vector<Place>> Interpolate(
    const SparseRows& graph, const Evidence& evidence,
    absl::Span<const Place> walk, absl::Span<const Landmark> landmarks,
    const ProgressFn& progress) {
  ASSIGN_OR_RETURN(
      std::vector<Place> places,
      FollowLinks(graph, walk, landmarks, PartOf(progress, 0, 0.5)));
  ASSIGN_OR_RETURN(
      const double variance,
      HeldOutVariance(graph, walk, landmarks, PartOf(progress, 0.5, 1)));

  std::vector<std::optional<double>> known(places.size());
  std::vector<Place> settled;
  for (const auto& [text, place] : landmarks) {
    known[text] = place.mean;
    settled.push_back(place);
  }
  std::vector<Guesses> guesses(places.size());
  for (const Series& series : evidence.series) {
    FollowSeries(series, known, variance, guesses);
  }
  const double inherited = MedianSpread(settled);
  for (size_t text = 0; text < places.size(); ++text) {
    Guesses& all = guesses[text];
    all.Add(places[text].mean, variance + std::pow(places[text].spread, 2));
    places[text] = {all.sum / all.weights,
                    std::hypot(inherited, std::sqrt(1 / all.weights))};
  }
  for (const auto& [text, place] : landmarks) places[text] = place;
  return places;
}

std::vector<float> ResemblanceToLate(const Evidence& evidence,
                                     absl::Span<const Landmark> landmarks) {
  double mean_place = 0;
  for (const Landmark& landmark : landmarks) mean_place += landmark.place.mean;
  mean_place /= landmarks.size();
  std::vector<float> lateness(evidence.size());
  for (const auto& [text, place] : landmarks) {
    lateness[text] = place.mean - mean_place;
  }
  // Summing feature by feature takes linear time.
  const SparseRows& features = evidence.features.shared;
  std::vector<float> sums(evidence.size());
  for (size_t feature = 0; feature < features.size(); ++feature) {
    float total = 0;
    for (const auto [text, weight] : features[feature]) {
      total += weight * lateness[text];
    }
    if (total == 0) continue;
    for (const auto [text, weight] : features[feature]) {
      sums[text] += weight * (total - weight * lateness[text]);
    }
  }
  Standardize(absl::MakeSpan(sums));
  return sums;
}

}  // namespace docdyn
