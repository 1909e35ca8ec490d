#include "core/tree/fit.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace docdyn {

absl::Status CheckFitOptions(const FitOptions& options) {
  if (!(options.power >= 0 && options.power <= 4)) {
    return absl::InvalidArgumentError("the power must be from 0 to 4");
  }
  if (!(options.effort >= 0 && options.effort <= 1000)) {
    return absl::InvalidArgumentError("the effort must be from 0 to 1000");
  }
  return absl::OkStatus();
}

// Hangs each text where its largest Gromov product, seen from the first text,
// puts it. That is exact for additive distances, and only a start for others.
absl::StatusOr<FittedTree> FitTree(const DistanceMatrix& distances,
                                   absl::Span<const uint32_t> lengths,
                                   const FitOptions& /*options*/,
                                   const ProgressFn& /*progress*/) {
  const auto distance = [&](int i, int j) -> double {
    return distances.At(i, j) /
           (lengths.empty() ? 1.0 : std::max({lengths[i], lengths[j], 1U}));
  };
  const int texts = static_cast<int>(distances.rows());
  std::vector<int> parent(2 * texts, 0);
  std::vector<double> depth(2 * texts, 0);
  const int top = texts;
  parent[0] = top;
  for (int i = 1; i < texts; ++i) {
    depth[i] = distance(0, i);
    parent[i] = top;
    int near = 0;
    double shared = 0;
    for (int j = 1; j < i; ++j) {
      const double product = (depth[i] + depth[j] - distance(i, j)) / 2;
      if (product > shared) near = j, shared = product;
    }
    if (near == 0) continue;
    while (depth[parent[near]] > shared) near = parent[near];
    depth[top + i] = shared;
    parent[top + i] = parent[near];
    parent[near] = parent[i] = top + i;
  }
  std::vector<std::vector<int>> children(2 * texts);
  for (int node = 0; node < 2 * texts; ++node) {
    if (parent[node] != 0) children[parent[node]].push_back(node);
  }
  constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();
  FittedTree fitted{.quality = {kUndefined, kUndefined, kUndefined}};
  std::vector<std::pair<int, int>> pending = {{top, Tree::kNone}};
  while (!pending.empty()) {
    const auto [node, above] = pending.back();
    pending.pop_back();
    const int added =
        fitted.tree.Add(above, std::max(0.0, depth[node] - depth[parent[node]]),
                        node < texts ? node : Tree::kNone);
    for (const int child : children[node]) pending.emplace_back(child, added);
  }
  return fitted;
}

uint64_t EstimateFitBytes(size_t texts) { return 2 * texts * (texts + 2000); }

double EstimateFitSeconds(size_t texts, const FitOptions& /*options*/) {
  return 4e-8 * texts * texts + 1e-4 * texts;
}

}  // namespace docdyn
