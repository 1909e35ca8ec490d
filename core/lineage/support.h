#ifndef DOCDYN_CORE_LINEAGE_SUPPORT_H_
#define DOCDYN_CORE_LINEAGE_SUPPORT_H_

// How firmly the texts support each branch of a tree: the share of the trees of
// resampled texts that have it too. docs/trees.md has the method.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/base/progress.h"
#include "core/text/token_corpus.h"
#include "core/tree/fit.h"
#include "core/tree/tree.h"

namespace docdyn {

// The texts without about a third of their passages, the same in all that have
// them. Each `seed` keeps others.
TokenCorpus Resample(const TokenCorpus& texts, uint64_t seed);

// The tree of one resampling, on AvailableThreads(). It depends on nothing but
// the arguments, so replicates can be made in any order, on any machines. With
// `normalize`, each distance is divided by the longer text's length.
absl::StatusOr<Tree> ReplicateTree(const TokenCorpus& texts, bool normalize,
                                   const FitOptions& options,
                                   uint32_t replicate,
                                   const ProgressFn& progress);

// A digest of the two sets of documents that a branch parts.
using Split = uint64_t;

// Those of the branches that have several documents on each side, and are not
// short beside the branches around them.
std::vector<Split> SplitsOf(const Tree& tree);

// The SplitsOf a ReplicateTree, which are all that is needed of it.
absl::StatusOr<std::vector<Split>> ReplicateSplits(const TokenCorpus& texts,
                                                   bool normalize,
                                                   const FitOptions& options,
                                                   uint32_t replicate,
                                                   const ProgressFn& progress);

// The memory that one takes on AvailableThreads(), and about how many seconds
// of one core, for texts that have `words` words in all.
uint64_t EstimateReplicateBytes(size_t texts, size_t words, size_t longest);
double EstimateReplicateSeconds(size_t texts, size_t words);

// Counts the replicates that have each branch of one tree.
class BranchSupport {
 public:
  explicit BranchSupport(Tree tree);

  void AddReplicate(absl::Span<const Split> splits);

  // For each node, the support of the branch above it, from 0 to 1; NaN where
  // one side has fewer than two documents, as every tree has those branches.
  //
  // `families` names for each document the first of its line of parents. The
  // distances between families tell little but the texts' lengths, which no
  // resampling shakes, so a branch that only arranges whole families gets 0.
  std::vector<double> ByNode(absl::Span<const uint32_t> families) const;

 private:
  Tree tree_;
  std::vector<std::optional<Split>> splits_;  // By node.
  absl::flat_hash_map<Split, uint32_t> counts_;
  uint32_t replicates_ = 0;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_LINEAGE_SUPPORT_H_
