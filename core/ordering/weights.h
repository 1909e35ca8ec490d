#ifndef DOCDYN_CORE_ORDERING_WEIGHTS_H_
#define DOCDYN_CORE_ORDERING_WEIGHTS_H_

// The weights that were fitted to dated corpora. bench/fit_ordering.py refits
// them, and rewrites the values in this file.

namespace docdyn {

// A pull is in units of affinity, for each deviation of a cue and of a place.
struct OrderWeights {
  // The pulls towards the end: on a text that is unlike the root, lacks its
  // words, has pairs of words that it lacks, or has figures far from its.
  double unlike_root = 0.097;
  double lost_words = 0.14;
  double new_pairs = 0.091;
  double moved_figures = 0.043;
  // The pulls on a text that mentions late dates, and late years.
  double written_date = 1.3;
  double written_year = 0.091;

  // The hints, in spreads: for resembling the late anchors more than the early
  // ones, and for a late place in the random walk.
  double anchor_votes = 0.32;
  double random_walk = 2.8;

  // Where copies branch, what share of the way one moves to the place that its
  // difference from the root suggests, and how far for each deviation of its
  // length.
  double branch_difference = 0.61;
  double branch_length = 0.36;

  friend bool operator==(const OrderWeights&, const OrderWeights&) = default;
};

// The log odds that an order runs forwards, for each unit of a sign of that.
struct DirectionWeights {
  double growth = 3.7;
  double rising_figures = 1.1;
  double later_dates = 2.9;
  double later_years = 1.1;
  double next_names = 2.8;
  double named_root = 3.5;
  double known_dates = 1;
};

// How far intervals reach to either side, in places.
struct IntervalWeights {
  // Times the text's own spread, times the cluster's median spread, times the
  // number of copies that branch, and in any case.
  double own_spread = 0.86;
  double median_spread = 0.73;
  double branching = 0.22;
  double least_reach = 0.17;
};

struct Weights {
  OrderWeights order;
  DirectionWeights direction;
  IntervalWeights intervals;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_WEIGHTS_H_
