// What has gone wrong for the users of neighbouring tools, tried here from a
// saved file to its results. Each test names the public report.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"
#include "core/analysis/analyze.h"
#include "core/analysis/estimate.h"
#include "core/analysis/summarize.h"
#include "core/distance/all_pairs.h"
#include "core/tree/newick.h"
#include "tests/core/input/reading.h"

namespace docdyn {
namespace {

using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Ge;
using ::testing::HasSubstr;

AnalysisOptions WithMethods(const Lines& methods) {
  return {.methods = ParseMethods(methods).value()};
}

// The results for rows of "id|time|text".
class Case {
 public:
  Case(const Lines& rows, const AnalysisOptions& options) {
    const std::string table = "id|time|text\n" + absl::StrJoin(rows, "\n");
    const PreparedCluster prepared =
        PreparedCluster::Create({"story", ReadSaved("a.csv", table).value()},
                                options)
            .value();
    const auto distances = [&](size_t set) {
      return std::make_shared<const DistanceMatrix>(
          AllPairsDistances(prepared.text_sets()[set].texts));
    };
    result_ = prepared.Analyze(distances, IgnoreProgress).value();
    ids_ = result_.Ids();
  }

  const ClusterResult& result() const { return result_; }
  const Lines& ids() const { return ids_; }
  const Evaluation& evaluation() const { return result_.evaluations.at(0); }
  std::vector<double> Ranks() const {
    std::vector<double> ranks;
    for (const Rank& row : result_.RanksOf(0)) ranks.push_back(row.rank);
    return ranks;
  }

  size_t IndexOf(const std::string& id) const {
    return std::ranges::find(ids_, id) - ids_.begin();
  }
  double Score(const std::string& id) const {
    return result_.ranks.at(IndexOf(id)).score;
  }

 private:
  ClusterResult result_;
  Lines ids_;
};

std::string Numbered(absl::string_view stem, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) absl::StrAppend(&text, stem, i, " ");
  return text;
}

void ExpectIdsSurviveNewick(const Lines& ids) {
  Lines rows;
  for (const std::string& id : ids) {
    rows.push_back(absl::StrCat(id, "|", 2000 + rows.size(), "|",
                                Numbered("w", rows.size())));
  }
  const Case study(rows, WithMethods({"tree"}));
  EXPECT_THAT(study.ids(), testing::UnorderedElementsAreArray(ids));
  const Tree tree = study.result().TreeOf(0);
  ASSERT_OK_AND_ASSIGN(
      const Tree read,
      ParseNewick(FormatNewick(tree, study.ids()), study.ids()));
  EXPECT_EQ(read.document, tree.document);
}

// rapidfuzz/RapidFuzz#302: a million rows exhausted memory.
TEST(PitfallTest, AnOversizedJobsCostIsKnownBeforeItStarts) {
  EXPECT_GT(EstimateCost({1'000'000, 500'000'000}, WithMethods({"tree"}))
                .memory_bytes(),
            1e12);
}

// markvanderloo/stringdist#45: most of five billion distances went missing.
TEST(PitfallTest, CountsOfPairsDoNotOverflow) {
  for (const uint64_t n : {46'341, 65'537, 100'000}) {
    EXPECT_EQ(EstimateCost({n, 100 * n}, {}).matrix_bytes, n * n * 2);
  }
}

// markvanderloo/stringdist#59: a long string crashed R.
TEST(PitfallTest, BookLengthTextsGiveDistancesPastSixteenBits) {
  const Case study(
      {"a|2001|" + Numbered("w", 100'000), "b|2002|" + Numbered("w", 30'000)},
      WithMethods({"distance"}));
  EXPECT_EQ(study.Score("b"), 70'000);
}

// EvolBioInf/andi#7: shortened names became the same.
TEST(PitfallTest, IdsThatShareALongPrefixStayDistinct) {
  const std::string site = "https://example.org/" + std::string(300, 'x');
  ExpectIdsSurviveNewick({site + "1", site + "2", site + "3"});
}

// yatisht/usher#339 and biopython/biopython#4537: apostrophes broke parsers.
TEST(PitfallTest, IdsMayHoldNewicksPunctuation) {
  ExpectIdsSurviveNewick({"it's", "a:b;c,d", "(e)[f]", "g_h", "g h", "λόγος"});
}

// iqtree/piqtree#144 and evolbioinfo/gotree#26: negative branches.
TEST(PitfallTest, DistancesThatFitNoTreeGiveNoNegativeBranch) {
  const Case study({"a|2001|p p p p", "b||p p q q", "c||q q q q", "d||q q p p",
                    "e||p p p q"},
                   WithMethods({"tree"}));
  EXPECT_GT(study.result().trees.at(0).sum_of_squares, 0);
  EXPECT_THAT(study.result().TreeOf(0).length, Each(Ge(0)));
}

// neherlab/treetime#79: near-identical sequences were resolved arbitrarily.
TEST(PitfallTest, AThousandWireCopiesTieExactly) {
  Lines rows = {"root|2001|p q r", "other|2003|p x y z"};
  for (int i = 0; i < 1000; ++i) rows.push_back(absl::StrCat(i, "|2002|p q s"));
  const Case study(rows, WithMethods({"tree"}));
  EXPECT_NEAR(study.Score("0"), 1, 1e-3);
  EXPECT_EQ(
      std::ranges::count(study.result().ranks, study.Score("0"), &Rank::score),
      1000);
  std::ranges::reverse(rows);
  const Case reversed(rows, WithMethods({"tree"}));
  EXPECT_EQ(reversed.ids(), study.ids());
  EXPECT_EQ(reversed.Ranks(), study.Ranks());
}

// PoonLab/covizu#125: one sequence made the tree builder fail.
TEST(PitfallTest, ClustersOfUpToThreeHaveDefinedOutcomes) {
  EXPECT_ERROR(ReadSaved("a.jsonl", ""), kInvalidArgument, "no documents");
  Lines rows;
  for (const char* row : {"a|2001|p", "b|2002|p q", "c|2003|p q r"}) {
    rows.emplace_back(row);
    const Case study(rows, WithMethods({}));
    EXPECT_NEAR(study.Score(study.ids().back()), rows.size() - 1, 1e-3);
  }
}

// nextstrain/augur#328: writing a deep tree passed the recursion limit.
TEST(PitfallTest, AChainOfFiftyThousandIsRerootedAndWritten) {
  constexpr int kLeaves = 50'000;
  Tree chain;
  Lines labels;
  for (int32_t fork = Tree::kNone, leaf = 0; leaf < kLeaves; ++leaf) {
    if (leaf < kLeaves - 1) fork = chain.Add(fork, leaf == 0 ? 0 : 1);
    chain.Add(fork, 0, leaf);
    labels.push_back(absl::StrCat(leaf));
  }
  ASSERT_OK_AND_ASSIGN(
      const Tree read,
      ParseNewick(FormatNewick(Reroot(chain, kLeaves - 1), labels), labels));
  EXPECT_EQ(DocumentDepths(read)[0], kLeaves - 2);
}

// scipy/scipy#11175, #11246 and #6314: p-values passed 1, or collapsed at 171.
TEST(PitfallTest, PValuesAreProbabilitiesOrUndefined) {
  const auto correlate = [](int count, int (*length)(int)) {
    Lines rows;
    for (int i = 0; i <= count; ++i) {
      rows.push_back(
          absl::StrCat(i, "|", 1800 + i, "|", Numbered("w", length(i))));
    }
    return Case(rows, WithMethods({"length"})).evaluation();
  };
  const Evaluation perfect = correlate(171, [](int i) { return i; });
  EXPECT_TRUE(perfect.tau == 1 && perfect.p > 0 && perfect.p < 1e-50);
  const Evaluation none = correlate(4, [](int i) { return i * 2 % 5; });
  EXPECT_EQ(none.tau, 0);
  EXPECT_DOUBLE_EQ(none.p, 15.0 / 24);
  const Evaluation tied = correlate(40, [](int i) { return i > 20 ? 2 : 1; });
  EXPECT_DOUBLE_EQ(tied.tau, 400 / std::sqrt(400.0 * 780));
  EXPECT_TRUE(std::isnan(correlate(9, [](int) { return 3; }).tau));
}

// ropensci/textreuse#45: a blank document broke loading, obscurely.
TEST(PitfallTest, AWordlessTextIsNamedEvenAsTheRoot) {
  for (const std::string text : {"", " ", "?!"}) {
    const Case study({"blank|2001|" + text, "b|2002|two words"},
                     WithMethods({"oov", "3gram"}));
    EXPECT_EQ(study.Score("b"), 1);
    EXPECT_THAT(study.result().JoinNotes(),
                testing::AllOf(HasSubstr("\"blank\"")));
  }
  EXPECT_EQ(Case({"a|2001|two words", "b|2002|two more"}, WithMethods({"oov"}))
                .Score("b"),
            0.5);
}

// forTEXT/catma#332: whole Chinese clauses became single words.
TEST(PitfallTest, OneHanCharacterIsOneEdit) {
  AnalysisOptions options = WithMethods({"distance"});
  const Case study({"a|2001|我们在北京的café", "b||我们在南京的cafe\u0301"},
                   options);
  EXPECT_EQ(study.Score("b"), 1);
  options.tokenizer = Tokenizer::kWhitespace;
  EXPECT_EQ(
      Case({"a|2001|我们 在 北京", "b||我们 在 上海"}, options).Score("b"), 1);
}

// tla/stemmaweb#91: physical gaps were taken for omissions.
TEST(PitfallTest, AFragmentIsFlagged) {
  Lines rows;
  for (int i = 0; i < 7; ++i) {
    rows.push_back(absl::StrCat(i, "|", 2000 + i, "|",
                                Numbered("w", i == 3 ? 10 : 200 + i)));
  }
  const Case study(rows, WithMethods({"tree"}));
  for (const DocumentResult& document : study.result().documents) {
    EXPECT_EQ(document.fragment, document.id == "3");
  }
}

// fhamborg/news-please#209: scraped dates lack time zones.
TEST(PitfallTest, MixedZonesPrecisionsAndGapsAreComparedSoundly) {
  const Case study({"a|2002-04-18T14:00+02:00|p", "b|2002-04-18 12:00|p q",
                    "c|Thu, 18 Apr 2002 09:00 EDT|p q r",
                    "d|19 April 2002|p q r s", "e||p q r s t"},
                   WithMethods({"length"}));
  EXPECT_THAT(study.result().JoinNotes(),
              testing::AllOf(HasSubstr("2 documents tie")));
  EXPECT_EQ(study.result().root, study.IndexOf("a"));
  EXPECT_THAT(study.Ranks(), ElementsAre(1, 2, 3, 4, 5));
  EXPECT_EQ(study.evaluation().n, 3);
  EXPECT_EQ(study.evaluation().tau, 1);
}

TEST(PitfallTest, SummariesQuoteNoMarkup) {
  ASSERT_OK_AND_ASSIGN(
      const ClusterSummaries summaries,
      ClusterSummaries::Create({"<style>p { top: 0 }</style><p>The har-\nbour "
                                "is <b>shut</b></p><p>Go</p>"},
                               Tokenizer::kWords, 1,
                               [](double) { return absl::OkStatus(); }));
  EXPECT_EQ(summaries.Chosen()[0].text, "The harbour is shut");
  EXPECT_EQ(summaries.Words(1)[0].size(), 4);
}

}  // namespace
}  // namespace docdyn
