#include <fcntl.h>
#include <unistd.h>

#include <string>

#include "absl/strings/str_cat.h"
#include "core/input/text_stream.h"
#include "tests/core/input/reading.h"

namespace docdyn {
namespace {

using ::testing::ElementsAre;

std::string Repeated(absl::string_view part, size_t count) {
  std::string text;
  for (size_t i = 0; i < count; ++i) absl::StrAppend(&text, part);
  return text;
}

std::string AsUtf16(const std::u16string& text) {
  return {reinterpret_cast<const char*>(text.data()), 2 * text.size()};
}

ReadResult ReadFromStandardInput(absl::string_view contents) {
  const TempFolder folder;
  folder.Write("beside.txt", "private");
  ASSIGN_OR_RETURN(const File file,
                   File::Open(folder.Write("input", contents), O_RDONLY));
  const int saved = dup(STDIN_FILENO);
  dup2(file.descriptor(), STDIN_FILENO);
  ReadResult documents = ReadAll({"-"});
  dup2(saved, STDIN_FILENO);
  close(saved);
  return documents;
}

TEST(StreamTest, StandardInputMayBeAnyFormat) {
  for (const std::string contents :
       {"id,text\n1,a", R"([{"id": 1, "text": "a"}])",
        "<DOC><DOCNO>1</DOCNO><TEXT>a</TEXT></DOC>"}) {
    EXPECT_THAT(Outline(ReadFromStandardInput(contents)),
                ElementsAre("all|1||a"));
    EXPECT_THAT(Outline(ReadFromStandardInput(Gzip(contents))),
                ElementsAre("all|1||a"));
  }
  EXPECT_ERROR(ReadFromStandardInput("text\n\xFF"), kInvalidArgument,
               "standard input line 2");
}

TEST(StreamTest, StandardInputHasNoFolderOfItsOwn) {
  const TempFolder folder;
  EXPECT_ERROR(ReadFromStandardInput("path\n" + folder.Write("a", "").native()),
               kPermissionDenied, "--allow-folder");
}

TEST(GzipTest, ReadsJoinedFiles) {
  EXPECT_THAT(Outline(ReadSaved("a.csv.gz", Gzip("id,text\n1,a\n") + Gzip("") +
                                                Gzip("2,b\n"))),
              ElementsAre("all|1||a", "all|2||b"));
}

TEST(GzipTest, RefusesDamage) {
  std::string packed = Gzip("id,text\n1,a\n");
  EXPECT_ERROR(ReadSaved("a.gz", packed.substr(0, packed.size() - 1)),
               kInvalidArgument, "ends too soon");
  packed[packed.size() - 6] ^= 1;
  EXPECT_ERROR(ReadSaved("a.gz", packed), kInvalidArgument, "is damaged");
}

TEST(GzipTest, RefusesABomb) {
  EXPECT_ERROR(
      ReadSaved("a.jsonl.gz", Repeated(Gzip(std::string(1 << 20, ' ')), 1000)),
      kInvalidArgument, "unpacks to over 200 times");
}

TEST(EncodingTest, InvalidBytesNameTheLineAndTheFlag) {
  const std::string table = "id,text\n" + Repeated("1,é\n", 30000) + "2,\xE9\n";
  EXPECT_ERROR(ReadSaved("a.csv", table), kInvalidArgument,
               "a.csv line 30002: the bytes are not valid UTF-8; name the "
               "file's encoding with --encoding");
  EXPECT_ERROR(ReadSaved("a.csv", "text\na\n\x82", {.encoding = "shift_jis"}),
               kInvalidArgument, "line 3: the bytes are not valid shift_jis");
}

TEST(EncodingTest, ConvertsWhatIsNamedOrMarked) {
  const Lines expected = {"all|1||“é”"};
  const InputOptions windows = {.encoding = "windows-1252"};
  EXPECT_EQ(Outline(ReadSaved("a.csv", "id,text\n1,\x93\xE9\x94", windows)),
            expected);
  EXPECT_EQ(Outline(ReadSaved("a.csv", "\uFEFFid,text\n1,“é”", windows)),
            expected);
  EXPECT_EQ(Outline(ReadSaved("a.txt", AsUtf16(u"\uFEFFid\ttext\r\n1\t“é”"))),
            expected);
  EXPECT_ERROR(ReadSaved("a.csv", AsUtf16(u"id,text")), kInvalidArgument,
               "--encoding utf-16le");
  EXPECT_ERROR(CheckEncoding("klingon"), kInvalidArgument, "no encoding");
}

TEST(EncodingTest, CharactersSurviveBufferBoundaries) {
  std::u16string wide = u"\uFEFF";
  for (int i = 0; i < 100000; ++i) wide += u"北🙂";
  const std::string text = Repeated("北🙂", 100000);
  for (const std::string& contents : {text, AsUtf16(wide)}) {
    ASSERT_OK_AND_ASSIGN(const auto documents, ReadSaved("a.txt", contents));
    EXPECT_TRUE(documents[0].text == text);
  }
}

TEST(StreamTest, SaysWhatAForeignFileIs) {
  EXPECT_ERROR(ReadSaved("a.xlsx", "PK\x03\x04"), kInvalidArgument,
               "save it as text or CSV");
  EXPECT_ERROR(ReadAll({"/no/such.csv"}), kNotFound, "/no/such.csv");
}

TEST(StreamTest, AnEndlessRecordIsRefused) {
  const TempFolder folder;
  const Path path = folder.Write("a.jsonl", R"({"text": ")");
  std::filesystem::resize_file(path, 10 * kMaxRecordBytes);
  EXPECT_ERROR(ReadAll({path}), kInvalidArgument, "a text may have at most");
}

}  // namespace
}  // namespace docdyn
