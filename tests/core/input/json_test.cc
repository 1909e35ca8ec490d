#include <string>

#include "absl/strings/str_cat.h"
#include "tests/core/input/reading.h"

namespace docdyn {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::Pair;

TEST(JsonTest, EveryLayoutGivesTheSameDocuments) {
  const std::string a = R"({"id": 1, "time": "2002", "text": "a } \"b\" \\"})";
  const std::string b = R"({"text": "\u00e9", "time": null, "id": "2"})";
  for (const std::string& contents :
       {absl::StrCat(a, "\n", b, "\n"), absl::StrCat("[", a, ",", b, "]"),
        absl::StrCat("\uFEFF", a, "\r\n \r\n\uFEFF", b),
        absl::StrCat("[\n  ", a, ",\n  {\n", b.substr(1), ",\n]\n")}) {
    for (const char* name : {"a.jsonl", "A.JSON", "a"}) {
      EXPECT_THAT(Outline(ReadSaved(name, contents)),
                  ElementsAre(R"(all|1|2002|a } "b" \)", "all|2||é"));
    }
  }
}

TEST(JsonTest, CarriesOtherFields) {
  ASSERT_OK_AND_ASSIGN(
      const auto documents,
      ReadSaved("a.jsonl", R"({"id": 18446744073709551615, "text": "", "n": 1.5,
        "tags": ["x", 1], "meta": {"by": "Ann"}, "split": "train", "root": true,
        "source": "CNN", "gone": null})"));
  EXPECT_EQ(documents[0].metadata.id, "18446744073709551615");
  EXPECT_EQ(documents[0].metadata.source, "CNN");
  EXPECT_EQ(documents[0].group, "train");
  EXPECT_TRUE(documents[0].root);
  EXPECT_THAT(documents[0].metadata.extra,
              ElementsAre(Pair("meta.by", "Ann"), Pair("n", "1.5"),
                          Pair("tags", R"(["x",1])")));
}

TEST(JsonTest, ReadsPythonsNanAsNull) {
  EXPECT_THAT(
      Outline(ReadSaved("a.jsonl", R"({"id": 1, "time": NaN, "text": "NaN"})")),
      ElementsAre("all|1||NaN"));
}

TEST(JsonTest, ReadsWhatElsePythonWrites) {
  EXPECT_THAT(
      Outline(ReadSaved("a.jsonl", R"({"id": 1, "text": null, "n": -Infinity}
        {"id": 123456789012345678901, "text": "\ud83d\ude00 \\ud83d \ud83d"})")),
      ElementsAre("all|123456789012345678901||😀 \\ud83d \uFFFD", "all|1||"));
}

TEST(JsonTest, PointsToAListThatMayHoldTheDocuments) {
  EXPECT_ERROR(
      ReadSaved("a.json",
                R"({"items": [{"text": ""}], "more": [{"text": ""}]})"),
      kInvalidArgument, R"(if the documents are in "items")");
}

TEST(JsonTest, OriginsTellItemsOnOneLineApart) {
  ASSERT_OK_AND_ASSIGN(const auto documents,
                       ReadSaved("a.json",
                                 "\n"
                                 R"([{"text": ""}, {"text": ""}])"));
  EXPECT_THAT(documents[1].origin, EndsWith("a.json line 2 (item 2)"));
}

TEST(JsonTest, ErrorsNameTheFileLineAndCause) {
  const std::pair<std::string, std::string> cases[] = {
      {R"({"text": "cut)", "the JSON is not valid"},
      {R"({"text" "a"})", "the JSON is not valid"},
      {"plain words", "expected a JSON object"},
      {R"([{"text": "a"})", "the file ends before its JSON array"},
      {R"({"text": ["a"]})", R"("text" is a list)"},
      {R"({"words": "a"})", R"(found no text among the columns ("words"))"},
      {R"({"text": "a", "text": "b"})", R"(both "text" and "text")"},
      {R"({"text": "", "root": 7})", "root must be true or false"},
      {R"({"text": "", "id": "a\u0000b"})", R"("a\000b" holds the character)"},
      {R"({"a": )" + std::string(100, '['), "the JSON is nested over 64 deep"}};
  for (const auto& [line, cause] : cases) {
    EXPECT_ERROR(ReadSaved("a.jsonl", "{\"text\": \"\"}\n\n" + line),
                 kInvalidArgument, "a.jsonl line 3: " + cause);
  }
}

TEST(JsonTest, RefusesObjectsThatWouldSwellInMemory) {
  std::string members;
  for (int i = 0; i < 1000; ++i) absl::StrAppend(&members, "\"", i, "\": 0,");
  EXPECT_ERROR(ReadSaved("a.json", absl::StrCat("{\"", std::string(9000, 'k'),
                                                "\": {", members, "\"\": 0}}")),
               kInvalidArgument, "of names");
  EXPECT_ERROR(ReadSaved("a.json", "{\"a\": [" + std::string(5'000'000, '0')),
               kInvalidArgument, "outside its strings");
}

}  // namespace
}  // namespace docdyn
