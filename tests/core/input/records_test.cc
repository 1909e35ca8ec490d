// What the records of every format share: columns, dates, ids and roots.

#include <set>
#include <string>

#include "absl/strings/str_cat.h"
#include "tests/core/input/reading.h"

namespace docdyn {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

TEST(ColumnsTest, FlagsNameOtherColumns) {
  InputOptions options;
  options.column(Field::kText) = "story";
  options.column(Field::kCluster) = "Storm name";
  options.column(Field::kTime) = "meta.sent";
  options.ignored_columns = {"root"};
  ASSERT_OK_AND_ASSIGN(
      const auto documents,
      ReadSaved("a.json", R"({"id": 1, "story": "a", "storm_name": "Mitch",
        "text": "b", "meta": {"sent": 1998}, "root": "tuber"})",
                options));
  EXPECT_THAT(Outline(documents), ElementsAre("Mitch|1|1998|a"));
  EXPECT_THAT(documents[0].metadata.extra, ElementsAre(Pair("text", "b")));
}

TEST(ColumnsTest, AMistypedFlagIsAnError) {
  InputOptions options;
  options.column(Field::kTime) = "snet";
  EXPECT_ERROR(ReadSaved("a.csv", "text,sent\na,1998\n", options),
               kInvalidArgument,
               R"(--time-column: no input has the column "snet")");
}

TEST(ColumnsTest, OnlyAFieldsOwnNameBreaksATie) {
  EXPECT_ERROR(ReadSaved("a.csv", "text,created,published\na,1998,1999\n"),
               kInvalidArgument,
               "could be the time; choose with --time-column");
  EXPECT_THAT(Outline(ReadSaved("a.csv", "_id,id,body,Text\n1,2,a,b\n")),
              ElementsAre("all|2||b"));
}

TEST(ColumnsTest, ClustersAreComparedComposed) {
  EXPECT_THAT(
      Outline(ReadSaved("a.csv", "cluster,id,text\ne\u0301 ,1,a\né,2,b")),
      ElementsAre("é|1||a", "é|2||b"));
}

TEST(DatesTest, JoinsDateAndTimeColumns) {
  EXPECT_THAT(Outline(ReadSaved(
                  "a.csv",
                  "id,date,time,text\n1,2002-04-18,12:22,\n2,2002-04-18,,\n"
                  "3,,12:22,\n4,2002-04-18,2002-04-18T10:00Z,\n")),
              ElementsAre("all|1|2002-04-18T12:22:00Z|", "all|2|2002-04-18|",
                          "all|3||", "all|4|2002-04-18T10:00:00Z|"));
}

TEST(DatesTest, AYearColumnIsTheLastResort) {
  EXPECT_THAT(Outline(ReadSaved("a.csv", "id,Year,text\n1,1850,")),
              ElementsAre("all|1|1850|"));
  EXPECT_THAT(Outline(ReadSaved("a.csv", "id,year,date,text\n1,1850,1850-03,")),
              ElementsAre("all|1|1850-03|"));
}

TEST(DatesTest, AFilesOtherDatesSettleTheOrder) {
  const std::string start = "id,date,text\n1,01/02/2024,\n";
  EXPECT_THAT(
      Outline(ReadSaved("a.csv", start + "2,13/02/2024,\n3,03/04/2024,")),
      ElementsAre("all|1|2024-02-01|", "all|2|2024-02-13|",
                  "all|3|2024-04-03|"));
  EXPECT_THAT(Outline(ReadSaved("a.csv", start + "2,02/13/2024,")),
              ElementsAre("all|1|2024-01-02|", "all|2|2024-02-13|"));
  EXPECT_ERROR(ReadSaved("a.csv", start + "2,13/02/2024,\n3,02/13/2024,"),
               kInvalidArgument, "opposite orders");
}

TEST(DatesTest, OtherwiseAFlagDoes) {
  const std::string table = "id,date,text\n1,01/02/2024,\n2,13 May 2024,\n";
  EXPECT_ERROR(ReadSaved("a.csv", table), kInvalidArgument,
               R"(a.csv line 2: cannot tell the day from the month in )"
               R"("01/02/2024"; say --date-order)");
  EXPECT_THAT(Outline(ReadSaved("a.csv", table,
                                {.date_order = DateOrder::kMonthFirst})),
              ElementsAre("all|1|2024-01-02|", "all|2|2024-05-13|"));
}

TEST(DatesTest, AnUnusualTimeTakesAFormat) {
  const std::string table = "id,date,text\n1,37364,\n";
  EXPECT_ERROR(ReadSaved("a.csv", table), kInvalidArgument,
               "spreadsheet's day number");
  EXPECT_THAT(Outline(ReadSaved("a.csv", table, {.time_format = "%s"})),
              ElementsAre("all|1|1970-01-01T10:22:44Z|"));
}

TEST(IdsTest, MadeIdsAreDistinctAndIgnoreInputOrder) {
  const ReadResult documents =
      ReadSaved("a.csv", "text,time\na,2001\na,2001\na,2002\nb,\n");
  ASSERT_OK(documents);
  EXPECT_EQ(
      Outline(documents),
      Outline(ReadSaved("b.csv", "text,time\nb,\na,2001\na,2002\na,2001")));
  std::set<std::string> ids;
  for (const Document& document : *documents) ids.insert(document.metadata.id);
  EXPECT_EQ(ids.size(), 4);
  EXPECT_THAT(documents->back().metadata.extra,
              ElementsAre(Pair("input_row", "4")));
}

TEST(RootsTest, ANamedRootReplacesOnlyItsOwnClustersMark) {
  const std::string table =
      "cluster,id,root,text\np,1,TRUE,\np,2,no,\nq,1,x,\nq,2,0,\nr,3,,\n";
  ASSERT_OK_AND_ASSIGN(const auto documents,
                       ReadSaved("a.csv", table, {.roots = {"p/2", "3"}}));
  std::set<std::string> roots;
  for (const Document& document : documents) {
    if (document.root) roots.insert(document.cluster + document.metadata.id);
  }
  EXPECT_EQ(documents.size(), 5);
  EXPECT_THAT(roots, ElementsAre("p2", "q1", "r3"));
  EXPECT_ERROR(ReadSaved("a.csv", table, {.roots = {"4"}}), kInvalidArgument,
               R"(no document has the id "4")");
}

TEST(LimitsTest, LargeFieldsAreRefusedUnlessIgnored) {
  const std::string table =
      absl::StrCat("text,html\na,", std::string(kMaxMetadataBytes, 'x'));
  EXPECT_ERROR(ReadSaved("a.csv", table), kResourceExhausted,
               "leave some out with --ignore-column");
  EXPECT_OK(ReadSaved("a.csv", table, {.ignored_columns = {"HTML"}}));
}

TEST(LimitsTest, ATextMayReachTheLimitButNotPassIt) {
  std::string table = "text\n" + std::string(kMaxTextBytes, 'x');
  EXPECT_OK(ReadSaved("a.csv", table));
  EXPECT_ERROR(ReadSaved("a.csv", table += 'x'), kResourceExhausted,
               "a.csv line 2: its text takes 32000001 bytes");
}

TEST(ReadDocumentsTest, StopsAtTheConsumersError) {
  const TempFolder folder;
  int calls = 0;
  EXPECT_EQ(ReadDocuments({folder.Write("a.csv", "text\na\nb\n")}, {},
                          [&](const Document&) {
                            ++calls;
                            return absl::AbortedError("enough");
                          }),
            absl::AbortedError("enough"));
  EXPECT_EQ(calls, 1);
}

}  // namespace
}  // namespace docdyn
