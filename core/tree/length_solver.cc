#include "core/tree/length_solver.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

namespace docdyn::fit {
namespace {

// Distances are below one, so a shorter length is rounding error.
constexpr double kNegligibleLength = 1e-14;

// Trees have an even number of nodes. Two sums halve the wait for each add.
double Dot(const std::vector<double>& a, const std::vector<double>& b) {
  std::array<double, 2> sums = {};
  for (size_t at = 0; at < a.size(); at += 2) {
    sums[0] += a[at] * b[at];
    sums[1] += a[at + 1] * b[at + 1];
  }
  return sums[0] + sums[1];
}

}  // namespace

double LengthSolver::Score(const Objective& objective, const Topology& tree) {
  equations_.Measure(tree, objective, measures_);
  return measures_.sum_of_squares;
}

double LengthSolver::Solve(const Objective& objective, Precision precision,
                           Topology& tree, absl::Span<const uint8_t> pinned) {
  double sum = Score(objective, tree);
  if (meter_.stopped()) return sum;
  preconditioner_.Reset(tree, measures_);
  std::vector<double>& gradient = measures_.half_gradient;
  last_.lengths.assign(tree.nodes(), 0);
  last_.gradient.assign(tree.nodes(), 0);
  for (int step = 0; step < precision.steps; ++step) {
    constexpr double kPerfectFit = 1e-26;
    // Each step gains far less than the one before.
    constexpr double kOutOfReach = 0.3;
    const double least_gain =
        std::max(precision.tolerance * sum + kPerfectFit,
                 step == 0 ? 0 : kOutOfReach * (sum - precision.rival));
    if (!ChooseDirection(tree, pinned, least_gain)) break;
    equations_.Multiply(tree, next_.lengths, next_.gradient);
    if (meter_.stopped()) break;
    sum = std::max(0.0, sum - ChooseStep(tree));
    for (int32_t branch = 1; branch < tree.nodes(); ++branch) {
      const double length = tree.length[branch] + last_.lengths[branch];
      tree.length[branch] = length > kNegligibleLength ? length : 0;
      gradient[branch] += last_.gradient[branch];
    }
  }
  return sum;
}

bool LengthSolver::ChooseDirection(const Topology& tree,
                                   absl::Span<const uint8_t> pinned,
                                   double least_gain) {
  const std::vector<double>& gradient = measures_.half_gradient;
  preconditioner_.FindStep(tree.length, gradient, pinned, next_.lengths);
  if (-Dot(gradient, next_.lengths) > least_gain) return true;
  // The scaled gradient descends wherever anything does, so that an active set
  // that did not settle cannot pass for the minimum. It promises too much, by
  // up to as many times as a path has branches.
  for (int32_t branch = 1; branch < tree.nodes(); ++branch) {
    const double weight = measures_.crossing_weight[branch];
    const bool fixed = weight <= 0 || (!pinned.empty() && pinned[branch]);
    next_.lengths[branch] =
        fixed ? 0 : std::max(-gradient[branch] / weight, -tree.length[branch]);
  }
  return -Dot(gradient, next_.lengths) > least_gain * tree.leaves();
}

double LengthSolver::RoomFor(const Topology& tree, Blend blend) const {
  double room = 1;
  for (int32_t branch = 1; branch < tree.nodes(); ++branch) {
    const double change =
        blend.next * next_.lengths[branch] + blend.last * last_.lengths[branch];
    if (tree.length[branch] + room * change < -kNegligibleLength) {
      room = -tree.length[branch] / change;
    }
  }
  return room;
}

// Heads for the minimum along the new direction, or for the minimum in its
// plane with the last step: whichever gains more before it meets a bound.
double LengthSolver::ChooseStep(const Topology& tree) {
  const double next_slope = Dot(measures_.half_gradient, next_.lengths);
  const double last_slope = Dot(measures_.half_gradient, last_.lengths);
  const double next_curvature = Dot(next_.lengths, next_.gradient);
  const double last_curvature = Dot(last_.lengths, last_.gradient);
  const double cross = Dot(next_.lengths, last_.gradient);
  Blend best = {};
  double best_gain = 0;
  const auto consider = [&](Blend minimum) {
    const double room = RoomFor(tree, minimum);
    const double gain =
        -(minimum.next * next_slope + minimum.last * last_slope) * room *
        (2 - room);
    if (gain > best_gain) {
      best = {room * minimum.next, room * minimum.last};
      best_gain = gain;
    }
  };
  if (next_curvature > 0) consider({.next = -next_slope / next_curvature});
  const double determinant = next_curvature * last_curvature - cross * cross;
  constexpr double kParallel = 1e-10;
  if (determinant > kParallel * std::abs(next_curvature * last_curvature)) {
    consider(
        {(last_slope * cross - next_slope * last_curvature) / determinant,
         (next_slope * cross - last_slope * next_curvature) / determinant});
  }
  for (int32_t branch = 1; branch < tree.nodes(); ++branch) {
    last_.lengths[branch] =
        best.next * next_.lengths[branch] + best.last * last_.lengths[branch];
    last_.gradient[branch] =
        best.next * next_.gradient[branch] + best.last * last_.gradient[branch];
  }
  return best_gain;
}

}  // namespace docdyn::fit
