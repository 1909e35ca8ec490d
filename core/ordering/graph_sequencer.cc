#include "core/ordering/graph_sequencer.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "core/base/status_macros.h"
#include "core/ordering/laplacian.h"
#include "core/ordering/neighbours.h"

namespace docdyn {
namespace {

// A dated text, and the place that it should have.
struct Anchor {
  uint32_t text = 0;
  double place = 0;
};

class GraphSequencer : public Sequencer {
 public:
  explicit GraphSequencer(SparseRows similarities)
      : similarities_(std::move(similarities)), graph_(similarities_) {
    for (Weighted& link : graph_.entries)
      link.weight = Conductance(link.weight);
  }

  absl::StatusOr<std::vector<Place>> Arrange(
      const Clues& clues, const ProgressFn& progress) override {
    RETURN_IF_ERROR(WalkTo(clues.root, PartOf(progress, 0, 0.6)));
    const std::vector<Anchor> anchors = Anchors(clues);
    if (anchors.size() < 2) return walk_;
    ASSIGN_OR_RETURN(std::vector<Place> places,
                     Fit(anchors, PartOf(progress, 0.6, 0.8)));
    ASSIGN_OR_RETURN(const double spread,
                     HeldOutError(anchors, places, PartOf(progress, 0.8, 1)));
    for (Place& place : places) place.spread = spread;
    return places;
  }

  absl::Span<const Weighted> Nearest(uint32_t text) const override {
    return similarities_[text];
  }

 private:
  absl::Status WalkTo(uint32_t root, const ProgressFn& progress) {
    if (walk_root_ == root) return absl::OkStatus();
    ASSIGN_OR_RETURN(walk_, PlacesByRandomWalk(graph_, root, progress));
    walk_root_ = root;
    return absl::OkStatus();
  }

  // The dated texts trade their places in the walk until they are in order.
  std::vector<Anchor> Anchors(const Clues& clues) const {
    std::vector<uint32_t> dated = DatedInOrder(clues.dates, walk_);
    if (clues.root_is_first && !clues.dates[clues.root]) {
      dated.insert(dated.begin(), clues.root);
    }
    std::vector<double> places;
    places.reserve(dated.size());
    for (const uint32_t text : dated) places.push_back(walk_[text].mean);
    std::ranges::sort(places);
    std::vector<Anchor> anchors;
    anchors.reserve(dated.size());
    for (size_t i = 0; i < dated.size(); ++i) {
      anchors.push_back({dated[i], places[i]});
    }
    return anchors;
  }

  // Trusts the walk as far as a regression on the anchors bears it out, and
  // interpolates along the links what that leaves unexplained.
  absl::StatusOr<std::vector<Place>> Fit(absl::Span<const Anchor> anchors,
                                         const ProgressFn& progress) const {
    double mean_walk = 0;
    double mean_place = 0;
    for (const auto [text, place] : anchors) {
      mean_walk += walk_[text].mean / anchors.size();
      mean_place += place / anchors.size();
    }
    // Starting from 1 makes a lone anchor leave the walk as it is.
    double covariance = 1;
    double variance = 1;
    for (const auto [text, place] : anchors) {
      const double offset = walk_[text].mean - mean_walk;
      covariance += offset * (place - mean_place);
      variance += offset * offset;
    }
    const auto trend = [&](size_t text) {
      return mean_place +
             covariance / variance * (walk_[text].mean - mean_walk);
    };
    std::vector<std::optional<double>> fixed(graph_.size());
    for (const auto [text, place] : anchors) fixed[text] = place - trend(text);
    ASSIGN_OR_RETURN(const auto corrections,
                     SolveLaplacian(graph_, std::move(fixed), 0, progress));
    std::vector<Place> places(graph_.size());
    for (size_t text = 0; text < places.size(); ++text) {
      places[text].mean = trend(text) + corrections[text].value_or(0);
    }
    for (const auto [text, place] : anchors) places[text].mean = place;
    return places;
  }

  // The root mean square error of every other anchor, when fitted to the rest.
  absl::StatusOr<double> HeldOutError(absl::Span<const Anchor> anchors,
                                      absl::Span<const Place> places,
                                      const ProgressFn& progress) const {
    std::vector<Anchor> kept;
    for (size_t i = 0; i < anchors.size(); i += 2) kept.push_back(anchors[i]);
    ASSIGN_OR_RETURN(const std::vector<Place> guessed, Fit(kept, progress));
    double squares = 0;
    for (size_t i = 1; i < anchors.size(); i += 2) {
      const uint32_t text = anchors[i].text;
      const double error = guessed[text].mean - places[text].mean;
      squares += error * error;
    }
    return std::sqrt(squares / (anchors.size() - kept.size()));
  }

  SparseRows similarities_;
  SparseRows graph_;  // The same links, by conductance.
  std::optional<uint32_t> walk_root_;
  std::vector<Place> walk_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Sequencer>> MakeGraphSequencer(
    size_t size, const SparseRows& features, const ProgressFn& progress) {
  ASSIGN_OR_RETURN(SparseRows graph, LinkNeighbours(size, features, progress));
  return std::make_unique<GraphSequencer>(std::move(graph));
}

}  // namespace docdyn
