#include "core/report/findings.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/analysis/study_summary.h"
#include "core/report/score_tables.h"
#include "tests/core/output/sample_study.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// With the default methods, each of which has a tau of 1.
ClusterResult Found(const std::string& name, size_t documents) {
  ClusterResult result = SampleResult(name, documents);
  result.methods = *ParseMethods({});
  result.evaluations.assign(result.methods.size(),
                            {.n = static_cast<uint32_t>(documents) - 1,
                             .tau = 1,
                             .p = 0.01,
                             .length_tau = 0});
  for (DocumentResult& document : result.documents) {
    document.relation = "revision";
    document.parent_confidence = 0.75;
  }
  return result;
}

std::string Told(const std::vector<ClusterResult>& results) {
  StudySummary study(*ParseMethods({}));
  Findings findings;
  for (const ClusterResult& result : results) {
    study.Add(result);
    findings.Add(result);
  }
  return findings.Summary(study, study.Summarize()) +
         absl::StrJoin(findings.Messages(), "\n");
}

TEST(FindingsTest, OneSmallClusterIsListedInOrderBeforeItsScores) {
  ClusterResult result = Found("a", 6);
  result.documents[4].id = "d\x1b";
  const std::string text = Told({result});
  EXPECT_THAT(
      text, ContainsRegex("2 +d1 +2002-04-19 +wire +revision of d0, 75% sure\n "
                          "3 +d2 +about 2002-04-20.*median tau.*walk 1.00"));
  EXPECT_THAT(
      text,
      HasSubstr("speak against the dates given to some documents: \"d3\""));
  EXPECT_THAT(text, HasSubstr("fragments"));
  EXPECT_THAT(text, Not(HasSubstr("\x1b")));
}

std::string ScoresOf(const std::vector<Method>& methods, int clusters) {
  StudySummary study(methods);
  for (int i = 0; i < clusters; ++i) {
    ClusterResult result = SampleResult("story\x1b" + std::to_string(i), 4);
    result.evaluations.clear();
    for (uint32_t method = 0; method < methods.size(); ++method) {
      const double tau = std::array{0.25, 0.75, -0.5}[method % 3];
      result.evaluations.push_back(
          {method, 9, tau, tau > 0.5 ? 0.01 : 0.1, 10, 0.9, 0.01});
    }
    study.Add(result);
  }
  return FormatScores(study, study.Summarize());
}

TEST(FormatScores, ShowsClustersOnlyForThePapersMethodsInASmallStudy) {
  const std::string paper = ScoresOf(PaperMethods(), 6);
  EXPECT_THAT(paper, ContainsRegex("story.*4 +3.0 days +1 +train"));
  EXPECT_THAT(paper, ContainsRegex("story.* 0.25 +0.75\\* +-0.50"));
  EXPECT_THAT(paper,
              ContainsRegex("tree-summ1 +0.75 +0.75 to +0.75 +6/6 +0.90"));
  EXPECT_THAT(paper, HasSubstr("Group train"));
  EXPECT_THAT(paper, HasSubstr("tree-summ1 has the highest mean tau"));
  EXPECT_THAT(paper, ContainsRegex("\ntree +0.500 +0.500 to +0.500 +6 +0\n"));
  EXPECT_THAT(paper, Not(HasSubstr("\x1b")));

  EXPECT_THAT(ScoresOf(PaperMethods(), 130), Not(HasSubstr("story")));
  const std::string chosen = ScoresOf(*ParseMethods({"oov"}), 6);
  EXPECT_THAT(chosen, ContainsRegex("oov +0.25 +0.25 to +0.25 +0/6\n"));
  EXPECT_THAT(chosen, Not(HasSubstr("root")));
}

TEST(FindingsTest, ATauOfAFewDocumentsIsNotShown) {
  const std::string text = Told({Found("a", 4)});
  EXPECT_THAT(text, HasSubstr("Too few"));
  EXPECT_THAT(text, Not(HasSubstr("1.00")));
}

TEST(FindingsTest, AStudyGetsAFewLinesAndLikeNotesOne) {
  std::vector<ClusterResult> results;
  for (int i = 0; i < 30; ++i) {
    results.push_back(Found(absl::StrCat("c", i), i == 17 ? 9 : 2));
    results.back().notes = {{absl::StrCat(
        i, " documents tie for earliest; the root is \"", "name-", i, "\"")}};
  }
  results.push_back(FailedResult("z"));
  const std::string text = Told(results);
  EXPECT_THAT(text, HasSubstr("67 documents in 30 clusters; 1 cluster failed"));
  EXPECT_THAT(text,
              ContainsRegex("largest clusters[^\n]*\nc17 +9 +d0 +2002-04-18"));
  EXPECT_THAT(text, HasSubstr("37 as revision"));
  EXPECT_THAT(text, HasSubstr("\"name-0\" (and the like in 29 more clusters"));
  EXPECT_LT(std::ranges::count(text, '\n'), 22);
}

}  // namespace
}  // namespace docdyn
