#include "engine/messages.h"

#include <random>
#include <string>
#include <utility>
#include <vector>

#include "tests/support/study_support.h"

namespace docdyn {
namespace {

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
  options.support = 100;
  options.fit = {.power = 0, .seed = 0, .effort = 0};
  EXPECT_EQ(FromProto(ToProto(options)).value(), options);
  EXPECT_EQ(FromProto(v1::Options()).value(), WithMethods({}));
  v1::Options both = ToProto(options);
  both.set_distances_only(true);
  EXPECT_ERROR(FromProto(both), kInvalidArgument, "distances_only");
  options.support = 10'001;
  EXPECT_ERROR(FromProto(ToProto(options)), kInvalidArgument, "at most 10000");
  options = WithMethods({"walk"});
  options.support = 1;
  EXPECT_ERROR(FromProto(ToProto(options)), kInvalidArgument, "include tree");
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
