#include "core/ordering/annealing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <tuple>

#include "core/base/parallel.h"

namespace docdyn {
namespace {

// How much the affinity of two texts counts at 1, 2, ... places apart.
constexpr std::array<float, 3> kWeightAtLag = {1, 0.45, 0.33};
constexpr int kReach = kWeightAtLag.size();

// Each run cools from kHottest to about the model's noise, and is then sampled.
// A sweep tries to move each text once.
constexpr int kRuns = 8;
// Where every text is dated, little is left to find.
constexpr int kRunsIfAllDated = 2;
// Where none is and there is no root, the doubt is mostly of the direction,
// which more runs do not lessen.
constexpr int kRunsIfUnanchored = 3;
constexpr int kCoolingSweeps = 50;
constexpr int kSampledSweeps = 15;
constexpr float kHottest = 1.2;
constexpr float kColdestPerNoise = 0.7;

// The samples of a place agree with each other more than with the truth, so
// their deviation is multiplied by this.
constexpr double kOverconfidence = 1.8;

// A move is first judged by the texts that it makes adjacent. If those alone
// lose this much more than is tolerated, it is dropped without being scored in
// full.
constexpr float kHopeless = 3;

// Seven moves in eight bring a text beside one of its nearest few, and the rest
// beside any other.
constexpr int kNearestFew = 3;

// SplitMix64, which is several times faster than the standard generators.
uint64_t NextRandom(uint64_t& state) {
  uint64_t bits = state += 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

// Hands out a random word's bits, a few at a time.
class RandomBits {
 public:
  explicit RandomBits(uint64_t bits) : bits_(bits) {}

  int Take(int count) {
    const int taken = bits_ & ((1U << count) - 1);
    bits_ >>= count;
    return taken;
  }
  int Below(int limit) { return (Take(16) * limit) >> 16; }

 private:
  uint64_t bits_;
};

// Quantiles of the exponential distribution: the loss of score, in units of
// temperature, that a Metropolis step puts up with.
constexpr int kToleranceBits = 10;
const std::array<float, 1 << kToleranceBits>& Tolerances() {
  static const auto kTolerances = [] {
    std::array<float, 1 << kToleranceBits> table;
    for (size_t i = 0; i < table.size(); ++i) {
      table[i] = -std::log((i + 0.5) / table.size());
    }
    return table;
  }();
  return kTolerances;
}

// Takes out the texts at [begin, end) and puts them before the one at `gap`.
struct BlockMove {
  int begin;
  int end;
  int gap;
  bool reverse;
};

// The text at each place. Just off either end stands a blank text, numbered
// after the others, so that scoring needs no test for the ends.
class PaddedOrder {
 public:
  explicit PaddedOrder(const std::vector<int>& texts)
      : padded_(texts.size() + 2 * kReach, texts.size()) {
    std::ranges::copy(texts, padded_.begin() + kReach);
  }

  int& operator[](int place) { return padded_[place + kReach]; }
  int operator[](int place) const { return padded_[place + kReach]; }

 private:
  std::vector<int> padded_;
};

// Adds the blank text, which has no affinity for any.
Square WithBlank(const Square& affinity) {
  const size_t size = affinity.size();
  Square padded(size + 1);
  for (size_t text = 0; text < size; ++text) {
    std::copy_n(affinity[text], size, padded[text]);
  }
  return padded;
}

// One order of the texts, changed at random towards higher scores.
class Annealer {
 public:
  // `affinity` is from WithBlank. `start` agrees with the dates.
  Annealer(const OrderModel& model, const Square& affinity,
           absl::Span<const DateRank> date_ranks, bool first_is_fixed,
           const std::vector<int>& start, int seed)
      : model_(model),
        affinity_(affinity),
        date_ranks_(date_ranks),
        size_(start.size()),
        first_free_(first_is_fixed ? 1 : 0),
        order_(start),
        trial_(start),
        places_(size_),
        random_state_(seed) {
    for (int place = 0; place < size_; ++place) places_[order_[place]] = place;
  }

  void Sweep(float temperature) {
    const auto& tolerances = Tolerances();
    for (int text = 0; text < size_; ++text) {
      if (places_[text] < first_free_) continue;
      RandomBits bits(NextRandom(random_state_));
      const BlockMove move = Propose(text, bits);
      if (move.gap < first_free_) continue;
      const float least = -temperature * tolerances[bits.Take(kToleranceBits)];
      if (GainAtJoints(move) >= least - kHopeless) Try(move, least);
    }
  }

  const std::vector<int>& places() const { return places_; }

 private:
  // Brings `text`, and a block that ends with it, beside a similar text. A
  // block that reaches up to the gap is thereby reversed where it lies.
  BlockMove Propose(int text, RandomBits& bits) const {
    const int choices =
        bits.Take(3) == 0 ? size_ - 1 : std::min(size_ - 1, kNearestFew);
    const int target = model_.nearest[text][bits.Below(choices)].index;
    const bool after_target = bits.Take(1) != 0;
    const bool leads_block = bits.Take(1) != 0;
    const int place = places_[text];
    const int gap = places_[target] + (after_target ? 1 : 0);
    const int room = LongestBlock(place, gap, leads_block);
    const int short_length = std::min(room, 2 + bits.Take(2));
    const std::array lengths = {1, short_length, 1 + bits.Below(room), room};
    const int length = lengths[bits.Take(2)];
    const int begin = leads_block ? place : place + 1 - length;
    return {begin, begin + length, gap, leads_block != after_target};
  }

  // How many texts a block can hold that starts, or else ends, at `place`,
  // before it meets the gap or an end of the order.
  int LongestBlock(int place, int gap, bool starts_there) const {
    if (starts_there) return (gap > place ? gap : size_) - place;
    return place + 1 - (gap <= place ? gap : first_free_);
  }

  // The affinity of the texts at two places, either of which may be off an end.
  float Joint(int a, int b) const { return affinity_[order_[a]][order_[b]]; }

  float GainAtJoints(const BlockMove& move) const {
    const auto [begin, end, gap, reverse] = move;
    const int head = reverse ? end - 1 : begin;
    const int tail = reverse ? begin : end - 1;
    const float broken = Joint(begin - 1, begin) + Joint(end - 1, end);
    if (gap == begin || gap == end) {
      if (head == begin) return -INFINITY;  // Nothing would change.
      return Joint(begin - 1, head) + Joint(tail, end) - broken;
    }
    return Joint(begin - 1, end) + Joint(gap - 1, head) + Joint(tail, gap) -
           Joint(gap - 1, gap) - broken;
  }

  // The score of the pairs with one text in [begin, cut) and one after it. The
  // loops have fixed lengths, since wrong guesses at branches cost the most
  // here.
  float Across(const PaddedOrder& order, int begin, int cut) const {
    float score = 0;
#pragma GCC unroll 4
    for (int back = 1; back <= kReach; ++back) {
      const float* affinities = affinity_[order[cut - back]];
      float sum = 0;
#pragma GCC unroll 4
      for (int lag = back; lag <= kReach; ++lag) {
        sum += kWeightAtLag[lag - 1] * affinities[order[cut - back + lag]];
      }
      score += static_cast<float>(cut - back >= begin) * sum;
    }
    return score;
  }

  // The affinities that change when the blocks [low, middle) and
  // [middle, high) trade places or are reversed.
  float AroundBlocks(const PaddedOrder& order, int low, int middle,
                     int high) const {
    return Across(order, 0, low) + Across(order, low, middle) +
           Across(order, middle, high);
  }

  // Makes the move if it keeps the dates in order and gains at least `least`.
  void Try(const BlockMove& move, float least) {
    const bool backwards = move.gap <= move.begin;
    const int low = backwards ? move.gap : move.begin;
    const int high = backwards ? move.end : move.gap;
    const int middle = backwards ? move.begin : move.end;
    const int new_middle = low + high - middle;
    const int* order = &order_[0];
    int* trial = &trial_[0];
    std::rotate_copy(order + low, order + middle, order + high, trial + low);
    if (move.reverse) {
      std::reverse(trial + (backwards ? low : new_middle),
                   trial + (backwards ? new_middle : high));
    }
    float gain = 0;
    int earliest_rank = 0;  // That the dates so far leave to the next text.
    bool in_order = true;
    for (int place = low; place < high; ++place) {
      const int text = trial[place];
      gain += model_.pull[text] * (place - places_[text]);
      in_order &= date_ranks_[text].last >= earliest_rank;
      earliest_rank = std::max(earliest_rank, date_ranks_[text].first);
    }
    if (in_order && gain + AroundBlocks(trial_, low, new_middle, high) -
                            AroundBlocks(order_, low, middle, high) >=
                        least) {
      for (int place = low; place < high; ++place) {
        order_[place] = trial[place];
        places_[trial[place]] = place;
      }
    } else {
      std::copy(order + low, order + high, trial + low);
    }
  }

  const OrderModel& model_;
  const Square& affinity_;
  absl::Span<const DateRank> date_ranks_;
  const int size_;
  const int first_free_;
  PaddedOrder order_;
  PaddedOrder trial_;  // Equal to order_ between moves.
  std::vector<int> places_;
  uint64_t random_state_;
};

// The model's guess, but for the dated texts, which trade places until they are
// in order.
std::vector<int> StartingOrder(const OrderModel& model,
                               const Constraints& constraints) {
  std::vector<int> order(constraints.dates.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](uint32_t text) {
    return std::tuple(text != constraints.root, model.guess[text].mean, text);
  });
  const std::vector<uint32_t> dated =
      DatedInOrder(constraints.dates, model.guess);
  size_t next = 0;
  for (int& text : order) {
    if (constraints.dates[text]) text = dated[next++];
  }
  return order;
}

int CountRuns(const Constraints& constraints) {
  const size_t dated = CountDated(constraints.dates);
  if (dated == constraints.dates.size()) return kRunsIfAllDated;
  return dated == 0 && !constraints.root_is_first ? kRunsIfUnanchored : kRuns;
}

struct PlaceSums {
  int64_t places = 0;
  int64_t squares = 0;
};

}  // namespace

std::vector<Place> AverageGoodOrders(const OrderModel& model,
                                     const Constraints& constraints) {
  const size_t size = constraints.dates.size();
  const std::vector<DateRank> date_ranks = RankDates(constraints.dates);
  const std::vector<int> start = StartingOrder(model, constraints);
  const Square affinity = WithBlank(model.affinity);
  const float cold = kColdestPerNoise * model.noise;
  std::vector<std::vector<PlaceSums>> runs(CountRuns(constraints),
                                           std::vector<PlaceSums>(size));
  ParallelFor(runs.size(), [&](size_t run) {
    Annealer annealer(model, affinity, date_ranks, constraints.root_is_first,
                      start, run);
    for (int left = kCoolingSweeps; left > 0; --left) {
      const float heat = 1.0F * left / kCoolingSweeps;
      annealer.Sweep(cold + (kHottest - cold) * heat * heat);
    }
    for (int sweep = 0; sweep < kSampledSweeps; ++sweep) {
      annealer.Sweep(cold);
      for (size_t text = 0; text < size; ++text) {
        const int64_t place = annealer.places()[text];
        runs[run][text].places += place;
        runs[run][text].squares += place * place;
      }
    }
  });
  const double samples = runs.size() * kSampledSweeps;
  std::vector<Place> places(size);
  for (size_t text = 0; text < size; ++text) {
    PlaceSums sums;
    for (const std::vector<PlaceSums>& run : runs) {
      sums.places += run[text].places;
      sums.squares += run[text].squares;
    }
    const double mean = sums.places / samples;
    const double variance = std::max(0.0, sums.squares / samples - mean * mean);
    places[text] = {mean, kOverconfidence * std::sqrt(variance)};
  }
  return places;
}

}  // namespace docdyn
