#include "core/ordering/laplacian.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <queue>
#include <utility>

#include "core/base/status_macros.h"

namespace docdyn {
namespace {

// The equations of the free nodes. They are numbered outwards from the fixed
// ones, along the strongest links first, so that each has a strong link to an
// earlier or a fixed node, and neighbours lie close in memory.
struct LinearSystem {
  std::vector<uint32_t> nodes;
  SparseRows earlier;            // Each node's links to earlier free nodes.
  std::vector<double> to_fixed;  // The weight of its links to fixed nodes.
  std::vector<double> right_side;
};

LinearSystem SetUp(const SparseRows& graph,
                   absl::Span<const std::optional<double>> fixed,
                   double surplus) {
  constexpr uint32_t kUnreached = std::numeric_limits<uint32_t>::max();
  LinearSystem system;
  std::vector<uint32_t> numbers(graph.size(), kUnreached);
  std::vector<float> strongest(graph.size());
  std::priority_queue<std::pair<float, uint32_t>> frontier;
  const auto offer_neighbours = [&](uint32_t node) {
    for (const auto [other, weight] : graph[node]) {
      if (fixed[other] || weight <= strongest[other]) continue;
      strongest[other] = weight;
      frontier.emplace(weight, other);
    }
  };
  for (uint32_t node = 0; node < graph.size(); ++node) {
    if (fixed[node]) offer_neighbours(node);
  }
  while (!frontier.empty()) {
    const uint32_t node = frontier.top().second;
    frontier.pop();
    if (numbers[node] != kUnreached) continue;
    double degree = 0;
    double to_fixed = 0;
    double known = 0;
    for (const auto [other, weight] : graph[node]) {
      degree += weight;
      if (const std::optional<double>& value = fixed[other]) {
        to_fixed += weight;
        known += weight * *value;
      } else if (numbers[other] != kUnreached) {
        system.earlier.entries.push_back({numbers[other], weight});
      }
    }
    numbers[node] = system.nodes.size();
    system.nodes.push_back(node);
    system.earlier.EndRow();
    system.to_fixed.push_back(to_fixed);
    system.right_side.push_back(known + surplus * degree);
    offer_neighbours(node);
  }
  return system;
}

// Solves the system roughly, in two passes over the links: a modified
// incomplete Cholesky factorization that changes only the diagonal. Nodes are
// eliminated from the last. That is exact on a tree and nearly so on a chain of
// revisions, where plain iteration would need a step for each node.
class Preconditioner {
 public:
  explicit Preconditioner(const LinearSystem& system)
      : links_(system.earlier), inverse_pivots_(links_.size()) {
    // Eliminating a node hands its pull from the fixed ones to its neighbours.
    std::vector<double> to_fixed = system.to_fixed;
    for (size_t i = links_.size(); i-- > 0;) {
      double pivot = to_fixed[i];
      for (const Weighted link : links_[i]) pivot += link.weight;
      inverse_pivots_[i] = 1 / pivot;
      for (const auto [other, weight] : links_[i]) {
        to_fixed[other] += weight * to_fixed[i] / pivot;
      }
    }
  }

  void Apply(std::vector<double>& values) const {
    for (size_t i = values.size(); i-- > 0;) {
      const double share = values[i] * inverse_pivots_[i];
      for (const auto [other, weight] : links_[i]) {
        values[other] += weight * share;
      }
    }
    for (size_t i = 0; i < values.size(); ++i) {
      double sum = values[i];
      for (const auto [other, weight] : links_[i])
        sum += weight * values[other];
      values[i] = sum * inverse_pivots_[i];
    }
  }

 private:
  const SparseRows& links_;
  std::vector<double> inverse_pivots_;
};

void Multiply(const LinearSystem& system, const std::vector<double>& values,
              std::vector<double>& product) {
  for (size_t i = 0; i < values.size(); ++i) {
    double sum = system.to_fixed[i] * values[i];
    for (const auto [other, weight] : system.earlier[i]) {
      const double flow = weight * (values[i] - values[other]);
      sum += flow;
      product[other] -= flow;
    }
    product[i] = sum;
  }
}

double Dot(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// Eigen's can neither be cancelled nor promise the same rounding on every
// processor.
absl::StatusOr<std::vector<double>> ConjugateGradients(
    const LinearSystem& system, const ProgressFn& progress) {
  constexpr double kSquaredTolerance = 1e-14;
  const size_t size = system.nodes.size();
  const Preconditioner preconditioner(system);
  std::vector<double> solution(size);
  std::vector<double> residual = system.right_side;
  std::vector<double> direction = residual;
  preconditioner.Apply(direction);
  std::vector<double> image(size);
  double error = Dot(residual, direction);
  const double goal = kSquaredTolerance * error;
  // Exact arithmetic would need `size` steps at most.
  const size_t most_steps = 2 * size + 10;
  for (size_t step = 0; step < most_steps && error > goal; ++step) {
    RETURN_IF_ERROR(progress(step / (step + 100.0)));
    Multiply(system, direction, image);
    const double curvature = Dot(direction, image);
    if (curvature <= 0) break;
    const double length = error / curvature;
    for (size_t i = 0; i < size; ++i) {
      solution[i] += length * direction[i];
      residual[i] -= length * image[i];
    }
    image = residual;
    preconditioner.Apply(image);
    const double new_error = Dot(residual, image);
    const double kept = new_error / error;
    for (size_t i = 0; i < size; ++i) {
      direction[i] = image[i] + kept * direction[i];
    }
    error = new_error;
  }
  return solution;
}

// Each value's rank from 0, with ties sharing their mean rank.
std::vector<Place> PlacesByValue(const std::vector<double>& values) {
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  std::vector<Place> places(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    const auto equal = std::ranges::equal_range(sorted, values[i]);
    places[i].mean =
        (equal.begin() - sorted.begin()) + (equal.size() - 1) / 2.0;
  }
  return places;
}

}  // namespace

absl::StatusOr<std::vector<std::optional<double>>> SolveLaplacian(
    const SparseRows& graph, std::vector<std::optional<double>> fixed,
    double surplus, const ProgressFn& progress) {
  const LinearSystem system = SetUp(graph, fixed, surplus);
  ASSIGN_OR_RETURN(const std::vector<double> solution,
                   ConjugateGradients(system, progress));
  for (size_t i = 0; i < solution.size(); ++i) {
    fixed[system.nodes[i]] = solution[i];
  }
  return fixed;
}

absl::StatusOr<std::vector<Place>> PlacesByRandomWalk(
    const SparseRows& graph, uint32_t root, const ProgressFn& progress) {
  std::vector<std::optional<double>> fixed(graph.size());
  fixed[root] = 0;
  ASSIGN_OR_RETURN(const auto solved,
                   SolveLaplacian(graph, std::move(fixed), 1, progress));
  std::vector<double> steps;
  steps.reserve(solved.size());
  for (const std::optional<double>& value : solved) {
    steps.push_back(value.value_or(std::numeric_limits<double>::infinity()));
  }
  std::vector<Place> places = PlacesByValue(steps);
  for (size_t node = 0; node < places.size(); ++node) {
    if (!solved[node]) places[node].spread = graph.size();
  }
  return places;
}

uint32_t FarthestReached(absl::Span<const Place> walk) {
  const auto reached = [](Place place) {
    return place.spread > 0 ? -1 : place.mean;
  };
  return std::ranges::max_element(walk, {}, reached) - walk.begin();
}

}  // namespace docdyn
