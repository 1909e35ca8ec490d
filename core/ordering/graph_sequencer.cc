#include "core/ordering/graph_sequencer.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/base/status_macros.h"
#include "core/ordering/hints.h"
#include "core/ordering/interpolation.h"
#include "core/ordering/laplacian.h"
#include "core/ordering/neighbours.h"
#include "core/ordering/pairwise_sequencer.h"

namespace docdyn {
namespace {

// In spreads, for each deviation by which a text resembles the late landmarks
// more than the early ones.
constexpr float kResemblanceHint = 0.5;

// Texts form a chain if, in the order of the random walk, nine links in ten
// span at most this many places.
constexpr double kLongestLinkInChain = 12;

bool FormsChain(const SparseRows& graph, absl::Span<const Place> walk) {
  size_t long_links = 0;
  for (size_t text = 0; text < graph.size(); ++text) {
    long_links += std::ranges::count_if(graph[text], [&](Weighted link) {
      return std::abs(walk[text].mean - walk[link.index].mean) >
             kLongestLinkInChain;
    });
  }
  return 10 * long_links <= graph.entries.size();
}

// The anchors, which trade their places in `walk` until they are in order.
std::vector<Landmark> AnchorsAsLandmarks(const Constraints& constraints,
                                         absl::Span<const Place> walk) {
  std::vector<uint32_t> anchors = DatedInOrder(constraints.dates, walk);
  if (constraints.root_is_first && !constraints.dates[constraints.root]) {
    anchors.insert(anchors.begin(), constraints.root);
  }
  std::vector<double> places;
  places.reserve(anchors.size());
  for (const uint32_t text : anchors) places.push_back(walk[text].mean);
  std::ranges::sort(places);
  std::vector<Landmark> landmarks;
  landmarks.reserve(anchors.size());
  for (size_t i = 0; i < anchors.size(); ++i) {
    landmarks.push_back({anchors[i], {places[i]}});
  }
  return landmarks;
}

// How far in all the anchors must move from their places in `walk`.
double Disagreement(const Constraints& constraints,
                    absl::Span<const Place> walk) {
  double sum = 0;
  for (const auto& [text, place] : AnchorsAsLandmarks(constraints, walk)) {
    sum += std::abs(place.mean - walk[text].mean);
  }
  return sum;
}

// The root, the anchors, and other texts from all along `walk`, ascending.
std::vector<uint32_t> ChooseSample(const Constraints& constraints,
                                   absl::Span<const Place> walk) {
  std::vector<uint32_t> sample;
  std::vector<uint32_t> others;
  for (const uint32_t text : InOrder(walk)) {
    const bool needed = text == constraints.root || constraints.dates[text];
    (needed ? sample : others).push_back(text);
  }
  const size_t wanted = kMostPairwiseTexts - sample.size();
  for (size_t i = 1; i <= wanted; ++i) {
    sample.push_back(others[i * others.size() / wanted - 1]);
  }
  std::ranges::sort(sample);
  return sample;
}

class GraphSequencer : public Sequencer {
 public:
  GraphSequencer(absl::Span<const TokenSpan> texts,
                 absl::Span<const std::string> words, const Evidence& evidence,
                 SparseRows nearest)
      : texts_(texts),
        words_(words),
        evidence_(evidence),
        nearest_(std::move(nearest)),
        graph_(nearest_) {
    for (Weighted& link : graph_.entries) {
      link.weight = Conductance(link.weight);
    }
  }

  absl::StatusOr<std::vector<Place>> Arrange(
      const Constraints& constraints, const OrderWeights& weights,
      const ProgressFn& progress) override {
    ASSIGN_OR_RETURN(const std::vector<Place> walk,
                     BestWalk(constraints, PartOf(progress, 0, 0.4)));
    const auto arrange = [&](Sequencer& sequencer, const Constraints& known) {
      return sequencer.Arrange(known, weights, IgnoreProgress);
    };
    return Refine(constraints, walk, arrange, PartOf(progress, 0.4, 1));
  }

  absl::StatusOr<std::vector<Place>> LineUp(
      uint32_t start, uint32_t /*end*/, const ProgressFn& progress) override {
    ASSIGN_OR_RETURN(
        const std::vector<Place> walk,
        PlacesByRandomWalk(graph_, start, PartOf(progress, 0, 0.4)));
    const auto line_up =
        [](Sequencer& sequencer,
           const Constraints& known) -> absl::StatusOr<std::vector<Place>> {
      ASSIGN_OR_RETURN(
          const std::vector<Place> from_start,
          PlacesByRandomWalk(sequencer.graph(), known.root, IgnoreProgress));
      return sequencer.LineUp(known.root, FarthestReached(from_start),
                              IgnoreProgress);
    };
    return Refine({start, false, Dates(texts_.size())}, walk, line_up,
                  PartOf(progress, 0.4, 1));
  }

  const SparseRows& nearest() const override { return nearest_; }
  const SparseRows& graph() const override { return graph_; }

 private:
  using OrderSampleFn = absl::FunctionRef<absl::StatusOr<std::vector<Place>>(
      Sequencer&, const Constraints&)>;

  absl::StatusOr<std::vector<Place>> BestWalk(const Constraints& constraints,
                                              const ProgressFn& progress) {
    if (root_ != constraints.root) {
      ASSIGN_OR_RETURN(from_root_,
                       PlacesByRandomWalk(graph_, constraints.root,
                                          PartOf(progress, 0, 0.5)));
      root_ = constraints.root;
    }
    if (constraints.root_is_first) return from_root_;
    // A walk from the root folds what came before it onto what came after. One
    // back from the farthest connected text does not.
    const uint32_t farthest = FarthestReached(from_root_);
    ASSIGN_OR_RETURN(
        std::vector<Place> from_end,
        PlacesByRandomWalk(graph_, farthest, PartOf(progress, 0.5, 1)));
    for (Place& place : from_end) {
      if (place.spread == 0)
        place.mean = from_root_[farthest].mean - place.mean;
    }
    const bool unfolds = Disagreement(constraints, from_end) <=
                         Disagreement(constraints, from_root_);
    return unfolds ? from_end : from_root_;
  }

  absl::StatusOr<std::vector<Place>> Refine(const Constraints& constraints,
                                            const std::vector<Place>& walk,
                                            OrderSampleFn order_sample,
                                            const ProgressFn& progress) const {
    std::vector<Landmark> landmarks = AnchorsAsLandmarks(constraints, walk);
    if (landmarks.size() < kMostPairwiseTexts && !FormsChain(graph_, walk)) {
      ASSIGN_OR_RETURN(landmarks, OrderSample(constraints, walk, order_sample,
                                              PartOf(progress, 0, 0.3)));
    }
    if (landmarks.size() < 2) return walk;
    ASSIGN_OR_RETURN(std::vector<Place> places,
                     Interpolate(graph_, evidence_, walk, landmarks,
                                 PartOf(progress, 0.3, 1)));
    std::vector<float> hints = ResemblanceToLate(evidence_, landmarks);
    for (float& hint : hints) hint *= kResemblanceHint;
    FollowHints(constraints, std::move(hints), places);
    return places;
  }

  absl::StatusOr<std::vector<Landmark>> OrderSample(
      const Constraints& constraints, absl::Span<const Place> walk,
      OrderSampleFn order_sample, const ProgressFn& progress) const {
    const std::vector<uint32_t> sample = ChooseSample(constraints, walk);
    std::vector<TokenSpan> texts;
    Constraints known = {.root_is_first = constraints.root_is_first};
    for (const uint32_t text : sample) {
      if (text == constraints.root) known.root = texts.size();
      texts.push_back(texts_[text]);
      known.dates.push_back(constraints.dates[text]);
    }
    ASSIGN_OR_RETURN(const Evidence evidence,
                     GatherEvidence(texts, words_, PartOf(progress, 0, 0.3)));
    ASSIGN_OR_RETURN(const std::unique_ptr<Sequencer> sequencer,
                     MakePairwiseSequencer(evidence, PartOf(progress, 0.3, 1)));
    ASSIGN_OR_RETURN(const std::vector<Place> places,
                     order_sample(*sequencer, known));
    const double scale = (texts_.size() - 1.0) / (sample.size() - 1);
    std::vector<Landmark> landmarks;
    for (const uint32_t i : InOrder(places)) {
      landmarks.push_back(
          {sample[i], {scale * places[i].mean, scale * places[i].spread}});
    }
    return landmarks;
  }

  absl::Span<const TokenSpan> texts_;
  absl::Span<const std::string> words_;
  const Evidence& evidence_;
  SparseRows nearest_;
  SparseRows graph_;
  std::optional<uint32_t> root_;
  std::vector<Place> from_root_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Sequencer>> MakeGraphSequencer(
    absl::Span<const TokenSpan> texts, absl::Span<const std::string> words,
    const Evidence& evidence, const ProgressFn& progress) {
  ASSIGN_OR_RETURN(
      SparseRows nearest,
      LinkNeighbours(texts.size(), evidence.features.shared, progress));
  return std::make_unique<GraphSequencer>(texts, words, evidence,
                                          std::move(nearest));
}

}  // namespace docdyn
