// Runs `docdyn report` and `docdyn export` on the results of a real run.

#include <sys/wait.h>

#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

using testing::HasSubstr;

class OutputCommandsTest : public testing::Test {
 protected:
  void SetUp() override {
    folder_.Write("in.csv",
                  "cluster,id,time,text\n"
                  "fire,a,2020,a fire broke out\n"
                  "fire,b c,2021,a large fire broke out\n"
                  "fire,d,2022,a large fire is out\n"
                  "flood,a,2020,the river rose\n");
    ASSERT_EQ(Run("run in.csv --out out"), 0) << Read("log");
  }

  // Returns the exit status.
  int Run(absl::string_view arguments) const {
    const std::string command =
        absl::StrCat("cd '", folder_.path().string(), "' && '", DOCDYN_PROGRAM,
                     "' ", arguments, " >log 2>&1");
    return WEXITSTATUS(std::system(command.c_str()));
  }

  void Write(const char* name, absl::string_view text) const {
    folder_.Write(name, text);
  }

  std::string Read(const char* name) const {
    return ReadFile(folder_.path() / name).value_or("missing");
  }

 private:
  TempFolder folder_;
};

TEST_F(OutputCommandsTest, ReportTakesOneClustersTextsFromTheInput) {
  EXPECT_EQ(Run("report out --out page.html"), 1);
  EXPECT_THAT(Read("log"), HasSubstr("name one with --cluster"));
  ASSERT_EQ(Run("report out --cluster fire --input in.csv --out page.html"), 0);
  EXPECT_NE(Read("page.html").find("a large fire is out"), std::string::npos);
  EXPECT_EQ(Read("page.html").find("the river rose"), std::string::npos);
}

TEST_F(OutputCommandsTest, ReportFindsTheTextsOfAClusterThatWasFound) {
  const std::string story =
      "the ferry to the outer islands was held in port on friday by a gale "
      "that tore the roof from the ticket office";
  Write("raw.csv",
        absl::StrCat("id,text\na,", story, "\nb,", story,
                     " and the pier\nc,prices of copper fell sharply\n"));
  ASSERT_EQ(Run("run raw.csv --find-clusters --out found"), 0) << Read("log");
  ASSERT_EQ(Run("report found --input raw.csv --out page.html"), 0)
      << Read("log");
  EXPECT_THAT(Read("page.html"), HasSubstr("office and the pier"));
}

TEST_F(OutputCommandsTest, ExportReplacesNeitherFileUnasked) {
  ASSERT_EQ(Run("export newick out --cluster fire --out t"), 0);
  EXPECT_EQ(Read("t"), Read("out/trees/fire.nwk"));
  EXPECT_EQ(Run("export svg out --cluster fire --out t"), 1);
  ASSERT_EQ(Run("export svg out --cluster fire --out m.tsv"), 0);
  EXPECT_EQ(Run("export phylip out --cluster fire --plain-labels --out m"), 1);
  EXPECT_THAT(Read("m.tsv"), HasSubstr("<svg"));
  EXPECT_EQ(Run("export phylip out --cluster fire --plain-labels --out m "
                "--overwrite"),
            0);
  EXPECT_THAT(Read("m.tsv"), HasSubstr("\tb c\t"));
}

TEST_F(OutputCommandsTest, ExportDrawsTheTreeOfTheTreeCommand) {
  ASSERT_EQ(Run("tree out --cluster fire --out fitted"), 0);
  ASSERT_EQ(Run("export svg fitted --out t.svg"), 0);
  EXPECT_THAT(Read("t.svg"), HasSubstr(">b c</text>"));
  EXPECT_EQ(Run("export phylip fitted --out m"), 1);
  EXPECT_THAT(Read("log"), HasSubstr("is a Newick tree"));
}

TEST_F(OutputCommandsTest, AMistypedFormatOrMethodIsWrongUsage) {
  EXPECT_EQ(Run("export newik out --out t"), 2);
  EXPECT_THAT(Read("log"), HasSubstr("did you mean newick?"));
  EXPECT_EQ(Run("export svg out --method oov --out t"), 2);
}

}  // namespace
}  // namespace docdyn
