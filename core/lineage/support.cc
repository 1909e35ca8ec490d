#include "core/lineage/support.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "core/base/status_macros.h"
#include "core/base/stop.h"
#include "core/distance/all_pairs.h"
#include "core/lineage/phrases.h"
#include "core/tree/random.h"

namespace docdyn {
namespace {

// Words are dropped by the passage, so that one changed sentence does not count
// as many independent changes.
constexpr size_t kPassageWords = 10;

// 1/e, the share of a sample that a bootstrap leaves out.
constexpr double kDroppedShare = 0.368;

// Edit distances fall short of adding up where changes overlap, and the fit
// makes up for it with short branches that recur in every replicate. A branch
// counts only if it is this long beside its surroundings.
constexpr double kLeastLength = 0.4;

// A branch that is this short beside the longest is a rounding error.
constexpr double kNoLength = 1e-9;

// The documents below a node.
struct Clade {
  void Add(const Clade& other) {
    digest += other.digest;
    size += other.size;
  }

  uint64_t digest = 0;
  size_t size = 0;
};

std::vector<Clade> CladesOf(const Tree& tree) {
  std::vector<Clade> clades(tree.parent.size());
  for (size_t node = clades.size(); node-- > 0;) {
    if (tree.document[node] != Tree::kNone) {
      clades[node] = {fit::Mix(tree.document[node] + 1), 1};
    }
    if (node > 0) clades[tree.parent[node]].Add(clades[node]);
  }
  return clades;
}

bool PartsSeveral(const Clade& clade, const Clade& all) {
  return clade.size >= 2 && all.size - clade.size >= 2;
}

// The same from either side.
Split SplitOf(const Clade& clade, const Clade& all) {
  return std::min(clade.digest, all.digest - clade.digest);
}

// The three shortest ways from a fork to a document, by different branches.
class Ways {
 public:
  void Add(double length) {
    for (double& way : ways_) {
      if (length < way) std::swap(length, way);
    }
  }

  // The two shortest besides that of length `taken`.
  std::array<double, 2> Besides(double taken) const {
    return {ways_[taken == ways_[0] ? 1 : 0], ways_[taken <= ways_[1] ? 2 : 1]};
  }
  double shortest() const { return ways_[0]; }

 private:
  std::array<double, 3> ways_ = {HUGE_VAL, HUGE_VAL, HUGE_VAL};
};

// For each node, the mean way from the ends of the branch above it to the two
// nearest documents beyond each.
std::vector<double> Surroundings(const Tree& tree) {
  const size_t nodes = tree.parent.size();
  std::vector<Ways> ways(nodes);
  for (size_t node = nodes; node-- > 1;) {
    if (tree.document[node] != Tree::kNone) ways[node].Add(0);
    ways[tree.parent[node]].Add(ways[node].shortest() + tree.length[node]);
  }
  std::vector<double> surroundings(nodes);
  for (size_t node = 1; node < nodes; ++node) {
    const auto below = ways[node].Besides(HUGE_VAL);
    const auto above = ways[tree.parent[node]].Besides(ways[node].shortest() +
                                                       tree.length[node]);
    for (const double way : {below[0], below[1], above[0], above[1]}) {
      if (std::isfinite(way)) surroundings[node] += way / 4;
    }
    ways[node].Add(above[0] + tree.length[node]);
  }
  return surroundings;
}

// For each node, whether the branch above it cuts no family and has several on
// each side.
std::vector<bool> PartsOnlyFamilies(const Tree& tree,
                                    absl::Span<const uint32_t> families) {
  // Each document adds a key, and the first of its family takes it off again,
  // so the keys of a set cancel just if it holds whole families.
  std::vector<Clade> by_document(families.size());
  for (size_t document = 0; document < families.size(); ++document) {
    by_document[document].digest += fit::Mix(document + 1);
    by_document[families[document]].digest -= fit::Mix(document + 1);
    by_document[families[document]].size = 1;
  }
  std::vector<Clade> below(tree.parent.size());
  for (size_t node = below.size(); node-- > 0;) {
    if (tree.document[node] != Tree::kNone)
      below[node] = by_document[tree.document[node]];
    if (node > 0) below[tree.parent[node]].Add(below[node]);
  }
  std::vector<bool> parts(below.size());
  for (size_t node = 0; node < below.size(); ++node) {
    parts[node] =
        below[node].digest == 0 && PartsSeveral(below[node], below[0]);
  }
  return parts;
}

}  // namespace

TokenCorpus Resample(const TokenCorpus& texts, uint64_t seed) {
  // A word goes with the phrase that it ends, whose fate is settled where it
  // first occurs. So texts agree on it with no alignment.
  absl::flat_hash_map<lineage::Phrase, bool> fates;
  fit::Random random(seed);
  TokenCorpus resampled;
  std::vector<Token> kept;
  for (size_t text = 0; text < texts.size(); ++text) {
    const TokenSpan words = texts[text];
    StopIfRequested();
    kept.clear();
    bool keep = false;
    // New wording goes with the passage around it, until it fills one itself.
    size_t new_words = kPassageWords;
    for (size_t place = 0; place < words.size(); ++place) {
      const auto [fate, is_new] =
          fates.try_emplace(lineage::PhraseAt(words, place), keep);
      new_words = is_new ? new_words + 1 : 0;
      if (new_words > kPassageWords) {
        fate->second = random.Fraction() >= kDroppedShare;
        new_words = 1;
      }
      keep = fate->second;
      if (keep) kept.push_back(words[place]);
    }
    resampled.Add(kept);
  }
  return resampled;
}

absl::StatusOr<Tree> ReplicateTree(const TokenCorpus& texts, bool normalize,
                                   const FitOptions& options,
                                   uint32_t replicate,
                                   const ProgressFn& progress) {
  const uint64_t seed = fit::Mix(options.seed) + replicate;
  const TokenCorpus resampled = Resample(texts, seed);
  ASSIGN_OR_RETURN(const DistanceMatrix distances,
                   AllPairsDistances(resampled, PartOf(progress, 0, 0.3)));
  std::vector<uint32_t> lengths;
  for (size_t text = 0; normalize && text < resampled.size(); ++text) {
    lengths.push_back(resampled[text].size());
  }
  // A branch that only a long search finds is not a firm one.
  const FitOptions quick = {.power = options.power, .seed = seed, .effort = 0};
  ASSIGN_OR_RETURN(FittedTree fit, FitTree(distances, lengths, quick,
                                           PartOf(progress, 0.3, 1)));
  return std::move(fit.tree);
}

std::vector<Split> SplitsOf(const Tree& tree) {
  const std::vector<Clade> clades = CladesOf(tree);
  const std::vector<double> surroundings = Surroundings(tree);
  const double error = kNoLength * std::ranges::max(tree.length);
  std::vector<Split> splits;
  for (size_t node = 1; node < clades.size(); ++node) {
    if (tree.length[node] > kLeastLength * surroundings[node] + error &&
        PartsSeveral(clades[node], clades[0])) {
      splits.push_back(SplitOf(clades[node], clades[0]));
    }
  }
  // The two branches at the top of a rooted tree may part the same sets.
  std::ranges::sort(splits);
  splits.erase(std::ranges::unique(splits).begin(), splits.end());
  return splits;
}

absl::StatusOr<std::vector<Split>> ReplicateSplits(const TokenCorpus& texts,
                                                   bool normalize,
                                                   const FitOptions& options,
                                                   uint32_t replicate,
                                                   const ProgressFn& progress) {
  ASSIGN_OR_RETURN(const Tree tree, ReplicateTree(texts, normalize, options,
                                                  replicate, progress));
  return SplitsOf(tree);
}

uint64_t EstimateReplicateBytes(size_t texts, size_t words, size_t longest) {
  const uint64_t matrix =
      uint64_t{texts} * texts * (DistanceMatrix::NeedsWide(longest) ? 4 : 2);
  // The matrix lies beside its tiles, and then beside the fit.
  return 2'000'000 + 30 * uint64_t{words} + 100 * uint64_t{longest} + matrix +
         std::max(matrix, EstimateFitBytes(texts));
}

double EstimateReplicateSeconds(size_t texts, size_t words) {
  return 1e-5 * texts + 3e-8 * words +
         EstimateDistanceSeconds(
             texts, static_cast<size_t>(words * (1 - kDroppedShare))) +
         EstimateFitSeconds(texts, {.effort = 0});
}

BranchSupport::BranchSupport(Tree tree)
    : tree_(std::move(tree)), splits_(tree_.parent.size()) {
  const std::vector<Clade> clades = CladesOf(tree_);
  for (size_t node = 1; node < clades.size(); ++node) {
    if (!PartsSeveral(clades[node], clades[0])) continue;
    counts_[splits_[node].emplace(SplitOf(clades[node], clades[0]))] = 0;
  }
}

void BranchSupport::AddReplicate(absl::Span<const Split> splits) {
  ++replicates_;
  for (const Split split : splits) {
    if (const auto found = counts_.find(split); found != counts_.end())
      ++found->second;
  }
}

std::vector<double> BranchSupport::ByNode(
    absl::Span<const uint32_t> families) const {
  const std::vector<bool> idle = PartsOnlyFamilies(tree_, families);
  std::vector<double> support(splits_.size(),
                              std::numeric_limits<double>::quiet_NaN());
  for (size_t node = 0; node < splits_.size(); ++node) {
    const std::optional<Split>& split = splits_[node];
    if (!split) continue;
    support[node] =
        idle[node] ? 0 : static_cast<double>(counts_.at(*split)) / replicates_;
  }
  return support;
}

}  // namespace docdyn
