#include "core/analysis/analyze.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/types/span.h"
#include "core/analysis/cluster_result.h"
#include "core/analysis/method.h"
#include "core/analysis/options.h"
#include "core/analysis/summarize.h"
#include "core/base/parallel.h"
#include "core/base/progress.h"
#include "core/base/status_macros.h"
#include "core/distance/all_pairs.h"
#include "core/document/document.h"
#include "core/document/timestamp.h"
#include "core/tree/newick.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Docs = std::vector<Document>;

Document Doc(const std::string& id, const std::string& text,
             const std::string& time = "", bool root = false) {
  Document document = {.metadata = {.id = id}, .root = root, .text = text};
  if (!time.empty()) document.metadata.time = ParseTimestamp(time).value();
  return document;
}

AnalysisOptions Using(const std::vector<std::string>& methods) {
  return {.methods = ParseMethods(methods).value()};
}

absl::StatusOr<ClusterResult> Study(
    const Docs& documents, const AnalysisOptions& options,
    const ProgressFn& progress = IgnoreProgress) {
  ASSIGN_OR_RETURN(const PreparedCluster prepared,
                   PreparedCluster::Create({"story", documents}, options));
  return prepared.Analyze(
      [&](size_t i) {
        return std::make_shared<const DistanceMatrix>(
            AllPairsDistances(prepared.text_sets().at(i).texts));
      },
      progress);
}

// `values`, one for each document, in the order of the documents' ids.
template <typename T>
std::vector<T> ById(const ClusterResult& result, const std::vector<T>& values) {
  std::map<std::string, T> sorted;
  for (size_t i = 0; i < values.size(); ++i) {
    sorted[result.documents[i].id] = values[i];
  }
  std::vector<T> ordered;
  ordered.reserve(sorted.size());
  for (const auto& [id, value] : sorted) ordered.push_back(value);
  return ordered;
}

// One column of a method's ranking, likewise.
template <typename T>
std::vector<T> ById(const ClusterResult& result, uint32_t method,
                    T Rank::* column) {
  std::vector<T> values;
  for (const Rank& row : result.RanksOf(method)) values.push_back(row.*column);
  return ById(result, values);
}

std::string RootId(const ClusterResult& result) {
  return result.root ? result.documents[*result.root].id : "";
}

// Each version replaces two more of the first one's words.
Docs Versions(int count) {
  std::vector<std::string> words(60);
  for (size_t i = 0; i < words.size(); ++i) {
    words[i] = absl::StrFormat("W%d%s", i, i % 10 == 9 ? "." : "");
  }
  Docs documents;
  for (int i = 0; i < count; ++i) {
    documents.push_back(Doc(absl::StrFormat("v%02d", i),
                            absl::StrJoin(words, " "),
                            std::to_string(2000 + i)));
    for (const int place : {2 * i, 2 * i + 1}) words[place * 7 % 60][0] = 'X';
  }
  return documents;
}

TEST(Analyze, PlacesAVagueDateByItsTextWithinItsPeriod) {
  Docs documents = Versions(12);
  for (int month = 1; month <= 12; ++month) {
    documents[month - 1].metadata.time =
        ParseTimestamp(absl::StrFormat("2002-%02d-15", month)).value();
  }
  const auto positions = [&](const std::string& ninth) {
    documents[8].metadata.time = ParseTimestamp(ninth).value();
    const ClusterResult result = Study(documents, Using({"oov"})).value();
    std::vector<uint32_t> found;
    for (const DocumentResult& document : result.documents) {
      EXPECT_EQ(document.date_contradicted,
                document.id == "v08" && ninth != "2002");
      found.push_back(document.position);
    }
    return ById(result, found);
  };
  EXPECT_NEAR(positions("2002")[8], 9, 1);
  EXPECT_EQ(positions("2002-03")[8], 4);
}

TEST(Analyze, AWrongEarlyDateNeitherLeadsNorParentsTheRoot) {
  for (const std::string wrong : {"1970-01-01T00:00:00Z", "1991-03-22"}) {
    Docs documents = Versions(12);
    for (int month = 1; month <= 12; ++month) {
      documents[month - 1].metadata.time =
          ParseTimestamp(absl::StrFormat("2024-%02d-15", month)).value();
    }
    documents[9].metadata.time = ParseTimestamp(wrong).value();
    const ClusterResult result = Study(documents, Using({"oov"})).value();
    EXPECT_EQ(RootId(result), "v00");
    EXPECT_THAT(result.JoinNotes(), HasSubstr("\"v09\""));
    for (const DocumentResult& document : result.documents) {
      EXPECT_EQ(absl::StrFormat("v%02d", document.position - 1), document.id)
          << wrong;
      EXPECT_EQ(document.parent_distance, document.id == "v00" ? 0 : 2)
          << wrong;
    }
  }
}

TEST(Analyze, NotesARootThatIsDatedLongBeforeAllTheOthers) {
  Docs documents = Versions(8);
  documents[0].metadata.time = ParseTimestamp("1802").value();
  EXPECT_THAT(Study(documents, Using({"oov"})).value().JoinNotes(),
              HasSubstr("long before"));
}

TEST(Analyze, EstimatesNothingBeforeTheVagueDateOfANamedRoot) {
  Docs documents = Versions(7);
  for (Document& document : documents) document.metadata.time.reset();
  const Timestamp march = ParseTimestamp("2024-03").value();
  documents[0].root = true;
  documents[0].metadata.time = march;
  documents[4].metadata.time = ParseTimestamp("2024-03-05").value();
  documents[6].metadata.time = ParseTimestamp("2024-12-01").value();
  ASSERT_OK_AND_ASSIGN(const ClusterResult result,
                       Study(documents, Using({"oov"})));
  for (const DocumentResult& document : result.documents) {
    if (document.time) continue;
    EXPECT_GE(result.EstimateOf(document).earliest.value().start, march.start);
  }
}

TEST(Analyze, EstimatesNothingBeforeASureParent) {
  Docs documents = Versions(20);
  for (size_t i = 0; i < documents.size(); ++i) {
    if (i % 4 != 0) documents[i].metadata.time.reset();
  }
  documents[0].root = true;
  ASSERT_OK_AND_ASSIGN(const ClusterResult result,
                       Study(documents, Using({"oov"})));
  int bounded = 0;
  for (const DocumentResult& document : result.documents) {
    if (document.time || document.parent_confidence < 0.9) continue;
    const auto& bound = result.documents[document.parent.value()].time;
    if (!bound) continue;
    ++bounded;
    EXPECT_GE(result.EstimateOf(document).earliest.value().start, bound->start);
  }
  EXPECT_GT(bounded, 0);
}

TEST(Analyze, RecoversAChainOfEdits) {
  ASSERT_OK_AND_ASSIGN(const ClusterResult result,
                       Study(Versions(5), Using({"tree", "oov", "distance"})));
  EXPECT_EQ(RootId(result), "v00");
  EXPECT_THAT(result.notes, IsEmpty());
  ASSERT_EQ(result.evaluations.size(), 3);
  for (const Evaluation& ranking : result.evaluations) {
    EXPECT_THAT(ById(result, ranking.method, &Rank::rank),
                ElementsAre(1, 2, 3, 4, 5));
    EXPECT_EQ(ranking.tau, 1);
    EXPECT_DOUBLE_EQ(ranking.p, 1.0 / 24);
    EXPECT_DOUBLE_EQ(ranking.p_with_root, 1.0 / 120);
  }
  EXPECT_THAT(ById(result, 0, &Rank::score),
              testing::Pointwise(testing::DoubleNear(1e-3), {0, 2, 4, 6, 8}));
}

TEST(Analyze, FindsTheSameParentsWhicheverMethodsAreChosen) {
  for (const char* method : {"walk", "tree"}) {
    ASSERT_OK_AND_ASSIGN(const ClusterResult result,
                         Study(Versions(4), Using({method})));
    std::vector<std::string> links;
    for (const DocumentResult& row : result.documents) {
      links.push_back(row.parent
                          ? absl::StrFormat("%s of %s by %d", row.relation,
                                            result.documents[*row.parent].id,
                                            row.parent_distance)
                          : "");
      EXPECT_EQ(row.parent_confidence > 0.5, row.parent.has_value());
    }
    EXPECT_THAT(ById(result, links),
                ElementsAre("", "revision of v00 by 2", "revision of v01 by 2",
                            "revision of v02 by 2"));
  }
}

TEST(Analyze, LabelsInnerBranchesWithTheirSupport) {
  AnalysisOptions options = Using({"tree"});
  options.support = 20;
  ASSERT_OK_AND_ASSIGN(const ClusterResult result, Study(Versions(4), options));
  EXPECT_THAT(
      FormatNewick(result.TreeOf(0), result.Ids()),
      testing::MatchesRegex(
          R"([^)]*v0[23]:[^)]*v0[23]:[^)]*\)(1|0\.[5-9]5?):[^)]*\):[^)]*\);.)"));
}

TEST(Analyze, NormalizesByTheLongerText) {
  AnalysisOptions options = Using({"tree", "distance"});
  options.normalize = true;
  ASSERT_OK_AND_ASSIGN(
      const ClusterResult result,
      Study({Doc("a", "p q r", "2001"), Doc("b", "p q r s")}, options));
  for (const Evaluation& ranking : result.evaluations) {
    EXPECT_THAT(ById(result, ranking.method, &Rank::score),
                ElementsAre(0, 0.25));
  }
}

TEST(Analyze, SharesRanksAndPutsUndefinedScoresLast) {
  ASSERT_OK_AND_ASSIGN(
      const ClusterResult result,
      Study({Doc("a", "p q r s", "", true), Doc("b", "P q r s!"),
             Doc("c", "p q r s"), Doc("d", "s r q p"), Doc("e", "x y"),
             Doc("f", " ... ")},
            Using({"tree", "oov", "3gram"})));
  EXPECT_THAT(
      ById(result, 0, &Rank::rank),
      ElementsAre(1, 2, 2, testing::Gt(3), testing::Gt(3), testing::Gt(3)));
  EXPECT_THAT(ById(result, 1, &Rank::rank), ElementsAre(1, 2, 2, 2, 5, 6));
  EXPECT_THAT(ById(result, 2, &Rank::rank), ElementsAre(1, 2, 2, 4, 5, 5));
  EXPECT_EQ(result.evaluations[0].n_with_root, 0);
  EXPECT_THAT(result.JoinNotes(), testing::AllOf("\"f\" has no words"));
}

TEST(Analyze, GivesEveryMethodsResultForTinyAndEmptyClusters) {
  for (const std::string text : {"", "Two words", "One two three four."}) {
    Docs documents;
    for (const std::string id : {"2001", "2002", "2003"}) {
      documents.push_back(Doc(id, text, id));
      ASSERT_OK_AND_ASSIGN(const ClusterResult result,
                           Study(documents, Using({"all"})));
      EXPECT_EQ(result.trees.size(), 8);
      ASSERT_EQ(result.evaluations.size(), 14);
      for (const Evaluation& ranking : result.evaluations) {
        std::vector<uint32_t> wanted(documents.size(), 2);
        wanted[0] = 1;
        EXPECT_EQ(ById(result, ranking.method, &Rank::rank), wanted)
            << ranking.method;
        EXPECT_TRUE(std::isnan(ranking.tau));
      }
    }
  }
}

TEST(Analyze, ChoosesAndReportsTheRoot) {
  const auto expect = [](const Docs& documents, const std::string& root,
                         const std::string& note) {
    ASSERT_OK_AND_ASSIGN(const ClusterResult result,
                         Study(documents, Using({"length"})));
    EXPECT_EQ(RootId(result), root);
    EXPECT_THAT(result.JoinNotes(), testing::AllOf(HasSubstr(note)));
  };
  // Among ties the texts decide, whatever the ids.
  Docs tied = Versions(8);
  tied[1].metadata.time = tied[0].metadata.time;
  expect(tied, "v00", "2 documents tie");
  std::swap(tied[0].metadata.id, tied[1].metadata.id);
  expect(tied, "v01", "2 documents tie");
  Docs misdated = Versions(12);
  misdated[9].metadata.time = ParseTimestamp("1990").value();
  expect(misdated, "v00", "contradict the early date of \"v09\"");
  misdated[9].metadata.time = ParseTimestamp("0001-01-01").value();
  expect(misdated, "v00", "is a placeholder");
  expect({Doc("a", "x"), Doc("b", "y", "2001")}, "b", "1 is undated");
  expect({Doc("a", "x", "2001"), Doc("b", "y", "2002", true)}, "b",
         "\"a\" is dated before");
  Docs growing;
  std::string text = "a start of some length";
  for (int i = 0; i < 12; ++i) {
    absl::StrAppendFormat(&text, " and word%d", i);
    growing.push_back(Doc(std::to_string(i),
                          text + absl::StrFormat(" cases %d", 40 + i), "",
                          i == 11));
  }
  expect(growing, "11", "seem to run the other way");
}

TEST(Analyze, KeepsOnlyTheDayOfAContradictedMidnight) {
  Docs documents = Versions(9);
  for (int i = 0; i < 9; ++i) {
    documents[i].metadata.time =
        ParseTimestamp(
            absl::StrFormat("2002-04-18T%02d:00+02:00", i == 6 ? 0 : 8 + i))
            .value();
  }
  ASSERT_OK_AND_ASSIGN(const ClusterResult result,
                       Study(documents, Using({"distance"})));
  const DocumentResult& seventh = result.documents[result.TimelineOrder()[6]];
  EXPECT_EQ(seventh.id, "v06");
  EXPECT_EQ(FormatTimestamp(seventh.time.value()).substr(0, 11), "2002-04-18+");
  EXPECT_THAT(result.JoinNotes(), HasSubstr("\"v06\" is dated at midnight"));
  EXPECT_GT(result.evaluations.front().tau, 0.85);
}

TEST(Analyze, GivesATimelineAndCandidatesWithoutARoot) {
  Docs documents = Versions(9);
  for (Document& document : documents) document.metadata.time.reset();
  ASSERT_OK_AND_ASSIGN(const ClusterResult result,
                       Study(documents, Using({"walk"})));
  EXPECT_EQ(result.documents[result.TimelineOrder()[4]].id, "v04");
  EXPECT_GE(result.direction_confidence, 0.5);
  ASSERT_EQ(result.candidates.size(), 5);
  EXPECT_EQ(result.candidates[0].document, result.TimelineOrder()[0]);
  EXPECT_GE(result.candidates[0].probability, result.candidates[1].probability);
}

TEST(Analyze, FitsAnUnrootedTreeWithoutARoot) {
  ASSERT_OK_AND_ASSIGN(
      const ClusterResult result,
      Study({Doc("a", "x"), Doc("b", "x y"), Doc("c", "z")}, Using({})));
  EXPECT_FALSE(result.root);
  EXPECT_THAT(result.ranks, IsEmpty());
  EXPECT_EQ(result.trees.size(), 1);
  EXPECT_THAT(result.JoinNotes(),
              testing::AllOf(HasSubstr("`root: true` or pass `--root ID`")));
}

TEST(Analyze, RefusesTwoRootsOrOneIdTwice) {
  EXPECT_ERROR(
      Study({Doc("a", "x", "", true), Doc("b", "x y", "", true)}, Using({})),
      kInvalidArgument, "both \"a\" and \"b\"");
  EXPECT_ERROR(Study({Doc("a", "x"), Doc("a", "y")}, {}), kInvalidArgument,
               "same id");
}

// Tau with the root for texts that grow in the order of `times`.
double TauOfTimes(const std::vector<std::string>& times) {
  Docs documents;
  std::string text;
  for (const std::string& time : times) {
    text += "x ";
    documents.push_back(Doc(text, text, time, documents.empty()));
  }
  return Study(documents, Using({"length"}))
      .value()
      .evaluations[0]
      .tau_with_root;
}

TEST(Analyze, TiesOnlyThePairsWhosePeriodsOverlap) {
  // Two of the six pairs tie, and the others are in order.
  const double two_tied = 4 / std::sqrt(6 * 4);
  EXPECT_EQ(TauOfTimes({"2001-05-01T08:00", "2001-05-01", "2001-05-01T15:00",
                        "2001-05-02T01:00"}),
            two_tied);
  EXPECT_EQ(
      TauOfTimes({"2001-05-02T08:00", "2001-05", "2001-05-09", "2001-06"}),
      two_tied);
  EXPECT_EQ(TauOfTimes({"1510", "1500/1530", "1520", "1540/.."}), two_tied);
  // One year among exact days leaves their order to be scored.
  EXPECT_EQ(TauOfTimes({"2001-12", "2001", "2001-01-01", "2002-01-01"}),
            2 / std::sqrt(6 * 4));
  // Other days keep their instants, and a day is the writer's own.
  EXPECT_EQ(
      TauOfTimes({"2001-04-30T23:00-05:00", "2001-05-01",
                  "2001-05-02T01:00-05:00", "2001-05-02T02:00-05:00", ""}),
      1);
}

TEST(PreparedCluster, HasOnlyTheTextSetsThatTheMethodsNeed) {
  const auto names = [](const AnalysisOptions& options) {
    const auto prepared = PreparedCluster::Create({"x", Versions(3)}, options);
    std::vector<std::string> found;
    for (const TextSet& set : prepared.value().text_sets()) {
      found.push_back(MatrixName(set.sentences));
    }
    EXPECT_EQ(found, MatrixNames(options));
    return found;
  };
  EXPECT_THAT(names(Using({"oov", "walk", "length"})), IsEmpty());
  EXPECT_THAT(names({}), ElementsAre("distances"));
  EXPECT_THAT(names(Using({"tree-summ2"})),
              ElementsAre("distances", "distances-summ2"));
}

TEST(PreparedCluster, KeepsSummariesBestFirstAndTheirWordsInOrder) {
  const std::string best = "Mr. Li saw the river rise over its banks at dawn.";
  ASSERT_OK_AND_ASSIGN(
      const PreparedCluster prepared,
      PreparedCluster::Create(
          {"x",
           {Doc("a", "Flood! (...) ?\n\n" + best + " More soon."),
            Doc("b", "Flood " + best)}},
          Using({"tree-summ2"})));
  const auto no_distances = [](size_t) {
    return std::make_shared<const DistanceMatrix>(
        AllPairsDistances(TokenCorpus({}, {0, 0, 0}, 0)));
  };
  const ClusterResult result =
      prepared.Analyze(no_distances, IgnoreProgress).value();
  const absl::Span<const SummarySentence> summary = result.SummaryOf(1);
  ASSERT_EQ(summary.size(), 2);
  EXPECT_EQ(summary[0].number, 2);
  EXPECT_EQ(summary[0].text, best);
  EXPECT_EQ(summary[1].text, "Flood!");
  EXPECT_EQ(AllPairsDistances(prepared.text_sets()[1].texts).At(0, 1), 0);
}

TEST(PreparedCluster, ExportsADocumentsModel) {
  const auto prepared = PreparedCluster::Create(
      {"x", {Doc("a", "x"), Doc("b", "Rain fell, hard.")}}, Using({"oov"}));
  EXPECT_THAT(prepared->ModelArpa(1).value(), HasSubstr("\train fell hard\n"));
}

TEST(Analyze, DoesNotDependOnInputOrderOrThreads) {
  Docs documents = Versions(12);
  documents.push_back(Doc("copy", documents[4].text));
  const auto outcome = [&] {
    const ClusterResult result = Study(documents, Using({"all"})).value();
    std::string text;
    for (const DocumentResult& document : result.documents) {
      absl::StrAppendFormat(&text, "%s %d %a\n", document.id, document.position,
                            document.perplexity);
    }
    for (const Rank& row : result.ranks) {
      absl::StrAppendFormat(&text, "%a ", row.score);
    }
    return text;
  };
  const std::string first = outcome();
  std::ranges::shuffle(documents, std::mt19937(1));
  WithThreads(3, [&] { EXPECT_EQ(outcome(), first); });
}

TEST(Analyze, ScoresIgnoreIdsAndDates) {
  Docs documents = Versions(9);
  ASSERT_OK_AND_ASSIGN(const ClusterResult dated,
                       Study(documents, Using({"all"})));
  int number = 99;
  for (Document& document : documents) {
    document.metadata = {.id = std::to_string(number--)};
  }
  documents[0].root = true;
  ASSERT_OK_AND_ASSIGN(const ClusterResult blind,
                       Study(documents, Using({"all"})));
  for (size_t i = 0; i < dated.ranks.size(); ++i) {
    EXPECT_EQ(blind.ranks[i].score, dated.ranks[i].score);
  }
}

TEST(Analyze, ReportsProgressAndStopsWhenTold) {
  std::vector<double> fractions;
  ASSERT_OK(Study(Versions(6), Using({"all"}), [&](double fraction) {
    fractions.push_back(std::round(fraction * 1e9));
    return absl::OkStatus();
  }));
  EXPECT_TRUE(std::ranges::is_sorted(fractions));
  EXPECT_EQ(fractions.back(), 1e9);
  for (size_t allowed = 0; allowed < fractions.size(); allowed += 7) {
    size_t calls = 0;
    EXPECT_ERROR(Study(Versions(6), Using({"all"}),
                       [&](double) {
                         return calls++ < allowed
                                    ? absl::OkStatus()
                                    : absl::CancelledError("stop");
                       }),
                 kCancelled, "stop");
  }
}

TEST(ClusterSummaries, OneLongSummaryCanBeStopped) {
  std::string text;
  for (int i = 0; i < 3000; ++i) text += "Word" + std::to_string(i) + "! ";
  // The choice of sentences starts at three quarters.
  const ProgressFn stop_choosing = [](double fraction) {
    return fraction == 0.75 ? absl::CancelledError("stop") : absl::OkStatus();
  };
  EXPECT_ERROR(
      ClusterSummaries::Create({text}, Tokenizer::kWords, 3000, stop_choosing),
      kCancelled, "stop");
}

}  // namespace
}  // namespace docdyn
