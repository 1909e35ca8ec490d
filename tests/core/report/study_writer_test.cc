#include "core/report/study_writer.h"

#include <cmath>
#include <map>

#include "absl/strings/str_format.h"
#include "core/report/report.h"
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
  ASSERT_OK_AND_ASSIGN(const std::string tables,
                       WriteSampleStudy(first.path(), results));
  ASSERT_OK(WriteSampleStudy(second.path(), results));
  EXPECT_THAT(tables, HasSubstr("tree-summ2"));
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
  ASSERT_OK_AND_ASSIGN(const auto writer,
                       StudyWriter::Create(folder.path(), {}));
  const DistanceMatrix matrix = SampleMatrix(1);
  ASSERT_OK(writer->Add({.name = "a", .documents = {{.metadata = {.id = "x"}}}},
                        {{"distances", MatrixStream::Of(matrix)}}, nullptr));
  EXPECT_EQ(writer->Finish().value_or("failed"), "");
  EXPECT_THAT(FilesIn(folder.path()), ElementsAre(Key("results.h5")));
}

TEST(StudyWriterTest, AFullDiskUnderAnyFileIsResourceExhausted) {
  for (const char* name : {"results.h5", "report.html", "timeline.tsv",
                           "summary.tsv", "trees/a.nwk"}) {
    const TempFolder folder;
    ASSERT_OK(MakeFolder(folder.path() / "trees"));
    std::filesystem::create_symlink("/dev/full", folder.path() / name);
    EXPECT_ERROR(WriteSampleStudy(folder.path(), {SampleResult("a", 4)}),
                 kResourceExhausted, name);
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
      ASSERT_OK(report.Add(SampleResult("large", 500), nullptr,
                           [] { return Cluster(); }));
    }
    ASSERT_OK(report.Add(result, nullptr, [&] {
      ++loads;
      return SampleTexts(result, std::string(10'000, '<'));
    }));
  }
  ASSERT_OK(report.Finish({GroupSummary{}}));
  EXPECT_LT(std::filesystem::file_size(path), kPromisedReportBytes);
  EXPECT_LT(loads, 100);
  EXPECT_NE(ReadFile(path)->find("data-cluster-1000"), std::string::npos);
}

TEST(ReportTest, OneLargeClusterIsSampledFromEndToEnd) {
  const TempFolder folder;
  const Path path = folder.path() / kReportFileName;
  ASSERT_OK_AND_ASSIGN(
      Report report, Report::Create(path, SampleInfo(), Report::Scope::kStudy));
  ClusterResult result = SampleResult("a", 50'000);
  result.root = 7;
  ASSERT_OK(report.Add(result, nullptr, [] { return Cluster(); }));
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

  EXPECT_ERROR(WriteClusterReport(file, 0, Cluster(), path),
               kFailedPrecondition, "is missing");
  EXPECT_ERROR(WriteClusterReport(file, 0, SampleTexts(result, "more "), path),
               kFailedPrecondition, "has changed");
  EXPECT_FALSE(std::filesystem::exists(path));

  ASSERT_OK(WriteClusterReport(file, 0, SampleTexts(result), path));
  const std::string page = *ReadFile(path);
  for (const DocumentResult& document : result.documents) {
    ASSERT_NE(page.find("\"" + document.metadata.id + "\""), std::string::npos);
  }
  ASSERT_OK(WriteClusterReport(file, 0, std::nullopt, path));
  EXPECT_THAT(*ReadFile(path), Not(HasSubstr(R"("text":)")));
}

TEST(ReportTest, ARankingReflectsLengthUnlessItIsCloserToTime) {
  Ranking ranking{.ranks = {1, 2, 3, 4, 5, 6}, .length_tau = -0.85};
  EXPECT_TRUE(ReflectsLength(ranking));
  ranking.without_root.tau = 0.85;
  EXPECT_TRUE(ReflectsLength(ranking));
  ranking.without_root.tau = 0.95;
  EXPECT_FALSE(ReflectsLength(ranking));
  EXPECT_FALSE(ReflectsLength({.ranks = ranking.ranks, .length_tau = 0.7}));
  EXPECT_FALSE(ReflectsLength({.ranks = {1, 2, 3}, .length_tau = 1}));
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
