#include <random>
#include <string>

#include "rpc/input_messages.h"
#include "rpc/result_messages.h"
#include "tests/support/study_support.h"
#include "worker/task_runner.h"

namespace docdyn {
namespace {

std::string EncodedAnalysis() {
  std::vector<Document> documents = Rewrites("story", 8, 60);
  documents[3].metadata.time.reset();
  documents[4].metadata.extra = {{"desk", "east"}};
  Assignment assignment;
  wire::Task::Batch& batch = *assignment.task.mutable_batch();
  *batch.mutable_options() =
      ToProto(WithMethods({"tree", "tree-summ2", "walk"}));
  batch.add_clusters()->set_name("story");
  *batch.mutable_clusters(0)->mutable_documents() = Messages(documents);
  return TaskRunner().Run(assignment, {}).parts(0);
}

TEST(AnalysisMessageTest, DecodesToWhatWasEncoded) {
  const std::string encoded = EncodedAnalysis();
  ASSERT_OK_AND_ASSIGN(const Analysis analysis, DecodeAnalysis(encoded));
  EXPECT_EQ(analysis.result.documents.size(), 8);
  EXPECT_EQ(analysis.result.rankings.size(), 3);
  EXPECT_EQ(analysis.result.trees.size(), 2);
  EXPECT_EQ(analysis.matrices.size(), 2);
  EXPECT_EQ(EncodeAnalysis(analysis), encoded);
}

TEST(AnalysisMessageTest, DamagedBytesAreRefusedOrSafeToUse) {
  const google::protobuf::LogSilencer silence;
  const std::string encoded = EncodedAnalysis();
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string damaged = encoded;
    damaged[random() % damaged.size()] = static_cast<char>(random());
    const absl::StatusOr<Analysis> analysis = DecodeAnalysis(damaged);
    refused += !analysis.ok();
    if (analysis.ok()) {
      ASSERT_OK(DecodeAnalysis(EncodeAnalysis(*analysis)));
    }
  }
  EXPECT_GT(refused, 100);
}

TEST(NormalizeTest, FillsInDefaultsAndRewritesTheTime) {
  v1::Document document;
  document.set_time("18 April 2002");
  ASSERT_OK(Normalize(document, 4));
  EXPECT_EQ(document.id(), "5");
  EXPECT_EQ(document.cluster(), "all");
  EXPECT_EQ(document.time(), "2002-04-18");
}

TEST(NormalizeTest, NamesTheDocumentAtFault) {
  v1::Document undatable;
  undatable.set_time("soon");
  EXPECT_ERROR(Normalize(undatable, 1), kInvalidArgument, "document 2: ");
  v1::Document huge;
  huge.mutable_text()->resize(kMaxTextBytes + 1, 'a');
  EXPECT_ERROR(Normalize(huge, 0), kResourceExhausted, "limit is 32");
}

TEST(OptionsMessageTest, KeepsEveryOptionAndRefusesBadOnes) {
  AnalysisOptions options = WithMethods({"paper"});
  options.tokenizer = Tokenizer::kWhitespace;
  options.normalize = true;
  options.fit = {.power = 0, .seed = 0, .effort = 0};
  EXPECT_EQ(FromProto(ToProto(options)).value(), options);
  EXPECT_EQ(FromProto(v1::Options()).value(), WithMethods({}));
  v1::Options both = ToProto(options);
  both.set_distances_only(true);
  EXPECT_ERROR(FromProto(both), kInvalidArgument, "distances_only");
}

TEST(InputDigestTest, DependsOnContentsAlone) {
  const auto digest = [](const std::vector<Document>& documents) {
    InputDigest sum;
    for (const v1::Document& message : Messages(documents)) sum.Add(message);
    return sum.ToString();
  };
  std::vector<Document> documents = Rewrites("story", 3, 10);
  const std::string before = digest(documents);
  std::swap(documents[0], documents[2]);
  documents[1].origin = "elsewhere";
  EXPECT_EQ(digest(documents), before);
  std::swap(documents[0].text, documents[1].text);
  EXPECT_NE(digest(documents), before);
}

}  // namespace
}  // namespace docdyn
