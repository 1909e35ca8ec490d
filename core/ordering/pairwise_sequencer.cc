#include "core/ordering/pairwise_sequencer.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/base/status_macros.h"
#include "core/ordering/affinity.h"
#include "core/ordering/annealing.h"
#include "core/ordering/hints.h"
#include "core/ordering/laplacian.h"
#include "core/ordering/square.h"
#include "core/ordering/standardize.h"

namespace docdyn {
namespace {

// How many neighbours each text has in the random walk.
constexpr size_t kLinks = 5;

// Anchors repeat each other's evidence, so each one's vote counts half when
// there are this many.
constexpr double kAnchorsHalvingVote = 50;

// The pull that keeps a line of texts from being laid out backwards.
constexpr float kEndPull = 0.25;

// How far to trust what is measured from the root: fully if no other text is
// dated, and half if kDatesHalvingRoot are.
double TrustInRoot(const Constraints& constraints) {
  constexpr double kDatesHalvingRoot = 10;
  const size_t others = CountDated(constraints.dates) -
                        (constraints.dates[constraints.root] ? 1 : 0);
  return 1 / (1 + others / kDatesHalvingRoot);
}

class PairwiseSequencer : public Sequencer {
 public:
  PairwiseSequencer(const Evidence& evidence, const Square& similarity,
                    Square figures)
      : size_(similarity.size()),
        evidence_(evidence),
        figures_(std::move(figures)),
        affinity_(Affinities(similarity, figures_)),
        noise_(Noise(affinity_)) {
    std::vector<Weighted>& entries = nearest_.entries;
    for (uint32_t text = 0; text < size_; ++text) {
      for (uint32_t other = 0; other < size_; ++other) {
        if (other != text) entries.push_back({other, similarity[text][other]});
      }
      std::ranges::sort(entries.end() - (size_ - 1), entries.end(), {},
                        [row = affinity_[text]](Weighted other) {
                          return std::pair(-row[other.index], other.index);
                        });
      nearest_.EndRow();
    }
    LinkNearest();
  }

  absl::StatusOr<std::vector<Place>> Arrange(
      const Constraints& constraints, const OrderWeights& weights,
      const ProgressFn& progress) override {
    RETURN_IF_ERROR(progress(0));
    if (size_ == 1) return std::vector<Place>(1);
    ASSIGN_OR_RETURN(
        const std::vector<Place> walk,
        PlacesByRandomWalk(graph_, constraints.root, IgnoreProgress));
    std::vector<Place> places =
        Anneal(constraints, Pulls(constraints, weights), walk);
    FollowHints(constraints, Hints(constraints, weights, places, walk), places);
    return places;
  }

  absl::StatusOr<std::vector<Place>> LineUp(
      uint32_t start, uint32_t end, const ProgressFn& progress) override {
    ASSIGN_OR_RETURN(const std::vector<Place> walk,
                     PlacesByRandomWalk(graph_, start, progress));
    std::vector<float> pulls = Unlikeness(start);
    const std::vector<float> unlike_end = Unlikeness(end);
    for (size_t text = 0; text < size_; ++text) pulls[text] -= unlike_end[text];
    Standardize(absl::MakeSpan(pulls));
    for (float& pull : pulls) pull *= kEndPull;
    return Anneal({start, false, Dates(size_)}, std::move(pulls), walk);
  }

  const SparseRows& nearest() const override { return nearest_; }
  const SparseRows& graph() const override { return graph_; }

 private:
  // Links two texts if either is among the other's nearest.
  void LinkNearest() {
    const auto is_near = [&](size_t text, size_t other) {
      const float* row = affinity_[text];
      const size_t last = std::min(kLinks, size_ - 1) - 1;
      return row[other] >= row[nearest_[text][last].index];
    };
    for (size_t text = 0; text < size_; ++text) {
      for (const auto [other, similarity] : nearest_[text]) {
        if (is_near(text, other) || is_near(other, text)) {
          graph_.entries.push_back({other, Conductance(similarity)});
        }
      }
      graph_.EndRow();
    }
  }

  // `pulls` are for each deviation of a place.
  std::vector<Place> Anneal(const Constraints& constraints,
                            std::vector<float> pulls,
                            absl::Span<const Place> guess) const {
    for (float& pull : pulls) pull /= DeviationOfPlaces(size_);
    return AverageGoodOrders({affinity_, nearest_, noise_, pulls, guess},
                             constraints);
  }

  // Standardizes `distance_to` over the texts other than `origin`, which takes
  // the least value, since its distance from itself would dwarf the rest.
  std::vector<float> StandardDistances(uint32_t origin,
                                       auto distance_to) const {
    const absl::Span<const Weighted> others = nearest_[origin];
    std::vector<float> values(others.size());
    std::ranges::transform(others, values.begin(), distance_to);
    Standardize(absl::MakeSpan(values));
    std::vector<float> distances(size_, std::ranges::min(values));
    for (size_t i = 0; i < others.size(); ++i) {
      distances[others[i].index] = values[i];
    }
    return distances;
  }

  std::vector<float> Unlikeness(uint32_t origin) const {
    return StandardDistances(
        origin, [](Weighted other) { return -LogSimilarity(other.weight); });
  }

  // Towards the end, on the texts that have moved far from the root and on
  // those that mention late dates.
  std::vector<float> Pulls(const Constraints& constraints,
                           const OrderWeights& weights) const {
    const uint32_t root = constraints.root;
    const Departures departures = MeasureDepartures(evidence_.features, root);
    const std::vector<float> unlike = Unlikeness(root);
    const std::vector<float> moved = StandardDistances(
        root, [&](Weighted other) { return -figures_[root][other.index]; });
    const double trust = TrustInRoot(constraints);
    std::vector<float> pulls(size_);
    for (size_t text = 0; text < size_; ++text) {
      const double from_root =
          weights.unlike_root * unlike[text] +
          weights.lost_words * departures.lost_words[text] +
          weights.new_pairs * departures.new_pairs[text] +
          weights.moved_figures * moved[text];
      pulls[text] = trust * from_root +
                    weights.written_date * evidence_.written.date[text] +
                    weights.written_year * evidence_.written.year[text];
    }
    return pulls;
  }

  // An order's score sees only a few places to either side. These see further.
  std::vector<float> Hints(const Constraints& constraints,
                           const OrderWeights& weights,
                           absl::Span<const Place> places,
                           absl::Span<const Place> walk) const {
    // Each anchor votes with its affinity times its place, from -1/2 to 1/2.
    std::vector<double> votes(size_);
    size_t anchors = 0;
    for (uint32_t anchor = 0; anchor < size_; ++anchor) {
      if (!constraints.IsAnchor(anchor)) continue;
      ++anchors;
      const double lateness = places[anchor].mean / size_ - 0.5;
      for (size_t text = 0; text < size_; ++text) {
        votes[text] += lateness * affinity_[anchor][text];
      }
    }
    // A lone root has had its say in the pulls.
    const double vote_weight =
        anchors < 2
            ? 0
            : weights.anchor_votes / (1 + anchors / kAnchorsHalvingVote);
    // The random walk is cruder, and helps only where the order is loose.
    const double looseness = MedianSpread(places) / size_;
    const double walk_weight =
        weights.random_walk * looseness * TrustInRoot(constraints);
    std::vector<float> hints(size_);
    for (size_t text = 0; text < size_; ++text) {
      const double later_in_walk =
          (walk[text].mean - places[text].mean) / size_;
      hints[text] = vote_weight * votes[text] + walk_weight * later_in_walk;
    }
    return hints;
  }

  size_t size_;
  const Evidence& evidence_;
  Square figures_;
  Square affinity_;
  float noise_;
  SparseRows nearest_;  // Whole rows, from the greatest affinity.
  SparseRows graph_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Sequencer>> MakePairwiseSequencer(
    const Evidence& evidence, const ProgressFn& progress) {
  ASSIGN_OR_RETURN(const Square similarity,
                   Similarities(evidence.size(), evidence.features.shared,
                                PartOf(progress, 0, 0.8)));
  ASSIGN_OR_RETURN(Square figures,
                   FigureCloseness(evidence.size(), evidence.series,
                                   PartOf(progress, 0.8, 1)));
  return std::make_unique<PairwiseSequencer>(evidence, similarity,
                                             std::move(figures));
}

}  // namespace docdyn
