#include <sys/stat.h>

#include <filesystem>
#include <map>
#include <string>

#include "core/input/dated_name.h"
#include "tests/core/input/reading.h"

namespace docdyn {
namespace {

using ::testing::ElementsAre;

TEST(FolderTest, SubfoldersAreClustersAndNamesGiveDates) {
  const TempFolder folder;
  folder.Write("in/top.txt", "a\r\nb");
  folder.Write("in/fed/minutes_2008-09-16.txt", "c");
  folder.Write("in/fed/old/20020418.txt.gz", Gzip("d"));
  folder.Write("in/wire/more.jsonl", R"({"id": 1, "text": "e"})");
  for (const char* clutter : {".DS_Store", "fed/README.md", "top.txt~",
                              "out/results.h5", "out/timeline.tsv"}) {
    folder.Write(Path("in") / clutter, "\xFF");
  }
  EXPECT_THAT(Outline(ReadAll({folder.path() / "in/"})),
              ElementsAre("fed/old|20020418|2002-04-18|d",
                          "fed|minutes_2008-09-16|2008-09-16|c", "in|top||a\nb",
                          "wire|1||e"));
}

TEST(FolderTest, AManifestDatesTheFilesThatItLists) {
  const TempFolder folder;
  for (const char* name : {"a/1.txt", "a/2.txt", "a/3.txt"})
    folder.Write(name, name);
  folder.Write("z.csv", "File,Date\na\\1.txt,2001\na/2,2002\n");
  EXPECT_THAT(
      Outline(ReadAll({folder.path()})),
      ElementsAre("a|3||a/3.txt", "a|a/1|2001|a/1.txt", "a|a/2|2002|a/2.txt"));
}

TEST(FolderTest, FilesNamedOneByOneShareACluster) {
  const TempFolder folder;
  const std::vector<std::string> inputs = {
      folder.Write("1850.txt", "a"), folder.Write("b.csv", "id,text\n1,b")};
  EXPECT_THAT(Outline(ReadAll(inputs)), ElementsAre("all|1850||a", "all|1||b"));
  EXPECT_THAT(
      Outline(ReadAll(inputs, {.time_format = "%Y", .cluster_per_file = true})),
      ElementsAre("1850|1850|1850|a", "b|1||b"));
  ASSERT_OK_AND_ASSIGN(const auto namesakes,
                       ReadAll({inputs[0], folder.Write("c/1850.txt", "")}));
  EXPECT_NE(namesakes[0].metadata.id, namesakes[1].metadata.id);
}

TEST(FolderTest, FindsDatesButNotSerialNumbersInNames) {
  const std::map<std::string, std::string> cases = {
      {"v2_2002_04_18_3.txt", "2002-04-18"},
      {"2002-04-18T12-22-05Z.txt", "2002-04-18T12:22:05"},
      {"page-20020418122205.html", "20020418122205"},
      {"APW19990101.0001", "19990101"},
      {"report 2002-04.txt", "2002-04"},
      {"18.04.2002.txt", "18-04-2002"},
      {"1987.txt", ""},
      {"12345678.txt", ""},
      {"123456789012.txt", ""},
      {"al142018.public.8A.txt", ""}};
  for (const auto& [name, date] : cases) EXPECT_EQ(FindDateInName(name), date);
  EXPECT_ERROR(ReadSaved("01-02-2002.txt", ""), kFailedPrecondition,
               "--date-order");
}

TEST(FolderTest, NamesAreReadAsPeopleWriteThem) {
  const TempFolder folder;
  for (const char* name : {"1.2.3", "1.2.2002", "18.04.2002", "2002-4-8",
                           "3 May 2002", "June 2002", "1850-2", "v1.2.3"}) {
    folder.Write(std::string("in/") + name + ".txt", "");
  }
  EXPECT_THAT(
      Outline(ReadAll({folder.path() / "in"})),
      ElementsAre("in|1.2.2002|2002-02-01|", "in|1.2.3||",
                  "in|18.04.2002|2002-04-18|", "in|1850-2||",
                  "in|2002-4-8|2002-04-08|", "in|3 May 2002|2002-05-03|",
                  "in|June 2002|2002-06|", "in|v1.2.3||"));
  EXPECT_THAT(Outline(ReadSaved("1789-first.txt", "", {.time_format = "%Y"})),
              ElementsAre("all|1789-first|1789|"));
  EXPECT_ERROR(ReadSaved("16 May 2008.txt", "", {.time_format = "%Y"}),
               kInvalidArgument, "does not fit the format");
}

TEST(FolderTest, ARootMayBeNamedWithItsExtension) {
  ASSERT_OK_AND_ASSIGN(const auto documents,
                       ReadSaved("a.txt", "", {.roots = {"a.txt"}}));
  EXPECT_TRUE(documents[0].root);
}

TEST(FolderTest, RichTextIsNotTakenForText) {
  EXPECT_ERROR(ReadSaved("a.txt", R"({\rtf1\ansi a})"), kInvalidArgument,
               "an RTF file");
}

class ScopeTest : public testing::Test {
 protected:
  ReadResult ReadPath(const std::string& path,
                      const InputOptions& options = {}) {
    return ReadAll({folder_.Write("in/a.csv", "id,path\n1," + path)}, options);
  }

  const TempFolder folder_;
  const Path secret_ = folder_.Write("inner/secret", "private");
  const Path inside_ = folder_.Write("in/sub/text", "public");
};

TEST_F(ScopeTest, APathStaysUnderTheInputsFolder) {
  std::filesystem::create_symlink(secret_, folder_.path() / "in/link");
  std::filesystem::create_symlink("..", folder_.path() / "in/up");
  for (const std::string path :
       {"../inner/secret", secret_.c_str(), "link", "up/inner/secret"}) {
    EXPECT_ERROR(ReadPath(path), kPermissionDenied, "--allow-folder");
    EXPECT_THAT(
        Outline(ReadPath(path, {.allowed_folders = {secret_.parent_path()}})),
        ElementsAre("all|1||private"));
  }
  for (const std::string path :
       {"sub/text", inside_.c_str(), "up/in/sub/text"}) {
    EXPECT_THAT(Outline(ReadPath(path)), ElementsAre("all|1||public"));
  }
}

TEST_F(ScopeTest, SoDoesALinkInAFolder) {
  std::filesystem::create_symlink(secret_, folder_.path() / "in/link.txt");
  EXPECT_ERROR(ReadAll({folder_.path() / "in"}), kPermissionDenied,
               "--allow-folder");
}

TEST_F(ScopeTest, APathMustBeARegularFile) {
  ASSERT_EQ(mkfifo((folder_.path() / "in/pipe").c_str(), 0600), 0);
  EXPECT_ERROR(ReadPath("pipe"), kInvalidArgument, "not a regular file");
  EXPECT_ERROR(ReadPath("gone"), kNotFound, "a.csv line 2: cannot open");
}

TEST(SamplesTest, EveryFileAsSavedIsRead) {
  SKIP_WITHOUT_SHARED_DATA();
  const std::map<std::string, std::pair<int, int>> counts = {
      {"csv/nhc_discus_mitch.csv", {12, 12}},
      {"mead-GA3", {3, 0}},
      {"nhc_text", {3, 0}},
      {"reut2-ferry.sgm", {11, 11}},
      {"text_dir", {3, 3}}};
  for (const auto& [name, expected] : counts) {
    ASSERT_OK_AND_ASSIGN(const auto documents,
                         ReadAll({SharedFolder() / "data/as-saved" / name}));
    int dated = 0;
    for (const Document& document : documents) {
      dated += document.metadata.time ? 1 : 0;
      EXPECT_GT(document.text.size(), 100) << document.origin;
    }
    EXPECT_EQ(std::pair(static_cast<int>(documents.size()), dated), expected)
        << name;
  }
}

TEST(FolderTest, ResultsAmongTheInputsAreNotRead) {
  const TempFolder folder;
  folder.Write("in/a.txt", "a");
  folder.Write("in/results.h5", "\xFF");
  folder.Write("in/trees/in.nwk", "(a,b);");
  folder.Write("in/.docdyn-files", "1\tresults.h5\n2\ttrees/in.nwk\n");
  EXPECT_THAT(Outline(ReadAll({folder.path() / "in"})), ElementsAre("in|a||a"));
}

}  // namespace
}  // namespace docdyn
