#ifndef DOCDYN_CORE_ORDERING_ANNEALING_H_
#define DOCDYN_CORE_ORDERING_ANNEALING_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "core/ordering/constraints.h"
#include "core/ordering/sparse_rows.h"
#include "core/ordering/square.h"

namespace docdyn {

// Scores an order of texts: the affinities of texts that lie within a few
// places of each other, plus each text's pull times its place.
struct OrderModel {
  // Symmetric, with mean 0 and deviation 1, and a zero diagonal.
  const Square& affinity;
  // For each text all others, from the greatest affinity.
  const SparseRows& nearest;
  // How much of an affinity is chance.
  float noise = 0;
  absl::Span<const float> pull;
  // A rough order to start from.
  absl::Span<const Place> guess;
};

// Each text's mean place over many high-scoring orders that agree with
// `constraints`. Where rival orders score alike the mean hedges between them,
// which on average puts more pairs right than the single best order does. Runs
// on AvailableThreads().
std::vector<Place> AverageGoodOrders(const OrderModel& model,
                                     const Constraints& constraints);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_ANNEALING_H_
