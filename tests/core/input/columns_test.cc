// Columns that are doubtful, and what the user is told of them.

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/input/read_rows.h"
#include "tests/core/input/reading.h"

namespace docdyn {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;
using ::testing::SizeIs;

class DoubtfulColumnsTest : public testing::Test {
 protected:
  DoubtfulColumnsTest() {
    options_.note = [this](absl::string_view note) {
      notes_.emplace_back(note);
    };
  }

  ReadResult Read(absl::string_view contents) {
    notes_.clear();
    return ReadSaved(contents[0] == '{' ? "a.jsonl" : "a.csv", contents,
                     options_);
  }

  InputOptions options_;
  Lines notes_;
};

TEST_F(DoubtfulColumnsTest, OneLineSaysWhichWereTaken) {
  ASSERT_OK(Read("Body,doc_id,date,time,colour\na,1,2002-04-18,09:30,red"));
  EXPECT_THAT(
      notes_,
      ElementsAre(
          R"(took text from "Body", id from "doc_id", time from "date" and "time")"));
  ASSERT_OK(Read("text,sent\na,2002"));
  EXPECT_THAT(notes_, ElementsAre(HasSubstr("found no column of times")));
}

TEST_F(DoubtfulColumnsTest, ACutOffTextGivesWayToTheWholeOne) {
  EXPECT_THAT(Outline(Read("id,text,full_text\n1,the ferry sai…,the ferry "
                           "sails at noon\n2,no boats,\n3,,late news\n")),
              ElementsAre("all|1||the ferry sails at noon", "all|2||no boats",
                          "all|3||late news"));
  EXPECT_THAT(notes_,
              ElementsAre(HasSubstr("took"),
                          AllOf(HasSubstr("full_text"), HasSubstr("2 rows"))));
  EXPECT_THAT(Outline(Read("id,text,body\n1,the ferry sai,the ferry "
                           "sails\n2,the ferry sails,the ferry sails (AP)")),
              ElementsAre("all|1||the ferry sails", "all|2||the ferry sails"));
  const std::string summary =
      "id,text,full_text\n1,ferry,the boat sails at noon";
  EXPECT_ERROR(Read(summary), kInvalidArgument, "choose with --text-column");
  options_.column(Field::kText) = "text";
  EXPECT_THAT(Outline(Read(summary)), ElementsAre("all|1||ferry"));
}

TEST_F(DoubtfulColumnsTest, AYearThatContradictsTheTimeOfCreationIsAQuestion) {
  const std::string header = "id,year,created_at,text\n";
  EXPECT_THAT(Outline(Read(header + "1,2024,2024-03-15,a")),
              ElementsAre("all|1|2024-03-15|a"));
  const std::string table = header + "1,1850,2024-03-15,a";
  EXPECT_ERROR(Read(table), kInvalidArgument, "with --time-column");
  options_.column(Field::kTime) = "year";
  EXPECT_THAT(Outline(Read(table)), ElementsAre("all|1|1850|a"));
}

TEST_F(DoubtfulColumnsTest, AClusterColumnThatNeverRepeatsIsAQuestion) {
  EXPECT_OK(Read("story_id,text\n7,a\n8,b\n8,c"));
  const std::string table = "story_id,text\n7,a\n8,b";
  EXPECT_ERROR(Read(table), kInvalidArgument, R"(--id-column "story_id")");
  options_.column(Field::kId) = "story_id";
  EXPECT_THAT(Outline(Read(table)), ElementsAre("all|7||a", "all|8||b"));
  std::swap(options_.column(Field::kId), options_.column(Field::kCluster));
  EXPECT_OK(Read(table));
}

TEST_F(DoubtfulColumnsTest, NoiseIsNoClusterAndCaseMakesNoNewOne) {
  const std::string table =
      "cluster,id,text\npier,1,a\nPIER,2,a\npier\u00A0,3,a\n-1,4,a\n-1,5,"
      "a\nxKq,6,a\nxkQ,7,a";
  EXPECT_THAT(Outline(Read(table)),
              ElementsAre("pier|1||a", "pier|2||a", "pier|3||a", "xKq|6||a",
                          "xkQ|7||a"));
  EXPECT_THAT(notes_,
              ElementsAre(HasSubstr("took"), HasSubstr("case or spaces"),
                          AllOf(HasSubstr("-1"), HasSubstr("2 rows"))));
  EXPECT_ERROR(Read("cluster,text\n-1,a"), kInvalidArgument, "--exact-labels");
  options_.exact_labels = true;
  EXPECT_THAT(Outline(Read(table)),
              AllOf(Contains("-1|4||a"), Contains("PIER|2||a")));
}

TEST_F(DoubtfulColumnsTest, AnOddRowDoesNotStopTheRun) {
  const std::string good = R"({"id": 1, "maintext": "a", "filename": "1.json"}
    {"id": 2, "maintext": null, "filename": "2.json"} {"id": 3, "filename": "3.json"})";
  EXPECT_THAT(Outline(Read(good + R"({"limit": 5})")),
              ElementsAre("all|1||a", "all|2||", "all|3||"));
  EXPECT_THAT(notes_,
              AllOf(SizeIs(3), Contains(HasSubstr("empty document (2 rows")),
                    Contains(HasSubstr("left out"))));
  EXPECT_ERROR(Read(good + R"({"prose": "b"} {"prose": "c"})"),
               kInvalidArgument, "found no text");
}

TEST_F(DoubtfulColumnsTest, ARepeatedIdPointsToTheColumnThatDiffers) {
  const std::string table = "uid,id,text\n7,p,a\n8,p,b";
  EXPECT_ERROR(Read(table), kInvalidArgument, R"(--id-column "uid")");
  options_.column(Field::kId) = "uid";
  EXPECT_THAT(Outline(Read(table)), ElementsAre("all|7||a", "all|8||b"));
}

TEST_F(DoubtfulColumnsTest, AnIgnoredColumnMustBeThere) {
  options_.ignored_columns = {"meta"};
  EXPECT_ERROR(Read("text,metal\na,b"), kInvalidArgument,
               R"(--ignore-column: no input has the column "meta")");
  ASSERT_OK_AND_ASSIGN(const auto documents,
                       Read(R"({"id": 1, "text": "a", "meta": {"x": 1}})"));
  EXPECT_TRUE(documents[0].metadata.extra.empty());
}

TEST(ReadRowsTest, FollowsTheRulesOfFilesButOpensNothing) {
  std::vector<Document> documents;
  const auto rows = [](RecordFn add) {
    RETURN_IF_ERROR(
        add({{{"body", "a"}, {"date", "01/02/2002"}, {"path", "x"}}, "row 1"}));
    return add(
        {{{"body", ""}, {"date", "13/02/2002"}, {"path", "y"}}, "row 2"});
  };
  ASSERT_OK(ReadRows(rows, {}, [&](Document document) {
    documents.push_back(std::move(document));
    return absl::OkStatus();
  }));
  EXPECT_THAT(Outline(documents),
              ElementsAre("all|1|2002-02-01|a", "all|2|2002-02-13|"));
  EXPECT_THAT(documents[0].metadata.extra, ElementsAre(Pair("path", "y")));
}

TEST_F(DoubtfulColumnsTest, HeadlinesBesideBodiesAreAskedAbout) {
  const std::string table =
      "text,body\nPier burns,A fire that began at dusk has destroyed the old "
      "pier\n";
  EXPECT_ERROR(Read(table), kInvalidArgument, "--text-column");
  ASSERT_OK(Read(table + "one,two\nthree,four\n"));
}

TEST_F(DoubtfulColumnsTest, LabelsAreReadAsTheirProgramsMeantThem) {
  EXPECT_THAT(Outline(Read("id,cluster,text\na,1,w\nb,1.0,x\nc,NA,y\nd,nan,z")),
              ElementsAre("1|a||w", "1|b||x", "all|c||y", "all|d||z"));
  EXPECT_THAT(notes_, Contains(HasSubstr("\"NA\" is taken as empty")));
  ASSERT_OK(Read("cluster,text\n1,x\n2,y"));
  EXPECT_THAT(notes_, Contains(HasSubstr("no two rows have the same cluster")));
}

TEST_F(DoubtfulColumnsTest, AWhollyRepeatedRowIsLeftOut) {
  EXPECT_THAT(Outline(Read("id,text\na,x\nb,x\na,x\nb,y")),
              ElementsAre("all|a||x", "all|b||x", "all|b||y"));
  EXPECT_THAT(notes_, Contains(HasSubstr("repeats an earlier one")));
}

}  // namespace
}  // namespace docdyn
