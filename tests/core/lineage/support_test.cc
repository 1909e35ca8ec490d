#include "core/lineage/support.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/base/parallel.h"
#include "core/distance/all_pairs.h"
#include "core/tree/newick.h"
#include "tests/core/lineage/families.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

TokenCorpus AsCorpus(const std::vector<Words>& texts) {
  TokenCorpus corpus;
  for (const Words& text : texts) corpus.Add(text);
  return corpus;
}

Tree Lettered(const std::string& newick) {
  const std::vector<std::string> labels = {"a", "b", "c", "d", "e", "f"};
  return ParseNewick(newick, labels).value();
}

// A set of up to 64 texts as bits: the side of a branch without the first.
using Side = uint64_t;

// The sides of the branches of the texts' tree that have a support of 0.95.
std::vector<Side> FirmBranches(const std::vector<Words>& texts,
                               const std::vector<uint32_t>& families) {
  constexpr uint32_t kReplicates = 40;
  const TokenCorpus corpus = AsCorpus(texts);
  const Tree tree = Reroot(
      FitTree(AllPairsDistances(corpus), {}, {.effort = 0}, IgnoreProgress)
          .value()
          .tree,
      0);
  BranchSupport counts(tree);
  for (uint32_t replicate = 0; replicate < kReplicates; ++replicate) {
    counts.AddReplicate(
        ReplicateSplits(corpus, false, {}, replicate, IgnoreProgress).value());
  }
  const std::vector<double> support = counts.ByNode(families);
  std::vector<Side> sides(support.size());
  std::vector<Side> firm;
  for (size_t node = sides.size() - 1; node > 0; --node) {
    if (tree.document[node] != Tree::kNone)
      sides[node] = Side{1} << tree.document[node];
    sides[tree.parent[node]] |= sides[node];
    if (support[node] >= 0.95) firm.push_back(sides[node]);
  }
  return firm;
}

std::set<Side> TrueSides(const Descendants& family) {
  std::vector<Side> sides(family.texts.size());
  for (size_t text = sides.size() - 1; text > 0; --text) {
    sides[text] |= Side{1} << text;
    sides[family.sources[text]] |= sides[text];
  }
  return {sides.begin() + 1, sides.end()};
}

TEST(BranchSupport, FirmBranchesOfFamiliesAreTrue) {
  size_t firm = 0;
  size_t right = 0;
  // From small edits of single words to many of whole sentences.
  for (const auto& [edits, span] :
       {std::pair(5, 1), {12, 1}, {25, 1}, {4, 20}}) {
    for (const size_t reach : {2, 5, 16}) {
      const Descendants family =
          Scribe(edits + reach).Family(16, reach, edits, span);
      const std::set<Side> truth = TrueSides(family);
      for (const Side side :
           FirmBranches(family.texts, std::vector<uint32_t>(16))) {
        ++firm;
        right += truth.contains(side);
      }
    }
  }
  EXPECT_GE(firm, 50);
  EXPECT_GE(right, 0.95 * firm);
}

TEST(BranchSupport, LengthsOfUnrelatedTextsSupportNothing) {
  Scribe scribe(1);
  std::vector<Words> texts;
  for (const size_t length : {30, 35, 40, 200, 210, 600, 650, 700}) {
    texts.push_back(scribe.Write(length));
  }
  EXPECT_THAT(FirmBranches(texts, {0, 1, 2, 3, 4, 5, 6, 7}),
              testing::IsEmpty());
}

TEST(BranchSupport, AFamilyStandsApartFromStrangers) {
  Scribe scribe(1);
  std::vector<Words> texts = {scribe.Write(150), scribe.Write(160),
                              scribe.Write(170)};
  texts.push_back(scribe.Revise(texts[2], 5));
  EXPECT_THAT(FirmBranches(texts, {0, 1, 2, 2}), testing::ElementsAre(0b1100));
}

TEST(BranchSupport, IsTheShareOfReplicatesHoweverTheyAreRooted) {
  BranchSupport counts(Lettered("(a,(b,((c,d),(e,f))));"));
  for (const char* newick : {"((a:1,b:1):1,(c:1,d:1):1,(e:1,f:1):1);",
                             "(a:1,b:1,(c:1,(d:1,(f:1,e:1):1):1):1);",
                             "((e:1,f:1):1,((a:1,c:1):1,(b:1,d:1):1):1);",
                             "((a:1,b:1):1,(c:1,d:1):0,(e:1,f:1):0.1);"}) {
    counts.AddReplicate(SplitsOf(Lettered(newick)));
  }
  std::vector<double> support = counts.ByNode(std::vector<uint32_t>(6));
  std::erase_if(support, [](double value) { return std::isnan(value); });
  EXPECT_THAT(support, testing::ElementsAre(0.75, 0.25, 0.75));
}

TEST(Resample, DropsTheSamePassagesFromEveryVersion) {
  const Words text = Scribe(1).Write(2000);
  Words revised = text;
  revised[1005] = 9000;
  const TokenCorpus resampled = Resample(AsCorpus({text, revised}), 1);
  EXPECT_NEAR(resampled[0].size(), 1260, 200);
  EXPECT_LE(AllPairsDistances(resampled).At(0, 1), 3);
}

TEST(ReplicateTree, DependsOnlyOnItsArguments) {
  const TokenCorpus texts = AsCorpus(Scribe(1).Family(12, 4, 5).texts);
  const auto tree = [&](uint64_t seed, uint32_t replicate) {
    return ReplicateTree(texts, true, {.seed = seed}, replicate, IgnoreProgress)
        .value();
  };
  Tree on_threads;
  WithThreads(4, [&] { on_threads = tree(1, 7); });
  EXPECT_EQ(tree(1, 7), on_threads);
  EXPECT_NE(tree(1, 8), on_threads);
  EXPECT_NE(tree(2, 7), on_threads);
}

TEST(ReplicateTree, TakesEmptyAndEqualTexts) {
  for (const size_t size : {1, 2, 5}) {
    ASSERT_OK_AND_ASSIGN(const Tree tree,
                         ReplicateTree(AsCorpus(std::vector<Words>(size)), true,
                                       {}, 0, IgnoreProgress));
    EXPECT_THAT(SplitsOf(tree), testing::IsEmpty());
  }
}

}  // namespace
}  // namespace docdyn
