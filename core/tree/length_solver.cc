#include "core/tree/length_solver.h"

#include <algorithm>
#include <array>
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
    if (!ChooseDirection(tree, pinned,
                         precision.tolerance * sum + kPerfectFit)) {
      break;
    }
    equations_.Multiply(tree, next_.lengths, next_.gradient);
    if (meter_.stopped()) break;
    if (step == 0 || !CombineWithLastStep(tree)) ScaleNextStep(tree);
    sum = std::max(0.0, sum + 2 * Dot(gradient, last_.lengths) +
                            Dot(last_.lengths, last_.gradient));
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
  // that did not settle cannot pass for the minimum.
  for (int32_t branch = 1; branch < tree.nodes(); ++branch) {
    const double weight = measures_.crossing_weight[branch];
    const bool fixed = weight <= 0 || (!pinned.empty() && pinned[branch]);
    next_.lengths[branch] =
        fixed ? 0 : std::max(-gradient[branch] / weight, -tree.length[branch]);
  }
  return -Dot(gradient, next_.lengths) > least_gain;
}

// The minimum in the plane of both directions, unless it breaks a bound.
bool LengthSolver::CombineWithLastStep(const Topology& tree) {
  const double next_curvature = Dot(next_.lengths, next_.gradient);
  const double last_curvature = Dot(last_.lengths, last_.gradient);
  const double cross = Dot(next_.lengths, last_.gradient);
  const double determinant = next_curvature * last_curvature - cross * cross;
  constexpr double kParallel = 1e-10;
  if (!(determinant > kParallel * next_curvature * last_curvature))
    return false;
  const double next_slope = Dot(measures_.half_gradient, next_.lengths);
  const double last_slope = Dot(measures_.half_gradient, last_.lengths);
  const double next_share =
      (last_slope * cross - next_slope * last_curvature) / determinant;
  const double last_share =
      (next_slope * cross - last_slope * next_curvature) / determinant;
  for (int32_t branch = 1; branch < tree.nodes(); ++branch) {
    if (tree.length[branch] + next_share * next_.lengths[branch] +
            last_share * last_.lengths[branch] <
        -kNegligibleLength) {
      return false;
    }
  }
  SetLastStep(next_share, last_share);
  return true;
}

// The minimum along the new direction, which is within the bounds up to one.
void LengthSolver::ScaleNextStep(const Topology& tree) {
  const double curvature = Dot(next_.lengths, next_.gradient);
  double share = curvature > 0
                     ? -Dot(measures_.half_gradient, next_.lengths) / curvature
                     : 0;
  for (int32_t branch = 1; branch < tree.nodes() && share > 1; ++branch) {
    if (tree.length[branch] + share * next_.lengths[branch] < 0) {
      share = -tree.length[branch] / next_.lengths[branch];
    }
  }
  SetLastStep(share, 0);
}

void LengthSolver::SetLastStep(double next_share, double last_share) {
  for (size_t at = 0; at < last_.lengths.size(); ++at) {
    last_.lengths[at] =
        next_share * next_.lengths[at] + last_share * last_.lengths[at];
    last_.gradient[at] =
        next_share * next_.gradient[at] + last_share * last_.gradient[at];
  }
}

}  // namespace docdyn::fit
