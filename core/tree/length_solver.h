#ifndef DOCDYN_CORE_TREE_LENGTH_SOLVER_H_
#define DOCDYN_CORE_TREE_LENGTH_SOLVER_H_

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "core/tree/normal_equations.h"
#include "core/tree/preconditioner.h"
#include "core/tree/problem.h"
#include "core/tree/topology.h"
#include "core/tree/work_meter.h"

namespace docdyn::fit {

// When to stop: after `steps`, or once a step would gain less than `tolerance`
// of the sum of squares.
struct Precision {
  int steps;
  double tolerance;
  // A sum that is still well above this need not be known exactly.
  double rival = HUGE_VAL;
};

// For the lengths of a result. A large tree's steps are dear, and it stops when
// its lengths are settled to a ten-thousandth of the errors of its paths.
inline Precision FinalPrecision(double leaves) {
  return {
      .steps = 500,
      .tolerance = std::clamp(1e-21 * leaves * leaves * leaves, 1e-15, 1e-8)};
}

// Non-negative weighted least squares for the branch lengths of a topology, by
// preconditioned conjugate directions that stay within the bounds.
class LengthSolver {
 public:
  // Both must outlive the solver.
  LengthSolver(const Problem& problem, WorkMeter& meter)
      : meter_(meter), equations_(problem, meter) {}

  // Improves the lengths of `tree`, and returns its sum of squares with each
  // pair counted once. `pinned`, if not empty, marks branches that stay at
  // zero.
  double Solve(const Objective& objective, Precision precision, Topology& tree,
               absl::Span<const uint8_t> pinned = {});

  // The sum of squares of `tree` as it is.
  double Score(const Objective& objective, const Topology& tree);

 private:
  // A change of the lengths, and the change that it makes to the half gradient.
  struct Step {
    std::vector<double> lengths;
    std::vector<double> gradient;
  };

  // How much of next_ and of last_ a step is made of.
  struct Blend {
    double next = 0;
    double last = 0;
  };

  // Sets next_.lengths, and returns whether it promises `least_gain`.
  bool ChooseDirection(const Topology& tree, absl::Span<const uint8_t> pinned,
                       double least_gain);
  // Sets last_ to the step to take, and returns its gain.
  double ChooseStep(const Topology& tree);
  // How much of `blend`, up to all of it, keeps every length at zero or above.
  double RoomFor(const Topology& tree, Blend blend) const;

  WorkMeter& meter_;
  NormalEquations equations_;
  NormalEquations::Measures measures_;
  Preconditioner preconditioner_;
  Step next_;
  Step last_;
};

}  // namespace docdyn::fit

#endif  // DOCDYN_CORE_TREE_LENGTH_SOLVER_H_
