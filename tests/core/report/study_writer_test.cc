#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/output/table_files.h"
#include "core/report/report.h"
#include "core/report/text_pool.h"
#include "tests/core/output/sample_study.h"
#include "tests/core/report/sample_report.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::Not;

constexpr size_t kPromisedReportBytes = 20'000'000;

std::map<std::string, std::string> FilesIn(const Path& folder) {
  std::map<std::string, std::string> files;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_directory()) continue;
    files[entry.path().lexically_relative(folder)] = *ReadFile(entry.path());
  }
  return files;
}

TEST(StudyWriterTest, WritesTheSameFilesEachTimeAndOnlyInItsFolder) {
  const std::vector<ClusterResult> results = {
      SampleResult("../A", 1), SampleResult("../a", 4), FailedResult("b")};
  const TempFolder first;
  const TempFolder second;
  ASSERT_OK(WriteSampleStudy(first.path(), results));
  ASSERT_OK(WriteSampleStudy(second.path(), results));

  EXPECT_THAT(
      FilesIn(first.path()),
      ElementsAre(Key("clusters.tsv"), Key("comparisons.tsv"),
                  Key("evaluation.tsv"), Key("groups.tsv"), Key("rankings.tsv"),
                  Key("report.html"), Key("results.h5"), Key("sentences.tsv"),
                  Key("summary.tsv"), Key("timeline.tsv"), Key("trees.tsv"),
                  Key("trees/_A.nwk"), Key("trees/_A.tree-summ2.nwk"),
                  Key("trees/_a~1.nwk"), Key("trees/_a~1.tree-summ2.nwk")));
  EXPECT_TRUE(FilesIn(first.path()) == FilesIn(second.path()));
}

TEST(StudyWriterTest, DistancesAloneGiveOneFileAndLoadNoTexts) {
  const TempFolder folder;
  ASSERT_OK_AND_ASSIGN(const auto writer, MakeStudyFolder(folder.path(), {}));
  const DistanceMatrix matrix = SampleMatrix(1);
  ASSERT_OK(writer->Add({.name = "a", .key = "a", .documents = {{.id = "x"}}},
                        {{"distances", MatrixStream::Of(matrix)}}, nullptr));
  EXPECT_OK(writer->Finish({}));
  EXPECT_THAT(FilesIn(folder.path()), ElementsAre(Key("results.h5")));
}

TEST(StudyWriterTest, AFullDiskUnderAnyTableIsResourceExhausted) {
  for (const char* name : {"timeline.tsv", "summary.tsv", "trees/a.nwk"}) {
    const TempFolder folder;
    ASSERT_OK(MakeFolder(folder.path() / "trees"));
    std::filesystem::create_symlink("/dev/full", folder.path() / name);
    const auto tables = MakeTableFiles(folder.path(), SampleInfo());
    absl::Status status = tables->Add(SampleResult("a", 4), {}, SampleTexts());
    status.Update(tables->Finish({}));
    EXPECT_ERROR(status, kResourceExhausted, name);
  }
}

TEST(ReportTest, ManyClustersStaySmallAndLoadFewTexts) {
  constexpr size_t kClusters = 40'000;
  const TempFolder folder;
  const Path path = folder.path() / kReportFileName;
  ASSERT_OK_AND_ASSIGN(
      Report report,
      Report::Create(path, SampleInfo(kClusters), Report::Scope::kStudy));
  ClusterResult result = SampleResult("", 6);
  int loads = 0;
  for (size_t i = 0; i < kClusters; ++i) {
    result.name = absl::StrFormat("%0200d", i);
    if (i == 1000) {
      ASSERT_OK(report.Add(SampleResult("large", 500), {},
                           [](const DocumentResult&) { return Original(); }));
    }
    ASSERT_OK(report.Add(result, {}, [&](const DocumentResult& document) {
      ++loads;
      return SampleOriginal(document, std::string(10'000, '<'));
    }));
  }
  ASSERT_OK(report.Finish({}));
  EXPECT_LT(std::filesystem::file_size(path), kPromisedReportBytes);
  EXPECT_LT(loads, 3000);
  EXPECT_NE(ReadFile(path)->find("data-cluster-1000"), std::string::npos);
}

TEST(ReportTest, OfManyFoundClustersTheLargerHaveFigures) {
  constexpr size_t kClusters = 20'000;
  const TempFolder folder;
  const Path path = folder.path() / kReportFileName;
  StudyInfo info = SampleInfo(kClusters);
  info.options.find_clusters = true;
  ASSERT_OK_AND_ASSIGN(Report report,
                       Report::Create(path, info, Report::Scope::kStudy));
  for (int i = 0; i < 100; ++i) {
    ASSERT_OK(
        report.Add(SampleResult("a", i == 90 ? 30 : 2), {}, SampleTexts()));
  }
  ASSERT_OK_AND_ASSIGN(const std::string page, ReadFile(path));
  EXPECT_NE(page.find("data-cluster-90"), std::string::npos);
  EXPECT_EQ(page.find("data-cluster-89"), std::string::npos);
}

TEST(ReportTest, HoldsEveryVersionOfALongText) {
  const TempFolder folder;
  const Path path = folder.path() / kReportFileName;
  ASSERT_OK_AND_ASSIGN(Report report, Report::Create(path, SampleInfo(50),
                                                     Report::Scope::kStudy));
  std::string policy;
  for (int i = 0; i < 3000; ++i)
    absl::StrAppend(&policy, "Clause ", i, " binds both of the parties. ");
  ASSERT_OK(report.Add(
      SampleResult("a", 20), {}, [&](const DocumentResult& document) {
        return Original{absl::StrCat(policy, "As of ", document.id, "!")};
      }));
  ASSERT_OK_AND_ASSIGN(const std::string page, ReadFile(path));
  EXPECT_LT(page.size(), 2 * policy.size());
  EXPECT_NE(page.find("As of d19!"), std::string::npos);
}

TEST(TextPoolTest, ATextThatDoesNotFitLeavesNothingBehind) {
  const std::string first = "The first sentence is long enough. ";
  const std::string second = "And so is the second sentence. ";
  TextPool pool;
  EXPECT_EQ(pool.AddText(first, {}, 100)->text(), "[0,1]");
  EXPECT_FALSE(pool.AddText(second + std::string(100, 'x'), {}, 100));
  EXPECT_EQ(pool.AddText(first + second + first, {}, 100)->text(), "[0,2,0,1]");
  EXPECT_EQ(pool.ToJson().text(), Json::Array(first, second).text());
}

TEST(ReportTest, OneLargeClusterIsSampledFromEndToEnd) {
  const TempFolder folder;
  const Path path = folder.path() / kReportFileName;
  ASSERT_OK_AND_ASSIGN(
      Report report, Report::Create(path, SampleInfo(), Report::Scope::kStudy));
  ClusterResult result = SampleResult("a", 50'000);
  result.root = 7;
  ASSERT_OK(
      report.Add(result, {}, [](const DocumentResult&) { return Original(); }));
  ASSERT_OK_AND_ASSIGN(const std::string page, ReadFile(path));
  EXPECT_LT(page.size(), 1'000'000);
  for (const char* id : {R"("d0")", R"("d7")", R"("d49999")"}) {
    EXPECT_NE(page.find(id), std::string::npos) << id;
  }
}

TEST(ReportTest, OneClusterInFullTakesOnlyTheTextsThatWereAnalysed) {
  const TempFolder folder;
  const ClusterResult result = SampleResult("a", 500);
  ASSERT_OK(WriteSampleFile(folder.path() / kResultsFileName, {result}));
  ASSERT_OK_AND_ASSIGN(const ResultsFile file,
                       ResultsFile::Open(folder.path()));
  const Path path = folder.path() / "a.html";
  const auto texts = [&](const std::string& prefix) {
    Cluster cluster;
    for (const DocumentResult& document : result.documents) {
      cluster.documents.push_back(
          {.metadata = {document.id},
           .text = *SampleOriginal(document, prefix).text});
    }
    return cluster;
  };

  EXPECT_ERROR(WriteClusterReport(file, 0, Cluster(), path),
               kFailedPrecondition, "is missing");
  EXPECT_ERROR(WriteClusterReport(file, 0, texts("more "), path),
               kFailedPrecondition, "has changed");
  EXPECT_FALSE(std::filesystem::exists(path));

  ASSERT_OK(WriteClusterReport(file, 0, texts(""), path));
  const std::string page = *ReadFile(path);
  for (const DocumentResult& document : result.documents) {
    ASSERT_NE(page.find("\"" + document.id + "\""), std::string::npos);
  }
  ASSERT_OK(WriteClusterReport(file, 0, std::nullopt, path));
  EXPECT_THAT(*ReadFile(path), Not(HasSubstr(" w50 ")));
}

TEST(ReportTest, ARankingReflectsLengthUnlessItIsCloserToTime) {
  const ClusterResult six = SampleResult("a", 6);
  EXPECT_TRUE(ReflectsLength(six, {.length_tau = -0.85}));
  EXPECT_TRUE(ReflectsLength(six, {.tau = 0.85, .length_tau = -0.85}));
  EXPECT_FALSE(ReflectsLength(six, {.tau = 0.95, .length_tau = -0.85}));
  EXPECT_FALSE(ReflectsLength(six, {.length_tau = 0.7}));
  EXPECT_FALSE(ReflectsLength(SampleResult("a", 3), {.length_tau = 1}));
}

TEST(JsonTest, CannotEndAScriptElement) {
  EXPECT_EQ(
      Json::Object()
          .Set("a", Json::Array("</script>\"\\\n\x01", 1.0 / 3, 7))
          .Set("b", std::vector<double>{std::nan(""), HUGE_VAL})
          .text(),
      R"({"a":["\u003c/script>\"\\\n\u0001",0.333333,7],"b":[null,null]})");
}

}  // namespace
}  // namespace docdyn
