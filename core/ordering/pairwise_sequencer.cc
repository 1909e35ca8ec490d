#include "core/ordering/pairwise_sequencer.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "core/base/status_macros.h"
#include "core/ordering/annealing.h"
#include "core/ordering/descent.h"
#include "core/ordering/hints.h"
#include "core/ordering/laplacian.h"
#include "core/ordering/numbers.h"
#include "core/ordering/square.h"
#include "core/ordering/standardize.h"

namespace docdyn {
namespace {

// Similarities are compared as ratios, down to about this size.
constexpr double kFaintSimilarity = 0.05;
// What one nat of closeness in figures is worth, in units of the words' noise.
constexpr float kNumberWeight = 0.8;
// How strongly being unlike the root draws a text towards the end.
constexpr double kRootPull = 0.25;
// Among copies that branch it must prevail, or the branches are laid end to
// end.
constexpr double kBranchingRootPull = 100;
// A branch may have grown at any pace, so places there err by about this share
// of the texts, however sure the model is.
constexpr double kBranchingSpread = 0.15;
// Dates take over from the root: this many halve its say.
constexpr double kDatesHalvingRoot = 5;
// How many neighbours each text has in the random walk that gives a first
// guess.
constexpr size_t kLinks = 5;
constexpr float kLeastNoise = 0.01;

// The hints, in spreads. A vote is an anchor's affinity times its place, from
// -1/2 to 1/2. Votes repeat each other, so this many anchors halve their worth.
constexpr double kVoteWeight = 0.6;
constexpr double kAnchorsHalvingVote = 50;
// For each deviation by which a text is more typical than others.
constexpr double kTypicalityWeight = 0.35;
// For the first guess's dissent, times the median spread, both as shares of the
// texts: a random walk is cruder, and helps only where the order is loose.
constexpr double kGuessWeight = 3;

absl::StatusOr<Square> Similarities(size_t size, const SparseRows& features,
                                    const ProgressFn& progress) {
  constexpr size_t kFeaturesPerReport = 512;
  Square similarity(size);
  for (size_t feature = 0; feature < features.size(); ++feature) {
    if (feature % kFeaturesPerReport == 0) {
      RETURN_IF_ERROR(progress(1.0 * feature / features.size()));
    }
    const absl::Span<const Weighted> holders = features[feature];
    for (size_t i = 1; i < holders.size(); ++i) {
      float* row = similarity[holders[i].index];
      const float weight = holders[i].weight;
      for (const Weighted other : holders.first(i)) {
        row[other.index] += weight * other.weight;
      }
    }
  }
  for (size_t a = 0; a < size; ++a) {
    for (size_t b = 0; b < a; ++b) {
      similarity[b][a] = similarity[a][b];
    }
  }
  return similarity;
}

float LogSimilarity(float similarity) {
  return std::log(kFaintSimilarity + similarity);
}

// Takes out how much each text resembles all others, which says nothing about
// which it lies beside.
void Centre(Square& table) {
  const size_t size = table.size();
  if (size < 3) {
    table = Square(size);
    return;
  }
  std::vector<double> means(size);
  for (size_t a = 0; a < size; ++a) {
    means[a] = std::accumulate(table[a], table[a] + size, 0.0) / (size - 2);
  }
  const double overall =
      std::accumulate(means.begin(), means.end(), 0.0) / (size - 1);
  for (size_t a = 0; a < size; ++a) {
    for (size_t b = 0; b < size; ++b) {
      if (a != b) table[a][b] += overall - (means[a] + means[b]);
    }
  }
}

// How much a text and its nearest typically disagree about a third: next to
// nothing among revisions of one text, and a lot among independent reports.
float Noise(const Square& affinity) {
  const size_t size = affinity.size();
  if (size < 3) return kLeastNoise;
  std::vector<float> differences;
  differences.reserve(size * size);
  for (size_t text = 0; text < size; ++text) {
    const float* row = affinity[text];
    size_t nearest = text == 0 ? 1 : 0;
    for (size_t other = 0; other < size; ++other) {
      if (other != text && row[other] > row[nearest]) nearest = other;
    }
    for (size_t third = 0; third < size; ++third) {
      if (third == text || third == nearest) continue;
      differences.push_back(std::abs(row[third] - affinity[nearest][third]));
    }
  }
  const auto median = differences.begin() + differences.size() / 2;
  std::ranges::nth_element(differences, median);
  return kLeastNoise + *median;
}

Square Affinities(const Square& similarity, Square numbers) {
  const size_t size = similarity.size();
  Square words(size);
  for (size_t a = 0; a < size; ++a) {
    for (size_t b = 0; b < a; ++b) {
      words[a][b] = words[b][a] = LogSimilarity(similarity[a][b]);
    }
  }
  Centre(words);
  Rescale({words[0], size * size});
  Centre(numbers);
  // Figures count for more where the words say less.
  const float weight = kNumberWeight * Noise(words);
  for (size_t a = 0; a < size; ++a) {
    for (size_t b = 0; b < size; ++b) {
      words[a][b] += weight * numbers[a][b];
    }
  }
  Rescale({words[0], size * size});
  return words;
}

// How much each text resembles all others, standardized.
std::vector<float> Typicalities(const Square& similarity) {
  std::vector<float> sums(similarity.size());
  for (size_t a = 0; a < sums.size(); ++a) {
    for (size_t b = 0; b < a; ++b) {
      const float likeness = LogSimilarity(similarity[a][b]);
      sums[a] += likeness;
      sums[b] += likeness;
    }
  }
  Standardize(absl::MakeSpan(sums));
  return sums;
}

// How far to go by what is measured from the root: 1 with no other date.
double SayOfRoot(const Clues& clues) {
  size_t dated = 0;
  for (size_t text = 0; text < clues.dates.size(); ++text) {
    if (text != clues.root && clues.dates[text]) ++dated;
  }
  return 1 / (1 + dated / kDatesHalvingRoot);
}

class PairwiseSequencer : public Sequencer {
 public:
  PairwiseSequencer(const Square& similarity, Square numbers)
      : size_(similarity.size()),
        affinity_(Affinities(similarity, std::move(numbers))),
        noise_(Noise(affinity_)),
        typicalities_(Typicalities(similarity)) {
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
  }

  absl::StatusOr<std::vector<Place>> Arrange(
      const Clues& clues, const ProgressFn& progress) override {
    RETURN_IF_ERROR(progress(0));
    if (size_ == 1) return std::vector<Place>(1);
    ASSIGN_OR_RETURN(const std::vector<Place> guess,
                     PlacesByRandomWalk(Graph(), clues.root, IgnoreProgress));
    const bool branching =
        clues.root_is_first && CopiesBranch(*this, clues.root, size_);
    const double pull = branching ? kBranchingRootPull : kRootPull;
    std::vector<Place> places = AverageGoodOrders(
        {affinity_, nearest_, noise_, Pulls(clues, pull), guess}, clues);
    FollowHints(clues, Hints(clues, places, guess), places);
    if (branching) {
      for (Place& place : places) place.spread += kBranchingSpread * size_;
    }
    return places;
  }

  absl::Span<const Weighted> Nearest(uint32_t text) const override {
    return nearest_[text];
  }

 private:
  // Links two texts if either is among the other's nearest.
  SparseRows Graph() const {
    const size_t last = std::min(kLinks, size_ - 1) - 1;
    const auto is_near = [&](size_t text, size_t other) {
      const float* row = affinity_[text];
      return row[other] >= row[nearest_[text][last].index];
    };
    SparseRows graph;
    for (size_t text = 0; text < size_; ++text) {
      for (const auto [other, similarity] : nearest_[text]) {
        if (is_near(text, other) || is_near(other, text)) {
          graph.entries.push_back({other, Conductance(similarity)});
        }
      }
      graph.EndRow();
    }
    return graph;
  }

  // Towards the end, the more for a text that is unlike the root.
  std::vector<float> Pulls(const Clues& clues, double strength) const {
    const absl::Span<const Weighted> others = nearest_[clues.root];
    std::vector<float> unlikeness;
    for (const Weighted other : others) {
      unlikeness.push_back(-LogSimilarity(other.weight));
    }
    Standardize(absl::MakeSpan(unlikeness));
    const double deviation_of_places = size_ / std::sqrt(12);
    const float scale = strength * SayOfRoot(clues) / deviation_of_places;
    // A root that is free to move is pulled like its closest match.
    std::vector<float> pulls(size_, scale * std::ranges::min(unlikeness));
    for (size_t i = 0; i < others.size(); ++i) {
      pulls[others[i].index] = scale * unlikeness[i];
    }
    return pulls;
  }

  // An order's score sees only a few places to either side. From further off, a
  // text seems late if it resembles the late anchors more than the early ones,
  // if the random walk says so, and if it is untypical, since later texts
  // repeat what the first ones said.
  std::vector<float> Hints(const Clues& clues, absl::Span<const Place> places,
                           absl::Span<const Place> guess) const {
    std::vector<double> votes(size_);
    size_t anchors = 0;
    for (uint32_t anchor = 0; anchor < size_; ++anchor) {
      if (!clues.Anchors(anchor)) continue;
      ++anchors;
      const double lateness = places[anchor].mean / size_ - 0.5;
      for (size_t text = 0; text < size_; ++text) {
        votes[text] += lateness * affinity_[anchor][text];
      }
    }
    const double vote_weight =
        kVoteWeight / (1 + anchors / kAnchorsHalvingVote);
    const double guess_weight =
        kGuessWeight * SayOfRoot(clues) * MedianSpread(places) / size_;
    std::vector<float> hints(size_);
    for (size_t text = 0; text < size_; ++text) {
      const double dissent = (guess[text].mean - places[text].mean) / size_;
      hints[text] = vote_weight * votes[text] + guess_weight * dissent -
                    kTypicalityWeight * typicalities_[text];
    }
    return hints;
  }

  size_t size_;
  Square affinity_;
  float noise_;
  std::vector<float> typicalities_;
  SparseRows nearest_;  // Whole rows, from the greatest affinity.
};

}  // namespace

absl::StatusOr<std::unique_ptr<Sequencer>> MakePairwiseSequencer(
    absl::Span<const TokenSpan> texts, absl::Span<const std::string> words,
    const SparseRows& features, const ProgressFn& progress) {
  ASSIGN_OR_RETURN(
      const Square similarity,
      Similarities(texts.size(), features, PartOf(progress, 0, 0.8)));
  ASSIGN_OR_RETURN(Square numbers,
                   NumberCloseness(texts, words, PartOf(progress, 0.8, 1)));
  return std::make_unique<PairwiseSequencer>(similarity, std::move(numbers));
}

}  // namespace docdyn
