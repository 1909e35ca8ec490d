#ifndef DOCDYN_CORE_TREE_PRECONDITIONER_H_
#define DOCDYN_CORE_TREE_PRECONDITIONER_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "core/tree/normal_equations.h"
#include "core/tree/topology.h"

namespace docdyn::fit {

// A sparse matrix K that is close to the inverse of the normal equations', and
// equal to it if a pair's weight is a product over the branches between them.
// Fitch and Margoliash solve for the three branches at a fork from the mean
// distances between its three sides; K adds up those local solutions. It
// couples only branches that meet, so it is applied and inverted in linear
// time.
class Preconditioner {
 public:
  void Reset(const Topology& tree, const NormalEquations::Measures& measures);

  // The step that would minimise the sum of squares if K were exact, keeping
  // `lengths` at zero or above, and at zero where `pinned` is set.
  void FindStep(absl::Span<const double> lengths,
                absl::Span<const double> half_gradient,
                absl::Span<const uint8_t> pinned, std::vector<double>& step);

 private:
  // The three branches at a fork, and the entries of K between them.
  struct Junction {
    int32_t up, first, second;
    double first_second, first_up, second_up;
  };

  void Multiply(absl::Span<const double> vector,
                std::vector<double>& product) const;
  // Solves K's rows and columns for the held branches, in place in forces_.
  void SolveHeld();

  std::vector<Junction> junctions_;  // Bottom up.
  std::vector<double> diagonal_;

  // Which branches the step holds at zero, and the force that holds each.
  std::vector<uint8_t> held_;
  std::vector<double> forces_;
  std::vector<double> free_step_;
  std::vector<double> pivots_;
  std::vector<Junction> factors_;
};

}  // namespace docdyn::fit

#endif  // DOCDYN_CORE_TREE_PRECONDITIONER_H_
