#include "core/ordering/graph_sequencer.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "core/base/status_macros.h"
#include "core/ordering/hints.h"
#include "core/ordering/laplacian.h"
#include "core/ordering/neighbours.h"
#include "core/ordering/standardize.h"

namespace docdyn {
namespace {

// In spreads, for each deviation by which a text resembles the late anchors
// more than the early ones.
constexpr float kHintWeight = 0.5;

// A dated text, and the place that it should have.
struct Anchor {
  uint32_t text = 0;
  double place = 0;
};

// The dated texts trade their places in `walk` until they are in order.
std::vector<Anchor> FindAnchors(const Clues& clues,
                                const std::vector<Place>& walk) {
  std::vector<uint32_t> dated = DatedInOrder(clues.dates, walk);
  if (clues.root_is_first && !clues.dates[clues.root]) {
    dated.insert(dated.begin(), clues.root);
  }
  std::vector<double> places;
  places.reserve(dated.size());
  for (const uint32_t text : dated) places.push_back(walk[text].mean);
  std::ranges::sort(places);
  std::vector<Anchor> anchors;
  anchors.reserve(dated.size());
  for (size_t i = 0; i < dated.size(); ++i) {
    anchors.push_back({dated[i], places[i]});
  }
  return anchors;
}

// How far in all the dated texts must move from their places in `walk`.
double Disagreement(const Clues& clues, const std::vector<Place>& walk) {
  double sum = 0;
  for (const auto [text, place] : FindAnchors(clues, walk)) {
    sum += std::abs(place - walk[text].mean);
  }
  return sum;
}

// Trusts `walk` as far as a regression on the anchors bears it out, and
// interpolates along the links what that leaves unexplained.
absl::StatusOr<std::vector<Place>> FitToAnchors(
    const SparseRows& graph, const std::vector<Place>& walk,
    absl::Span<const Anchor> anchors, const ProgressFn& progress) {
  double mean_walk = 0;
  double mean_place = 0;
  for (const auto [text, place] : anchors) {
    mean_walk += walk[text].mean / anchors.size();
    mean_place += place / anchors.size();
  }
  // Starting from 1 makes a lone anchor leave the walk as it is.
  double covariance = 1;
  double variance = 1;
  for (const auto [text, place] : anchors) {
    const double offset = walk[text].mean - mean_walk;
    covariance += offset * (place - mean_place);
    variance += offset * offset;
  }
  const auto trend = [&](size_t text) {
    return mean_place + covariance / variance * (walk[text].mean - mean_walk);
  };
  std::vector<std::optional<double>> fixed(graph.size());
  for (const auto [text, place] : anchors) fixed[text] = place - trend(text);
  ASSIGN_OR_RETURN(const auto corrections,
                   SolveLaplacian(graph, std::move(fixed), 0, progress));
  std::vector<Place> places(graph.size());
  for (size_t text = 0; text < places.size(); ++text) {
    // A text with no path to an anchor could lie anywhere.
    places[text] = {trend(text) + corrections[text].value_or(0),
                    corrections[text] ? 0.0 : graph.size()};
  }
  for (const auto [text, place] : anchors) places[text].mean = place;
  return places;
}

// The root mean square error of every other anchor, when fitted to the rest.
absl::StatusOr<double> HeldOutError(const SparseRows& graph,
                                    const std::vector<Place>& walk,
                                    absl::Span<const Anchor> anchors,
                                    const ProgressFn& progress) {
  std::vector<Anchor> kept;
  for (size_t i = 0; i < anchors.size(); i += 2) kept.push_back(anchors[i]);
  ASSIGN_OR_RETURN(const std::vector<Place> guessed,
                   FitToAnchors(graph, walk, kept, progress));
  double squares = 0;
  for (size_t i = 1; i < anchors.size(); i += 2) {
    const double error = guessed[anchors[i].text].mean - anchors[i].place;
    squares += error * error;
  }
  return std::sqrt(squares / (anchors.size() - kept.size()));
}

// What the faint resemblances say, which the links leave out: each text's
// similarities to the anchors, times how late those are. Summing feature by
// feature takes linear time.
std::vector<float> HintsBeyondLinks(size_t size, const SparseRows& features,
                                    absl::Span<const Anchor> anchors) {
  double mean_place = 0;
  for (const Anchor anchor : anchors) mean_place += anchor.place;
  mean_place /= anchors.size();
  std::vector<float> lateness(size);
  for (const auto [text, place] : anchors) lateness[text] = place - mean_place;
  std::vector<float> hints(size);
  for (size_t feature = 0; feature < features.size(); ++feature) {
    float total = 0;
    for (const auto [text, weight] : features[feature]) {
      total += weight * lateness[text];
    }
    for (const auto [text, weight] : features[feature]) {
      hints[text] += weight * (total - weight * lateness[text]);
    }
  }
  Standardize(absl::MakeSpan(hints));
  for (float& hint : hints) hint *= kHintWeight;
  return hints;
}

class GraphSequencer : public Sequencer {
 public:
  GraphSequencer(SparseRows features, SparseRows similarities)
      : features_(std::move(features)),
        similarities_(std::move(similarities)),
        graph_(similarities_) {
    for (Weighted& link : graph_.entries) {
      link.weight = Conductance(link.weight);
    }
  }

  absl::StatusOr<std::vector<Place>> Arrange(
      const Clues& clues, const ProgressFn& progress) override {
    ASSIGN_OR_RETURN(std::vector<Place> walk,
                     BestWalk(clues, PartOf(progress, 0, 0.6)));
    const std::vector<Anchor> anchors = FindAnchors(clues, walk);
    if (anchors.size() < 2) return walk;
    ASSIGN_OR_RETURN(
        std::vector<Place> places,
        FitToAnchors(graph_, walk, anchors, PartOf(progress, 0.6, 0.8)));
    ASSIGN_OR_RETURN(
        const double spread,
        HeldOutError(graph_, walk, anchors, PartOf(progress, 0.8, 1)));
    for (Place& place : places) place.spread = std::max(place.spread, spread);
    FollowHints(clues, HintsBeyondLinks(places.size(), features_, anchors),
                places);
    return places;
  }

  absl::Span<const Weighted> Nearest(uint32_t text) const override {
    return similarities_[text];
  }

 private:
  absl::StatusOr<std::vector<Place>> BestWalk(const Clues& clues,
                                              const ProgressFn& progress) {
    if (root_ != clues.root) {
      ASSIGN_OR_RETURN(
          from_root_,
          PlacesByRandomWalk(graph_, clues.root, PartOf(progress, 0, 0.5)));
      root_ = clues.root;
    }
    if (clues.root_is_first) return from_root_;
    // A walk from the root folds what came before it onto what came after. One
    // back from the farthest connected text does not.
    const auto farthest = std::ranges::max_element(
        from_root_, {},
        [](Place place) { return place.spread > 0 ? 0 : place.mean; });
    ASSIGN_OR_RETURN(std::vector<Place> from_end,
                     PlacesByRandomWalk(graph_, farthest - from_root_.begin(),
                                        PartOf(progress, 0.5, 1)));
    for (Place& place : from_end) {
      if (place.spread == 0) place.mean = farthest->mean - place.mean;
    }
    const bool unfolds =
        Disagreement(clues, from_end) <= Disagreement(clues, from_root_);
    return unfolds ? from_end : from_root_;
  }

  SparseRows features_;
  SparseRows similarities_;
  SparseRows graph_;  // The same links, by conductance.
  std::optional<uint32_t> root_;
  std::vector<Place> from_root_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Sequencer>> MakeGraphSequencer(
    size_t size, SparseRows features, const ProgressFn& progress) {
  ASSIGN_OR_RETURN(SparseRows graph, LinkNeighbours(size, features, progress));
  return std::make_unique<GraphSequencer>(std::move(features),
                                          std::move(graph));
}

}  // namespace docdyn
