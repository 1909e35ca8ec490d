#include "core/ordering/laplacian.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "core/base/status_macros.h"

namespace docdyn {
namespace {

// The equations of the free nodes, numbered breadth first from the fixed ones
// so that neighbours lie close in memory.
struct LinearSystem {
  std::vector<uint32_t> nodes;
  SparseRows links;  // Among the free nodes.
  std::vector<double> degrees;
  std::vector<double> right_side;
};

LinearSystem SetUp(const SparseRows& graph,
                   absl::Span<const std::optional<double>> fixed,
                   double surplus) {
  constexpr uint32_t kUnreached = std::numeric_limits<uint32_t>::max();
  LinearSystem system;
  std::vector<uint32_t> numbers(graph.size(), kUnreached);
  const auto reach_neighbours = [&](uint32_t node) {
    for (const Weighted link : graph[node]) {
      if (fixed[link.index] || numbers[link.index] != kUnreached) continue;
      numbers[link.index] = system.nodes.size();
      system.nodes.push_back(link.index);
    }
  };
  for (uint32_t node = 0; node < graph.size(); ++node) {
    if (fixed[node]) reach_neighbours(node);
  }
  for (size_t next = 0; next < system.nodes.size();) {
    const uint32_t node = system.nodes[next++];
    reach_neighbours(node);
    double degree = 0;
    double known = 0;
    for (const auto [other, weight] : graph[node]) {
      degree += weight;
      if (const std::optional<double>& value = fixed[other]) {
        known += weight * *value;
      } else {
        system.links.entries.push_back({numbers[other], weight});
      }
    }
    system.links.EndRow();
    system.degrees.push_back(degree);
    system.right_side.push_back(known + surplus * degree);
  }
  return system;
}

// Conjugate gradients, preconditioned by the degrees. Eigen's can neither be
// cancelled nor promise the same rounding on every processor.
absl::StatusOr<std::vector<double>> ConjugateGradients(
    const LinearSystem& system, const ProgressFn& progress) {
  constexpr double kSquaredTolerance = 1e-14;
  const size_t size = system.nodes.size();
  std::vector<double> solution(size);
  std::vector<double> residual = system.right_side;
  std::vector<double> direction(size);
  std::vector<double> image(size);
  double error = 0;
  for (size_t i = 0; i < size; ++i) {
    direction[i] = residual[i] / system.degrees[i];
    error += residual[i] * direction[i];
  }
  const double goal = kSquaredTolerance * error;
  // Exact arithmetic would need `size` steps at most.
  const size_t most_steps = 2 * size + 10;
  for (size_t step = 0; step < most_steps && error > goal; ++step) {
    if (step % 16 == 0) RETURN_IF_ERROR(progress(step / (step + 0.1 * size)));
    double curvature = 0;
    for (size_t i = 0; i < size; ++i) {
      double sum = system.degrees[i] * direction[i];
      for (const auto [other, weight] : system.links[i]) {
        sum -= weight * direction[other];
      }
      image[i] = sum;
      curvature += sum * direction[i];
    }
    if (curvature <= 0) break;
    const double length = error / curvature;
    double new_error = 0;
    for (size_t i = 0; i < size; ++i) {
      solution[i] += length * direction[i];
      residual[i] -= length * image[i];
      image[i] = residual[i] / system.degrees[i];
      new_error += residual[i] * image[i];
    }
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

}  // namespace docdyn
