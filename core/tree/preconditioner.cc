#include "core/tree/preconditioner.h"

#include <algorithm>
#include <cstddef>
#include <ranges>

namespace docdyn::fit {

void Preconditioner::Reset(const Topology& tree,
                           const NormalEquations::Measures& measures) {
  const std::vector<double>& crossing = measures.crossing_weight;
  junctions_.clear();
  diagonal_.assign(tree.nodes(), 0);
  for (int32_t fork = tree.nodes() - 1; fork > 0; --fork) {
    if (!tree.IsFork(fork)) continue;
    const int32_t first = Topology::FirstChild(fork);
    const int32_t second = tree.SecondChild(fork);
    const double between = measures.fork_weight[fork];
    // Rounding must not take the weight between two sides down to zero.
    const double least = between * 0x1p-48;
    const double first_out = std::max(crossing[first] - between, least);
    const double second_out = std::max(crossing[second] - between, least);
    // The variance that each pair of sides lends to the three lengths.
    const double across = 0.25 / between;
    const double from_first = 0.25 / first_out;
    const double from_second = 0.25 / second_out;
    const double variance = across + from_first + from_second;
    diagonal_[first] += variance;
    diagonal_[second] += variance;
    // A branch between two forks is counted at both, less what they share.
    diagonal_[fork] += variance - (fork > 1 ? 1 / (first_out + second_out) : 0);
    junctions_.push_back({.up = fork,
                          .first = first,
                          .second = second,
                          .first_second = across - from_first - from_second,
                          .first_up = from_first - across - from_second,
                          .second_up = from_second - across - from_first});
  }
  if (junctions_.empty()) diagonal_[1] = 1 / crossing[1];
}

void Preconditioner::Multiply(absl::Span<const double> vector,
                              std::vector<double>& product) const {
  product.resize(diagonal_.size());
  for (size_t branch = 0; branch < product.size(); ++branch) {
    product[branch] = diagonal_[branch] * vector[branch];
  }
  for (const Junction& at : junctions_) {
    const double up = vector[at.up];
    const double first = vector[at.first];
    const double second = vector[at.second];
    product[at.first] += at.first_second * second + at.first_up * up;
    product[at.second] += at.first_second * first + at.second_up * up;
    product[at.up] += at.first_up * first + at.second_up * second;
  }
}

// Gaussian elimination from the leaves up, which fills nothing in.
void Preconditioner::SolveHeld() {
  pivots_ = diagonal_;
  factors_.clear();
  for (const Junction& at : junctions_) {
    if (!(held_[at.first] | held_[at.second])) continue;
    const double first_inverse = held_[at.first] ? 1 / pivots_[at.first] : 0;
    Junction factor = at;
    factor.first_second *= first_inverse;
    factor.first_up *= first_inverse;
    const double second_up = at.second_up - factor.first_second * at.first_up;
    const double second_inverse =
        held_[at.second]
            ? 1 / (pivots_[at.second] - factor.first_second * at.first_second)
            : 0;
    factor.second_up = second_up * second_inverse;
    pivots_[at.up] -=
        factor.first_up * at.first_up + factor.second_up * second_up;

    const double first = forces_[at.first];
    const double second = forces_[at.second] - factor.first_second * first;
    if (held_[at.up]) {
      forces_[at.up] -= factor.first_up * first + factor.second_up * second;
    }
    forces_[at.first] = first * first_inverse;
    forces_[at.second] = second * second_inverse;
    factors_.push_back(factor);
  }
  if (held_[1]) forces_[1] /= pivots_[1];
  for (const Junction& at : std::views::reverse(factors_)) {
    forces_[at.second] -= at.second_up * forces_[at.up];
    forces_[at.first] -=
        at.first_second * forces_[at.second] + at.first_up * forces_[at.up];
  }
}

// The step is K (forces - half_gradient). A primal-dual active set method finds
// which branches need a force: it holds those that would go negative, and frees
// those whose force would have to pull.
void Preconditioner::FindStep(absl::Span<const double> lengths,
                              absl::Span<const double> half_gradient,
                              absl::Span<const uint8_t> pinned,
                              std::vector<double>& step) {
  constexpr int kMostRounds = 50;
  constexpr double kSlack = 1e-13;
  const size_t branches = lengths.size();
  Multiply(half_gradient, free_step_);
  held_.resize(branches);
  forces_.resize(branches);
  for (size_t branch = 1; branch < branches; ++branch) {
    held_[branch] = lengths[branch] == 0;
  }
  bool changed = true;
  for (int round = 0; round < kMostRounds && changed; ++round) {
    for (size_t branch = 1; branch < branches; ++branch) {
      forces_[branch] = held_[branch] * (free_step_[branch] - lengths[branch]);
    }
    SolveHeld();
    Multiply(forces_, step);
    changed = false;
    for (size_t branch = 1; branch < branches; ++branch) {
      const double wanted = step[branch] - free_step_[branch];
      const bool was_held = held_[branch];
      const bool hold = was_held
                            ? forces_[branch] * diagonal_[branch] >= -kSlack ||
                                  (!pinned.empty() && pinned[branch])
                            : lengths[branch] + wanted < -kSlack;
      step[branch] =
          was_held ? -lengths[branch] : std::max(wanted, -lengths[branch]);
      held_[branch] = hold;
      changed |= hold != was_held;
    }
  }
}

}  // namespace docdyn::fit
