#include "core/tree/fit.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "core/base/parallel.h"
#include "core/base/status_macros.h"
#include "core/tree/length_solver.h"
#include "core/tree/normal_equations.h"
#include "core/tree/problem.h"
#include "core/tree/scanner.h"
#include "core/tree/search.h"
#include "core/tree/topology.h"
#include "core/tree/work_meter.h"

namespace docdyn {
namespace fit {
namespace {

// A topology, and which of its branches are held at zero and left out of the
// result. Those stand in for forks of more than three branches.
struct Shape {
  Topology tree;
  std::vector<uint8_t> pinned;
};

Shape MakeBinary(const Problem& problem, const Tree& given) {
  std::vector<int32_t> column_of(problem.leaves().size());
  for (const int32_t leaf : problem.leaves()) {
    column_of[problem.Documents(leaf)[0]] = leaf;
  }
  // Nodes 0 and 1 of this, the top and the first row's leaf, are one node in
  // the draft.
  const Tree rooted = Reroot(given, 0);
  const auto nodes = static_cast<int32_t>(rooted.parent.size());
  std::vector<int32_t> children_left(nodes);
  for (int32_t node = 2; node < nodes; ++node) {
    ++children_left[rooted.parent[node]];
  }
  Draft draft;
  std::vector<int32_t> open_fork(nodes);
  std::vector<int32_t> added_forks;
  open_fork[0] = draft.Add(0, 0, column_of[0]);
  for (int32_t node = 2; node < nodes; ++node) {
    const int32_t parent = rooted.parent[node];
    const int32_t document = rooted.document[node];
    open_fork[node] =
        draft.Add(open_fork[parent], 0,
                  document == Tree::kNone ? kFork : column_of[document]);
    if (--children_left[parent] >= 2) {
      open_fork[parent] = draft.Add(open_fork[parent], 0, kFork);
      added_forks.push_back(open_fork[parent]);
    }
  }
  Shape shape;
  draft.Build(0, shape.tree);
  shape.pinned.resize(shape.tree.nodes());
  for (const int32_t fork : added_forks) shape.pinned[draft.Position(fork)] = 1;
  return shape;
}

// On a common grid, lengths add up exactly and in any order, and a length that
// should be 6.5 is not 6.499999999999.
void SnapLengths(Topology& tree) {
  constexpr double kGrid = 0x1p-36;
  for (double& length : tree.length)
    length = std::round(length / kGrid) * kGrid;
}

void AddDocuments(absl::Span<const int32_t> documents, int32_t parent,
                  double length, Tree& tree) {
  if (documents.size() > 1) {
    parent = tree.Add(parent, length);
    length = 0;
  }
  for (const int32_t document : documents) tree.Add(parent, length, document);
}

Tree ToTree(const Problem& problem, const Shape& shape) {
  const Topology& from = shape.tree;
  Tree tree;
  std::vector<int32_t> copy_of(from.nodes(), tree.Add(Tree::kNone, 0));
  // The top is node 1, or else midway between the only two leaves.
  const bool pair = !from.IsFork(1);
  const double unit = pair ? problem.unit() / 2 : problem.unit();
  AddDocuments(problem.Documents(from.column[0]), 0, from.length[1] * unit,
               tree);
  for (int32_t node = pair ? 1 : 2; node < from.nodes(); ++node) {
    const int32_t parent = copy_of[from.parent[node]];
    const double length = from.length[node] * unit;
    if (!from.IsFork(node)) {
      AddDocuments(problem.Documents(from.column[node]), parent, length, tree);
    } else if (!shape.pinned.empty() && shape.pinned[node]) {
      copy_of[node] = parent;
    } else {
      copy_of[node] = tree.Add(parent, length);
    }
  }
  return tree;
}

// `sum` gives the sum of squares over unordered pairs for a power.
FitQuality Grade(size_t texts, double power,
                 absl::FunctionRef<double(double)> sum) {
  const double sum_of_squares = 2 * sum(power);
  const double freedom = static_cast<double>(texts) * (texts - 1) - 2;
  return {.sum_of_squares = sum_of_squares,
          .average_percent_standard_deviation =
              power == 2 && freedom > 0
                  ? 100 * std::sqrt(sum_of_squares / freedom)
                  : std::numeric_limits<double>::quiet_NaN(),
          .percent_deviation = 100 * sum(1)};
}

// Searches for a topology unless one is `given`.
absl::StatusOr<FittedTree> Fit(const DistanceTable& table,
                               absl::Span<const std::string> names,
                               const Tree* given, const FitOptions& options,
                               const ProgressFn& progress) {
  RETURN_IF_ERROR(CheckFitOptions(options));
  if (table.size == 0) {
    return absl::InvalidArgumentError("a tree needs at least one document");
  }
  WorkMeter meter(progress);
  const Problem problem(table, names,
                        given == nullptr ? Problem::Duplicates::kCollapse
                                         : Problem::Duplicates::kKeep,
                        meter);
  RETURN_IF_ERROR(meter.status());
  const size_t leaves = problem.leaves().size();
  if (leaves == 1) {
    FittedTree star;
    star.tree.Add(Tree::kNone, 0);
    for (const int32_t row : problem.Documents(problem.leaves()[0])) {
      star.tree.Add(0, 0, row);
    }
    star.quality = Grade(table.size, options.power, [](double) { return 0; });
    return star;
  }

  constexpr double kFinishingPasses = 8;
  meter.Expect(kFinishingPasses * leaves * leaves +
               (given == nullptr ? SearchWork(leaves, options) : 0));
  LengthSolver solver(problem, meter);
  Shape shape = given == nullptr
                    ? Shape{SearchTopologies(problem, options, solver, meter)}
                    : MakeBinary(problem, *given);
  RETURN_IF_ERROR(meter.status());
  solver.Solve(problem.ObjectiveFor(options.power), FinalPrecision(leaves),
               shape.tree, shape.pinned);
  SnapLengths(shape.tree);
  const FitQuality quality =
      Grade(table.size, options.power, [&](double power) {
        return solver.Score(problem.ObjectiveFor(power), shape.tree) *
               std::pow(problem.unit(), 2 - power);
      });
  RETURN_IF_ERROR(meter.status());
  return FittedTree{ToTree(problem, shape), quality};
}

template <typename Entry>
DistanceTable TableOf(const Matrix<Entry>& matrix) {
  return {.entries = matrix.Row(0), .size = matrix.rows()};
}

DistanceTable TableOf(const AnyMatrix& matrix) {
  return std::visit([](const auto& held) { return TableOf(held); }, matrix);
}

}  // namespace
}  // namespace fit

absl::Status CheckFitOptions(const FitOptions& options) {
  // Clamping leaves NaN as it is, and NaN is unequal to itself.
  if (std::clamp(options.power, 0.0, 4.0) != options.power) {
    return absl::InvalidArgumentError("the power must be from 0 to 4");
  }
  if (std::clamp(options.effort, 0.0, 1000.0) != options.effort) {
    return absl::InvalidArgumentError("the effort must be from 0 to 1000");
  }
  return absl::OkStatus();
}

absl::StatusOr<FittedTree> FitTree(const DistanceMatrix& distances,
                                   absl::Span<const uint32_t> lengths,
                                   const FitOptions& options,
                                   const ProgressFn& progress) {
  fit::DistanceTable table =
      distances.Visit([](const auto& held) { return fit::TableOf(held); });
  std::vector<float> divisors;
  // Two empty texts are at distance zero, not 0 / 0.
  for (const uint32_t length : lengths)
    divisors.push_back(std::max(length, 1U));
  if (!divisors.empty()) table.divisors = divisors.data();
  return fit::Fit(table, {}, nullptr, options, progress);
}

absl::StatusOr<FittedTree> FitTree(const AnyMatrix& distances,
                                   const FitOptions& options,
                                   const ProgressFn& progress,
                                   absl::Span<const std::string> names) {
  return fit::Fit(fit::TableOf(distances), names, nullptr, options, progress);
}

absl::StatusOr<FittedTree> FitLengths(const AnyMatrix& distances,
                                      const Tree& shape,
                                      const FitOptions& options,
                                      const ProgressFn& progress) {
  return fit::Fit(fit::TableOf(distances), {}, &shape, options, progress);
}

uint64_t EstimateFitBytes(size_t texts) {
  // Trees, drafts, placements and the solver's vectors.
  constexpr uint64_t kBytesPerText = 1500;
  // Mostly the topologies that a small tree's search has seen.
  constexpr uint64_t kFixedBytes = 1 << 16;
  return kFixedBytes + fit::Problem::BytesFor(texts) +
         fit::NormalEquations::BytesFor(texts) + kBytesPerText * texts +
         fit::Scanner::BytesPerThread(texts) * AvailableThreads();
}

double EstimateFitSeconds(size_t texts, const FitOptions& options) {
  constexpr double kSecondsPerWork = 1e-9;
  return kSecondsPerWork * fit::SearchWork(texts, options);
}

}  // namespace docdyn
