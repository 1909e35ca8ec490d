#include "core/ordering/annealing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <random>
#include <tuple>

#include "core/base/parallel.h"

namespace docdyn {
namespace {

// How much the affinity of two texts counts at 1, 2, ... places apart.
constexpr std::array<float, 4> kWeightAtLag = {1, 0.62, 0.46, 0.38};
constexpr int kReach = kWeightAtLag.size();

// Each run cools from kHottest to about the model's noise, and is then sampled.
// A sweep tries to move each text once.
constexpr int kRuns = 8;
constexpr int kCoolingSweeps = 50;
constexpr int kSampledSweeps = 15;
constexpr float kHottest = 2;
constexpr float kColdestPerNoise = 1.3;

// The samples vary this many times less than they err.
constexpr double kOverconfidence = 1.8;

// A move is not scored in full if its three new joints alone fall this far
// short.
constexpr float kHopeless = 3;

// Most moves bring a text beside one of this many nearest.
constexpr int kFavourites = 3;

constexpr int kUndated = -1;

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

// One order of the texts, changed at random towards higher scores.
class Annealer {
 public:
  // `date_ranks` are equal for equal dates. `start` agrees with them.
  Annealer(const OrderModel& model, const std::vector<int>& date_ranks,
           bool first_is_fixed, const std::vector<int>& start, int seed)
      : model_(model),
        date_ranks_(date_ranks),
        size_(start.size()),
        first_free_(first_is_fixed ? 1 : 0),
        order_(start),
        trial_(start),
        places_(size_),
        random_(seed) {
    for (int place = 0; place < size_; ++place) places_[order_[place]] = place;
  }

  void Sweep(float temperature) {
    const auto& tolerances = Tolerances();
    for (int text = 0; text < size_; ++text) {
      if (places_[text] < first_free_) continue;
      RandomBits bits(random_());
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
        bits.Take(3) == 0 ? size_ - 1 : std::min(size_ - 1, kFavourites);
    const int target = model_.nearest[text][bits.Below(choices)].index;
    const int after_target = bits.Take(1);
    const int leads_block = bits.Take(1);
    const int place = places_[text];
    const int gap = places_[target] + after_target;
    const int room = leads_block != 0
                         ? (gap > place ? gap : size_) - place
                         : place + 1 - (gap <= place ? gap : first_free_);
    const int short_length = std::min(room, 2 + bits.Take(2));
    const std::array lengths = {1, short_length, 1 + bits.Below(room), room};
    const int length = lengths[bits.Take(2)];
    const int begin = leads_block != 0 ? place : place + 1 - length;
    return {begin, begin + length, gap, leads_block != after_target};
  }

  // The affinity of the texts at two places, either of which may be off an end.
  float Joint(int a, int b) const {
    return std::max<unsigned>(a, b) < static_cast<unsigned>(size_)
               ? model_.affinity[order_[a]][order_[b]]
               : 0;
  }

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

  // The score of the pairs with one text in [begin, cut) and one in [cut, end).
  float Across(const std::vector<int>& order, int begin, int cut,
               int end) const {
    float score = 0;
    for (int left = std::max(begin, cut - kReach); left < cut; ++left) {
      const float* affinities = model_.affinity[order[left]];
      const int stop = std::min(end, left + kReach + 1);
      for (int right = cut; right < stop; ++right) {
        score += kWeightAtLag[right - left - 1] * affinities[order[right]];
      }
    }
    return score;
  }

  // The part of the score that changes when the blocks [low, middle) and
  // [middle, high) trade places or are reversed, pulls apart.
  float AroundBlocks(const std::vector<int>& order, int low, int middle,
                     int high) const {
    return Across(order, 0, low, size_) + Across(order, low, middle, size_) +
           Across(order, middle, high, size_);
  }

  // Makes the move if it keeps the dates in order and gains at least `least`.
  void Try(const BlockMove& move, float least) {
    const bool backwards = move.gap <= move.begin;
    const int low = backwards ? move.gap : move.begin;
    const int high = backwards ? move.end : move.gap;
    const int middle = backwards ? move.begin : move.end;
    const int new_middle = low + high - middle;
    const int* order = order_.data();
    int* trial = trial_.data();
    std::rotate_copy(order + low, order + middle, order + high, trial + low);
    if (move.reverse) {
      std::reverse(trial + (backwards ? low : new_middle),
                   trial + (backwards ? new_middle : high));
    }
    float gain = 0;
    int latest = kUndated;
    bool in_order = true;
    for (int place = low; place < high; ++place) {
      const int text = trial[place];
      gain += model_.pull[text] * (place - places_[text]);
      in_order &= date_ranks_[text] == kUndated || date_ranks_[text] >= latest;
      latest = std::max(latest, date_ranks_[text]);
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
  const std::vector<int>& date_ranks_;
  const int size_;
  const int first_free_;
  std::vector<int> order_;
  std::vector<int> trial_;  // Equal to order_ between moves.
  std::vector<int> places_;
  std::mt19937_64 random_;
};

std::vector<int> RankDates(const Dates& dates) {
  std::vector<int> ranks(dates.size(), kUndated);
  int rank = kUndated;
  std::optional<absl::Time> previous;
  for (const uint32_t text : DatedInOrder(dates)) {
    if (dates[text] != previous) ++rank;
    previous = dates[text];
    ranks[text] = rank;
  }
  return ranks;
}

// The model's guess, but for the dated texts, which trade places until they are
// in order.
std::vector<int> StartingOrder(const OrderModel& model, const Clues& clues) {
  std::vector<int> order(clues.dates.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](uint32_t text) {
    return std::tuple(text != clues.root, model.guess[text].mean, text);
  });
  const std::vector<uint32_t> dated = DatedInOrder(clues.dates, model.guess);
  size_t next = 0;
  for (int& text : order) {
    if (clues.dates[text]) text = dated[next++];
  }
  return order;
}

struct PlaceSums {
  int64_t places = 0;
  int64_t squares = 0;
};

}  // namespace

std::vector<Place> AverageGoodOrders(const OrderModel& model,
                                     const Clues& clues) {
  const size_t size = clues.dates.size();
  const std::vector<int> date_ranks = RankDates(clues.dates);
  const std::vector<int> start = StartingOrder(model, clues);
  const float cold = kColdestPerNoise * model.noise;
  std::vector<std::vector<PlaceSums>> runs(kRuns, std::vector<PlaceSums>(size));
  ParallelFor(kRuns, [&](size_t run) {
    Annealer annealer(model, date_ranks, clues.root_is_first, start, run);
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
  const double samples = kRuns * kSampledSweeps;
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
