// The support of each branch of each tree.

#include "core/lineage/support.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "core/analysis/stage.h"
#include "core/base/status_macros.h"

namespace docdyn {
namespace {

bool WantsSupport(const AnalysisOptions& options) {
  return options.support > 0;
}

StageCost SupportCost(const ClusterSize& size, const AnalysisOptions& options) {
  const auto trees = std::ranges::count_if(
      options.methods, [](Method method) { return method.kind->fits_tree; });
  const uint64_t bytes = EstimateReplicateBytes(
      size.documents, size.most_words(), size.most_words_in_a_text());
  return {.working_bytes = bytes,
          .shared_seconds =
              EstimateReplicateSeconds(size.documents, size.typical_words()) *
              trees * options.support,
          .shared_bytes = bytes};
}

// For each document, the first of its line of parents.
std::vector<uint32_t> FamiliesOf(const ClusterResult& result) {
  std::vector<uint32_t> families(result.size());
  for (const uint32_t document : result.TimelineOrder()) {
    const auto& parent = result.documents[document].parent;
    families[document] = parent ? families[*parent] : document;
  }
  return families;
}

absl::StatusOr<BranchSupport> CountSplits(const StageContext& cluster,
                                          uint32_t method,
                                          const ProgressFn& progress) {
  const AnalysisOptions& options = cluster.options;
  const int sentences = cluster.result.methods[method].sentences;
  BranchSupport counts(cluster.result.TreeOf(method));
  const double share = 1.0 / options.support;
  for (uint32_t replicate = 0; replicate < options.support; ++replicate) {
    const ProgressFn part =
        PartOf(progress, replicate * share, (replicate + 1) * share);
    RETURN_IF_ERROR(part(0));
    ASSIGN_OR_RETURN(
        const std::vector<Split> splits,
        cluster.replicates
            ? cluster.replicates(sentences, replicate)
            : ReplicateSplits(cluster.summary_tokens(sentences),
                              options.normalize, options.fit, replicate, part));
    counts.AddReplicate(splits);
  }
  return counts;
}

absl::Status AddSupport(StageContext& cluster, const ProgressFn& progress) {
  ClusterResult& result = cluster.result;
  const std::vector<uint32_t> families = FamiliesOf(result);
  const double share = 1.0 / result.trees.size();
  size_t node = 0;
  for (size_t i = 0; i < result.trees.size(); ++i) {
    ASSIGN_OR_RETURN(const BranchSupport counts,
                     CountSplits(cluster, result.trees[i].method,
                                 PartOf(progress, i * share, (i + 1) * share)));
    for (const double support : counts.ByNode(families)) {
      result.nodes[node++].support = support;
    }
  }
  return absl::OkStatus();
}

}  // namespace

extern const Stage kSupportStage = {
    .wanted = WantsSupport, .cost = SupportCost, .run = AddSupport};

}  // namespace docdyn
