// The methods that rank by depth in a Fitch-Margoliash tree, of the full texts
// or of their summaries.

#include "core/tree/tree.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "core/analysis/stage.h"
#include "core/base/status_macros.h"
#include "core/tree/fit.h"

namespace docdyn {
namespace {

constexpr MethodKind kTree = {.name = "tree", .place = 10, .fits_tree = true};

StageCost TreeCost(const ClusterSize& size, const AnalysisOptions& options) {
  const uint64_t trees =
      std::ranges::count(options.methods, &kTree, &Method::kind);
  return {.seconds = trees * EstimateFitSeconds(size.documents, options.fit),
          .working_bytes = EstimateFitBytes(size.documents),
          .result_bytes = trees * 2 * size.documents * sizeof(TreeNode)};
}

// Equal depths that were summed along different paths must tie.
double WithoutRoundingError(double depth) {
  constexpr double kSteps = 1e6;
  return std::round(depth * kSteps) / kSteps;
}

absl::Status AddTree(uint32_t method, StageContext& cluster,
                     const ProgressFn& progress) {
  ClusterResult& result = cluster.result;
  const int sentences = result.methods[method].sentences;
  ASSIGN_OR_RETURN(const auto distances, cluster.distances(sentences));
  std::vector<uint32_t> divisors;
  for (size_t i = 0; cluster.options.normalize && i < result.size(); ++i) {
    divisors.push_back(cluster.summary_tokens(sentences)[i].size());
  }
  ASSIGN_OR_RETURN(FittedTree fit, FitTree(*distances, divisors,
                                           cluster.options.fit, progress));
  Tree& tree = fit.tree;
  if (result.root) tree = Reroot(tree, static_cast<int32_t>(*result.root));
  const std::vector<double> depths = DocumentDepths(tree);
  cluster.Score(method,
                [&](size_t i) { return WithoutRoundingError(depths[i]); });

  result.trees.push_back({method, fit.quality.sum_of_squares,
                          fit.quality.average_percent_standard_deviation,
                          fit.quality.percent_deviation});
  for (size_t node = 0; node < tree.parent.size(); ++node) {
    result.nodes.push_back(
        {method, tree.parent[node], tree.length[node], tree.document[node]});
  }
  return absl::OkStatus();
}

absl::Status FitTrees(StageContext& cluster, const ProgressFn& progress) {
  const std::vector<uint32_t> methods = cluster.Chosen(kTree);
  const double share = 1.0 / methods.size();
  for (size_t i = 0; i < methods.size(); ++i) {
    RETURN_IF_ERROR(AddTree(methods[i], cluster,
                            PartOf(progress, i * share, (i + 1) * share)));
  }
  return absl::OkStatus();
}

}  // namespace

extern const Stage kTreeStage = {.methods = {&kTree, 1},
                                 .reads_distances = true,
                                 .cost = TreeCost,
                                 .run = FitTrees};

}  // namespace docdyn
