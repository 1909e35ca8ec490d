#include <string>

#include "tests/core/input/reading.h"

namespace docdyn {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::Pair;

TEST(TableTest, FilesAsPeopleSaveThemGiveTheCleanResult) {
  for (const char* contents : {
           "id,time,text\n1,2002,\"a, \"\"b\"\"\nc\"\n2,,d\n",
           "id,time,text\r1,2002,\"a, \"\"b\"\"\nc\"\r2,NA,d",
           "\uFEFFID;Date;Body\r\n1;2002;\"a, "
           "\"\"b\"\"\r\nc\"\r\n;;\r\n2;;d\r\n",
           "sep=|\nid|time|text|\n1|2002|\"a, \"\"b\"\"\nc\"|\n2||d\n",
           "Text\nFile,a.csv\n\nid,time,text\n1,2002,\"a, \"\"b\"\"\nc\"\n2,,d",
           "\tFull Text \tPublished_At\tDoc ID\n\t\"a, "
           "\"\"b\"\"\nc\"\t2002\t1\n"
           " \n\td\tnull\t2\n",
           "\"id\", \"time\", \"text\"\n1, 2002, \"a, \"\"b\"\"\nc\" \n2, ,d\n",
       }) {
    EXPECT_THAT(Outline(ReadSaved("a.csv", contents)),
                ElementsAre("all|1|2002|a, \"b\"\nc", "all|2||d"))
        << contents;
  }
}

TEST(TableTest, TsvNeedNotQuote) {
  EXPECT_THAT(
      Outline(ReadSaved("a.tsv", "id\ttext\n1\t\"So,\" he said\n2\t\"Open\n")),
      ElementsAre("all|1||\"So,\" he said", "all|2||\"Open"));
}

TEST(TableTest, QuotesNeverSwallowRowsOfTsvUnasked) {
  const char* table = "id\ttext\n1\t\"We go\n2\ton\n3\tand on.\"\n";
  EXPECT_ERROR(ReadSaved("a.tsv", table), kInvalidArgument,
               "line 2: a quote opens here");
  EXPECT_THAT(Outline(ReadSaved("a.tsv", table, {.quoting = Quoting::kNone})),
              ElementsAre("all|1||\"We go", "all|2||on", "all|3||and on.\""));
  EXPECT_THAT(Outline(ReadSaved("a.tsv", table, {.quoting = Quoting::kCsv})),
              ElementsAre("all|1||We go\n2\ton\n3\tand on."));
  EXPECT_THAT(Outline(ReadSaved("a.tsv", "id\ttext\n1\t\"a\n\tb\"\n")),
              ElementsAre("all|1||a\n\tb"));
}

TEST(TableTest, JoinedFilesRepeatTheirHeader) {
  EXPECT_THAT(Outline(ReadSaved("a.csv", "id,text\n1,a\n\uFEFFid,text\n2,b\n")),
              ElementsAre("all|1||a", "all|2||b"));
}

TEST(TableTest, LinesMayEndInReturns) {
  EXPECT_ERROR(ReadSaved("a.csv", "id,text\r1,a\r2,b,c\r"), kInvalidArgument,
               "a.csv line 3: ");
  EXPECT_THAT(Outline(ReadSaved("a.csv", "id,text\r1,\"a\rb\"\r")),
              ElementsAre("all|1||a\nb"));
}

TEST(TableTest, ADateMayBeInThreeColumns) {
  EXPECT_THAT(
      Outline(ReadSaved("a.csv",
                        "id,Day,Month,Year,Time,text\n1,8,4,2002,12:22,a\n"
                        "2,,4.0,2002.0,,b\n3,8,April,2002,,c\n4,,,2002,,d\n"
                        "5,8,4,,,e\n")),
      ElementsAre("all|1|2002-04-08T12:22:00Z|a", "all|2|2002-04|b",
                  "all|3|2002-04-08|c", "all|4|2002|d", "all|5||e"));
  EXPECT_THAT(Outline(ReadSaved("a.csv", "id,year,time,text\n1,2002,2003,a\n")),
              ElementsAre("all|1|2003|a"));
}

TEST(TableTest, OneColumnHasNoSeparator) {
  ASSERT_OK_AND_ASSIGN(const auto documents,
                       ReadSaved("a.csv", "text\na, b; c\n\"d,\ne\"\n"));
  ASSERT_EQ(documents.size(), 2);
  EXPECT_EQ(documents[0].text, "a, b; c");
  EXPECT_EQ(documents[1].text, "d,\ne");
}

TEST(TableTest, ATableSavedAsTxtIsToldFromProse) {
  EXPECT_THAT(Outline(ReadSaved("a.txt", "id\ttext\n1\ta\n")),
              ElementsAre("all|1||a"));
  const std::string prose =
      "You keep the rights to whatever you upload, content, source, and so on "
      "until you tell us otherwise.";
  EXPECT_THAT(Outline(ReadSaved("a.txt", prose)),
              ElementsAre("all|a||" + prose));
}

TEST(TableTest, KeepsUnnamedAndRepeatedColumns) {
  ASSERT_OK_AND_ASSIGN(
      const auto documents,
      ReadSaved("a.csv", "id,text,,n,n\n1,\"a\nb\",,,\n2,c,x,y,z\n"));
  EXPECT_THAT(documents[1].origin, EndsWith("a.csv line 4"));
  EXPECT_THAT(
      documents[1].metadata.extra,
      ElementsAre(Pair("column 3", "x"), Pair("n", "y"), Pair("n 5", "z")));
}

TEST(TableTest, ErrorsNameTheFileLineAndCause) {
  const std::pair<std::string, std::string> cases[] = {
      {"2,a,b", "this row has 3 cells and the header has 2"},
      {"broken line", "this row has 1 cells"},
      {"2,\"open", "the quotes of cell 2 are never closed"},
      {"2,\"a\" b", "the quotes of cell 2 close before it ends"},
      {"Total,", "this row has no text and seems to be a total"},
      {std::string(20000, ','), "a row may have at most 10000 cells"}};
  for (const auto& [row, cause] : cases) {
    EXPECT_ERROR(ReadSaved("a.csv", "id,text\n1,\"a\nb\"\n" + row),
                 kInvalidArgument, "a.csv line 4: " + cause);
  }
  EXPECT_ERROR(ReadSaved("a.csv", "key;words\n1;a, b, c\n"), kInvalidArgument,
               R"(("key", "words"); name its column with --text-column)");
  EXPECT_ERROR(ReadSaved("a.csv", "words,kind\na,text\nb,text\n"),
               kInvalidArgument, "line 1: found no text");
  EXPECT_ERROR(ReadSaved("a.csv", "id,text\n"), kInvalidArgument,
               "a.csv holds no documents");
}

}  // namespace
}  // namespace docdyn
