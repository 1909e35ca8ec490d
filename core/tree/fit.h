#ifndef DOCDYN_CORE_TREE_FIT_H_
#define DOCDYN_CORE_TREE_FIT_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/base/progress.h"
#include "core/distance/matrix.h"
#include "core/tree/tree.h"

namespace docdyn {

struct FitOptions {
  // A pair's squared error is divided by its distance to this power.
  double power = 2;
  uint64_t seed = 1;
  // Multiplies the number of search rounds that the size would get.
  double effort = 1;

  friend bool operator==(const FitOptions&, const FitOptions&) = default;
};

// INVALID_ARGUMENT if an option is out of range.
absl::Status CheckFitOptions(const FitOptions& options);

// How well a tree fits. A value that is not defined is NaN.
struct FitQuality {
  // As PHYLIP reports them.
  double sum_of_squares = 0;
  double average_percent_standard_deviation = 0;
  // The paper's printed formula.
  double percent_deviation = 0;
};

struct FittedTree {
  Tree tree;
  FitQuality quality;
};

// The Fitch-Margoliash tree of one or more texts, on AvailableThreads().
// Where `lengths` is not empty it holds each text's word count, and each
// distance is divided by the longer text's.
absl::StatusOr<FittedTree> FitTree(const DistanceMatrix& distances,
                                   absl::Span<const uint32_t> lengths,
                                   const FitOptions& options,
                                   const ProgressFn& progress);

// Distances from any source. They must be finite, symmetric, not negative, and
// zero on the diagonal.
using AnyMatrix =
    std::variant<Matrix<uint16_t>, Matrix<uint32_t>, Matrix<float>>;

// Rows that their distances cannot tell apart go in the order of their `names`,
// if there are any, and else in their own order.
absl::StatusOr<FittedTree> FitTree(const AnyMatrix& distances,
                                   const FitOptions& options,
                                   const ProgressFn& progress,
                                   absl::Span<const std::string> names = {});

// The best lengths for the branches of `shape`, which has each row as a leaf
// once. The result is unrooted: its top is next to the first row's leaf.
absl::StatusOr<FittedTree> FitLengths(const AnyMatrix& distances,
                                      const Tree& shape,
                                      const FitOptions& options,
                                      const ProgressFn& progress);

// The memory that FitTree takes besides its input, if it runs on
// AvailableThreads(), and about how many seconds of one core.
uint64_t EstimateFitBytes(size_t texts);
double EstimateFitSeconds(size_t texts, const FitOptions& options);

}  // namespace docdyn

#endif  // DOCDYN_CORE_TREE_FIT_H_
