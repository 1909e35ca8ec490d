#include "core/ordering/arranger.h"

#include <algorithm>
#include <utility>

#include "absl/memory/memory.h"
#include "core/base/status_macros.h"
#include "core/ordering/graph_sequencer.h"
#include "core/ordering/hints.h"
#include "core/ordering/laplacian.h"
#include "core/ordering/pairwise_sequencer.h"
#include "core/ordering/standardize.h"

namespace docdyn {

Arranger::Arranger(absl::Span<const TokenSpan> texts, Evidence evidence)
    : texts_(texts), evidence_(std::move(evidence)) {}

absl::StatusOr<std::unique_ptr<Arranger>> Arranger::Create(
    absl::Span<const TokenSpan> texts, absl::Span<const std::string> words,
    const ProgressFn& progress) {
  ASSIGN_OR_RETURN(Evidence evidence,
                   GatherEvidence(texts, words, PartOf(progress, 0, 0.2)));
  auto arranger = absl::WrapUnique(new Arranger(texts, std::move(evidence)));
  const ProgressFn rest = PartOf(progress, 0.2, 1);
  ASSIGN_OR_RETURN(
      arranger->sequencer_,
      texts.size() <= kMostPairwiseTexts
          ? MakePairwiseSequencer(arranger->evidence_, rest)
          : MakeGraphSequencer(texts, words, arranger->evidence_, rest));
  return arranger;
}

absl::StatusOr<Arrangement> Arranger::Arrange(Constraints constraints,
                                              const OrderWeights& weights,
                                              const ProgressFn& progress) {
  // The date of a root that comes first anyway says nothing about the order.
  if (constraints.root_is_first && CountDated(constraints.dates) == 1) {
    constraints.dates[constraints.root].reset();
  }
  if (constraints == last_constraints_ && weights == last_weights_) {
    return last_arrangement_;
  }
  Arrangement arrangement;
  ASSIGN_OR_RETURN(arrangement.places,
                   sequencer_->Arrange(constraints, weights, progress));
  if (constraints.root_is_first) {
    const Descent descent = TraceDescent(texts_, nearest(), constraints.root);
    arrangement.branching = descent.branching;
    InterleaveBranches(constraints, weights, arrangement);
    PutSourcesFirst(descent, constraints, arrangement.places);
  }
  last_constraints_ = std::move(constraints);
  last_weights_ = weights;
  last_arrangement_ = arrangement;
  return arrangement;
}

// Nothing says which of two branches is the older, so they are taken to have
// changed, and grown, at one pace.
void Arranger::InterleaveBranches(const Constraints& constraints,
                                  const OrderWeights& weights,
                                  Arrangement& arrangement) const {
  if (arrangement.branching == 0) return;
  std::vector<Place>& places = arrangement.places;
  const size_t size = texts_.size();
  const std::vector<float> difference =
      MeasureDepartures(evidence_.features, constraints.root).difference;
  std::vector<double> words(size);
  std::ranges::transform(texts_, words.begin(), &TokenSpan::size);
  const std::vector<float> length = StandardRanks(words);
  const double deviation = DeviationOfPlaces(size);
  std::vector<float> shifts(size);
  for (size_t text = 0; text < size; ++text) {
    const double place = (places[text].mean - (size - 1) / 2.0) / deviation;
    const double on_branch =
        weights.branch_difference * (difference[text] - place) +
        weights.branch_length * length[text];
    shifts[text] = arrangement.branching * deviation * on_branch;
  }
  TradePlaces(constraints, shifts, places);
}

absl::StatusOr<std::vector<Place>> Arranger::LineUp(
    const ProgressFn& progress) {
  if (texts_.size() == 1) return std::vector<Place>(1);
  // The text farthest from any other lies at one end, and the text farthest
  // from that at the other. The search starts from one with the most links.
  const SparseRows& graph = sequencer_->graph();
  uint32_t end = 0;
  for (uint32_t text = 0; text < graph.size(); ++text) {
    if (graph[text].size() > graph[end].size()) end = text;
  }
  uint32_t start = 0;
  for (const double done : {0.0, 0.2}) {
    start = end;
    ASSIGN_OR_RETURN(
        const std::vector<Place> walk,
        PlacesByRandomWalk(graph, start, PartOf(progress, done, done + 0.2)));
    end = FarthestReached(walk);
  }
  return sequencer_->LineUp(start, end, PartOf(progress, 0.4, 1));
}

absl::StatusOr<uint32_t> Arranger::FarthestFrom(
    uint32_t target, absl::Span<const uint32_t> candidates,
    const ProgressFn& progress) const {
  if (candidates.size() == 1) return candidates.front();
  ASSIGN_OR_RETURN(const std::vector<Place> walk,
                   PlacesByRandomWalk(sequencer_->graph(), target, progress));
  return *std::ranges::max_element(
      candidates, {}, [&](uint32_t text) { return walk[text].mean; });
}

DirectionSigns Arranger::SignsAlong(absl::Span<const Place> places) const {
  return ReadDirectionSigns(evidence_, TypicalLikeness(nearest()), places);
}

}  // namespace docdyn
