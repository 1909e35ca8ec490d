#include "core/output/export.h"

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "core/base/status_macros.h"
#include "core/output/display.h"
#include "core/output/tree_svg.h"
#include "tests/core/output/sample_study.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class ExportTest : public testing::Test {
 protected:
  // Exports a cluster of three, whose second document has `id`.
  absl::Status Export(const std::string& id, const ExportOptions& options,
                      size_t cluster = 0) const {
    ClusterResult result = SampleResult("a", 3);
    result.documents[1].id = id;
    const Path results = folder.path() / kResultsFileName;
    RETURN_IF_ERROR(WriteSampleFile(results, {result, FailedResult("b")}));
    ASSIGN_OR_RETURN(const ResultsFile file, ResultsFile::Open(results));
    return ExportCluster(file, cluster, options, path);
  }

  TempFolder folder;
  Path path = folder.path() / "out";
  Path table = folder.path() / "out.tsv";
};

TEST_F(ExportTest, AClusterMayBeNamedDecomposed) {
  ASSERT_OK(WriteSampleFile(path, {SampleResult("caf\u00e9", 3)}));
  EXPECT_OK(ResultsFile::Open(path)->ChooseCluster("cafe\u0301"));
}

TEST_F(ExportTest, NewickComesWithATableOfItsLabels) {
  ASSERT_OK(Export("it's (λ)", {}));
  EXPECT_THAT(ReadTable(path), ElementsAre("(d0:0,('it''s (λ)':0,d2:3):3);"));
  EXPECT_THAT(ReadTable(table),
              ElementsAre(StartsWith("label|color|id|position|position_low|"),
                          StartsWith("d0|#440154|d0|1|||2002-04-18|"),
                          StartsWith("it's (λ)|#c2df23|it's (λ)|2|"),
                          StartsWith("d2||d2|3||")));
}

TEST_F(ExportTest, PlainLabelsFitPhylipAndMapBackToIds) {
  EXPECT_ERROR(Export("a b", {.format = ExportFormat::kPhylip}),
               kInvalidArgument, "--plain-labels");
  EXPECT_FALSE(std::filesystem::exists(path));
  ASSERT_OK(
      Export("a b", {.format = ExportFormat::kPhylip, .plain_labels = true}));
  const std::vector<std::string> words = absl::StrSplit(
      *ReadFile(path), absl::ByAnyChar(" \n"), absl::SkipEmpty());
  EXPECT_THAT(words, ElementsAre("3", "D1", "0", "3", "6", "D2", "3", "0", "3",
                                 "D3", "6", "3", "0"));
  EXPECT_THAT(ReadTable(table)[2], StartsWith("D2|#c2df23|a b|"));
}

TEST_F(ExportTest, SvgKeepsLabelsAsText) {
  ASSERT_OK(Export("<b>&\x01", {.format = ExportFormat::kSvg}));
  EXPECT_THAT(*ReadFile(path), HasSubstr(">&lt;b&gt;&amp; </text>"));
  EXPECT_FALSE(std::filesystem::exists(table));
}

TEST_F(ExportTest, NamesWhatIsMissing) {
  const Method summaries = *ParseMethod("tree-summ5");
  EXPECT_ERROR(Export("x", {.method = summaries}), kNotFound, "tree-summ5");
  EXPECT_ERROR(Export("x", {ExportFormat::kPhylip, summaries}), kNotFound,
               "distances-summ5");
  EXPECT_ERROR(Export("x", {}, 1), kInvalidArgument, "failed: two roots");
  EXPECT_ERROR(ResultsFile::Open(folder.path())->ChooseCluster({}),
               kInvalidArgument, "--cluster");
}

TEST_F(ExportTest, DrawsANewickFileWithItsSupport) {
  const Path source = folder.Write("in", "((a:2,'b c':1)0.97:3,d:2,e:3);\n");
  ASSERT_OK(DrawNewickFile(source, path));
  EXPECT_THAT(*ReadFile(path),
              AllOf(HasSubstr(">b c</text>"), HasSubstr(">97</text>")));
  EXPECT_ERROR(DrawNewickFile(folder.Write("bad", "(a,b"), path),
               kInvalidArgument, "line 1, column 5");
}

std::string Draw(const ClusterResult& result,
                 std::vector<uint32_t> documents = {}) {
  if (documents.empty()) documents = result.TimelineOrder();
  return DrawTree(result.TreeOf(0), documents, result.Ids(), TimeColors(result),
                  "Edits");
}

TEST(TreeSvgTest, PlacesASampleAtItsDepthsInTheOrderGiven) {
  const std::string svg = Draw(SampleResult("a", 9), {0, 8, 4});
  EXPECT_THAT(svg, HasSubstr("data-document='0'><circle cx='12' cy='96'"));
  EXPECT_THAT(svg, HasSubstr("data-document='8'><circle cx='523' cy='128'"));
  EXPECT_THAT(svg, HasSubstr("data-document='4'><circle cx='268' cy='160'"));
  EXPECT_THAT(svg, Not(HasSubstr("data-document='1'")));
}

TEST(TreeSvgTest, ShortensOnlyABranchThatWouldCrushTheRest) {
  ClusterResult result = SampleResult("a", 21);
  EXPECT_THAT(Draw(result), Not(HasSubstr("shortened")));
  result.nodes[3].length = 5000;
  const std::string svg = Draw(result);
  EXPECT_THAT(svg, HasSubstr(">// 5000</text>"));
  EXPECT_THAT(svg, HasSubstr("data-document='20'><circle cx='517'"));
}

TEST(TreeSvgTest, DrawsOneLeafAndAChainOfFiftyThousand) {
  for (const size_t size : {1, 50'000}) {
    const std::string svg = Draw(SampleResult("a", size));
    const std::vector<absl::string_view> pieces =
        absl::StrSplit(svg, "<g data-document");
    EXPECT_EQ(pieces.size(), size + 1);
    EXPECT_EQ(svg.find("nan"), std::string::npos);
  }
}

TEST(DisplayTest, ShortensBetweenCharactersAndKeepsTheEnd) {
  EXPECT_EQ(Shortened("short", 5), "short");
  EXPECT_EQ(Shortened("https://example.org/story/12", 12), "http…story/12");
  EXPECT_EQ(Shortened("東京東京東京東京", 12), "東…京東京");
}

}  // namespace
}  // namespace docdyn
