#include <limits>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "core/analysis/study_summary.h"
#include "core/output/cluster_keys.h"
#include "core/output/table_files.h"
#include "core/output/tsv.h"
#include "tests/core/output/sample_study.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

std::string Cell(const Value& value) {
  std::string row;
  AppendTsvRow({value}, row);
  return row.substr(0, row.size() - 1);
}

TEST(TsvTest, QuotesAsCsvDoes) {
  EXPECT_EQ(Cell("a b, 'c'"), "a b, 'c'");
  EXPECT_EQ(Cell("a\tb"), "\"a\tb\"");
  EXPECT_EQ(Cell("a\r\nb"), "\"a\r\nb\"");
  EXPECT_EQ(Cell("say \"a\""), "\"say \"\"a\"\"\"");
}

TEST(TsvTest, GuardsFormulasButNotNumbers) {
  for (const std::string formula :
       {"=1+1", "+A1", "-2+3", "@SUM(A1)", "  =1", "＝1", "-"}) {
    EXPECT_EQ(Cell(formula), "'" + formula);
  }
  EXPECT_EQ(Cell("=\"a\""), "\"'=\"\"a\"\"\"");
  EXPECT_EQ(Cell("\tx"), "\"'\tx\"");
  EXPECT_EQ(Cell("-3.5"), "-3.5");
  EXPECT_EQ(Cell("a=b"), "a=b");
  EXPECT_EQ(Cell(-0.25), "-0.25");
}

TEST(TsvTest, WritesNumbersExactlyAndUndefinedAsEmpty) {
  EXPECT_EQ(Cell(100000.0), "100000");
  EXPECT_EQ(Cell(-0.0), "0");
  EXPECT_EQ(Cell(1.0 / 3), "0.3333333333333333");
  EXPECT_EQ(Cell(2e-300), "2e-300");
  EXPECT_EQ(Cell(std::numeric_limits<double>::infinity()), "inf");
  EXPECT_EQ(Cell(std::numeric_limits<double>::quiet_NaN()), "");
  EXPECT_EQ(Cell({}), "");
}

TEST(ClusterKeysTest, KeepsPlainNamesAndTamesOthers) {
  ClusterKeys keys;
  EXPECT_EQ(keys.Next("GA3-b_2"), "GA3-b_2");
  EXPECT_EQ(keys.Next("../../notes.txt"), "_notes_txt");
  EXPECT_EQ(keys.Next("-rf"), "_rf");
  EXPECT_EQ(keys.Next("COM1"), "COM1_");
  EXPECT_EQ(keys.Next(std::string(5000, 'x')).size(), 80);
}

TEST(ClusterKeysTest, NeverCollidesWhateverTheCase) {
  ClusterKeys keys;
  std::set<std::string> seen;
  for (const char* name : {"", ".", "..", "A", "A b", "_", "a", "a b", "a/b",
                           "a_b", "a~6", "α", "β", "東京", "大阪"}) {
    const std::string key = keys.Next(name);
    EXPECT_THAT(key, testing::MatchesRegex("[A-Za-z0-9_][A-Za-z0-9_~-]*"));
    EXPECT_TRUE(seen.insert(absl::AsciiStrToLower(key)).second) << name;
  }
}

class StudyTablesTest : public testing::Test {
 protected:
  void SetUp() override {
    const StudyInfo info = SampleInfo(2);
    const auto tables = MakeTableFiles(folder.path(), info);
    StudySummary summary(info.options.methods);
    for (const auto& result : {SampleResult("=a", 4), FailedResult("b")}) {
      ASSERT_OK(tables->Add(result, {}, [](const DocumentResult& document) {
        return SampleOriginal(document);
      }));
      summary.Add(result);
    }
    ASSERT_OK(tables->Finish(summary.Summarize()));
  }

  std::vector<std::string> Rows(const char* name) const {
    return ReadTable(folder.path() / name);
  }

  TempFolder folder;
};

TEST_F(StudyTablesTest, TimelineHasEstimatesFlagsAndExtraFields) {
  EXPECT_THAT(
      Rows("timeline.tsv"),
      ElementsAre(
          "cluster|id|position|position_low|position_high|time|estimated_time|"
          "parent|parent_distance|"
          "earliest|latest|root|date_contradicted|fragment|words|perplexity|"
          "source|parent_confidence|relation|desk|field_time",
          "'=a|d0|1|||2002-04-18|2002-04-18|||||1|0|0|100||||||",
          "'=a|d1|2|||2002-04-19|2002-04-19|d0|3|||0|0|0|101|1.5|wire|||world|"
          "late",
          "'=a|d2|3||||2002-04-20T00:00:00.25Z|d1|3|2002-04-19T00:00:00Z|"
          "2002-04-21T00:00:00Z|0|0|1|102|3|||||",
          "'=a|d3|4|||2002-04-21|2002-04-21|d2|3|||0|1|0|103|4.5|||||"));
}

TEST_F(StudyTablesTest, ScoresHaveTheirFixedColumnsFirst) {
  const std::vector<std::string> rankings = Rows("rankings.tsv");
  ASSERT_EQ(rankings.size(), 13);
  EXPECT_EQ(rankings[0], "cluster|method|id|score|rank");
  EXPECT_EQ(rankings[6], "'=a|tree-summ2|d1|0.1|2");
  EXPECT_THAT(
      Rows("evaluation.tsv"),
      ElementsAre(
          StartsWith("cluster|method|n|tau|p|tau_with_root|p_with_root"),
          "'=a|tree|2|1|0.5|1|0.16666666666666666|3|1",
          StartsWith("'=a|tree-summ2|2|||1|"), StartsWith("'=a|length")));
  EXPECT_THAT(Rows("summary.tsv"),
              ElementsAre(StartsWith("method|clusters|median_tau|significant|"
                                     "median_tau_with_root|significant_with_"),
                          StartsWith("tree|1|1|0|1|0|"),
                          StartsWith("tree-summ2|0||0|1|0|"),
                          StartsWith("length|1|1|0|1|0|")));
  EXPECT_THAT(Rows("groups.tsv")[1], StartsWith("train|tree|1|1|"));
  EXPECT_THAT(Rows("comparisons.tsv")[1], StartsWith("|tree|tree-summ2|1|1|"));
}

TEST_F(StudyTablesTest, RecordsNotesFailuresSentencesAndTrees) {
  EXPECT_THAT(
      Rows("clusters.tsv"),
      ElementsAre(
          StartsWith("cluster|group|documents|dated|sources|"),
          "'=a|train|4|3|1|2002-04-18|2002-04-21|3|d0||One. | Two.||d0||",
          "b|||||||||||two roots|||"));
  EXPECT_EQ(Rows("sentences.tsv")[1], "'=a|d0|1|2|Second.");
  EXPECT_EQ(Rows("trees.tsv")[2],
            "'=a|tree-summ2|trees/_a.tree-summ2.nwk|0.5||2");
  EXPECT_THAT(Rows("trees/_a.nwk"),
              ElementsAre("(d0:0,(d1:0,(d2:0,d3:3):3):3);"));
}

}  // namespace
}  // namespace docdyn
