// Files as other programs write them.

#include <string>

#include "absl/strings/str_cat.h"
#include "tests/core/input/reading.h"

namespace docdyn {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;

TEST(ExportsTest, DocumentsMayBeInsideOneJsonObject) {
  for (
      const char* contents : {
          R"({"status": "ok", "tags": [{"name": "x"}], "articles": [
               {"id": "a", "date": "2002", "body": "one"},
               {"id": "b", "date": null, "body": "two"}]})",
          R"({"response": {"content": [{"id": "a", "date": "2002", "text": "one"}]}}
              {"response": {"content": [{"id": "b", "text": "two"}]}})",
          R"({"id": {"0": "a", "1": "b"}, "date": {"0": "2002", "1": null},
               "text": {"1": "two", "0": "one"}})",
          R"({"date": {"a": "2002"}, "text": {"a": "one", "b": "two"}})",
          R"({"a": {"date": "2002", "text": "one"}, "b": {"text": "two"}})",
          R"({"columns": ["id", "date", "text"], "index": [0, 1],
               "data": [["a", "2002", "one"], ["b", null, "two"]]})",
      }) {
    EXPECT_THAT(Outline(ReadSaved("a.json", contents)),
                ElementsAre("all|a|2002|one", "all|b||two"))
        << contents;
  }
}

TEST(ExportsTest, ADocumentIsNotMistakenForItsComments) {
  EXPECT_THAT(Outline(ReadSaved("a.json", R"({"id": "a", "text": "one",
                                  "comments": [{"text": "two"}]})")),
              ElementsAre("all|a||one"));
}

TEST(ExportsTest, BackslashesMayEscapeQuotes) {
  EXPECT_THAT(Outline(ReadSaved("a.csv",
                                "id,text\n1,\"a \\\", b\"\n2,\"\\\"c,\\\" "
                                "d\"\n3,\"5\\\"\"\n4,\"\"\n")),
              ElementsAre("all|1||a \", b", "all|2||\"c,\" d", "all|3||5\"",
                          "all|4||"));
  EXPECT_THAT(
      Outline(ReadSaved("a.csv", "id,text\n1,\"C:\\\"\n2,\"\\\"\"a\"\n")),
      ElementsAre("all|1||C:\\", "all|2||\\\"a"));
}

TEST(ExportsTest, RowsMayHaveNamesThatTheHeaderLacks) {
  EXPECT_THAT(Outline(ReadSaved("a.tsv",
                                "\"id\"\t\"date\"\t\"text\"\n\"1\"\t\"a\"\t2002"
                                "\t\"\\\"So\\\" on\"\n")),
              ElementsAre("all|a|2002|\"So\" on"));
  EXPECT_THAT(
      Outline(ReadSaved("a.tsv", "id\ttext\n1\ta\tx\n2\tb\ty\n3\tc\tz\n")),
      ElementsAre("all|a||x", "all|b||y", "all|c||z"));
  EXPECT_ERROR(ReadSaved("a.csv", "id,text\n1,a, x\n2,b, y\n3,c, z\n"),
               kInvalidArgument, "line 2: this row has 3 cells");
}

TEST(ExportsTest, GzipMayBePaddedWithZeros) {
  const std::string padding(100'000, '\0');
  EXPECT_THAT(Outline(ReadSaved("a.csv.gz", Gzip("id,text\n1,a\n") + padding +
                                                Gzip("2,b\n") + padding)),
              ElementsAre("all|1||a", "all|2||b"));
  EXPECT_ERROR(ReadSaved("a.csv.gz", Gzip("id,text\n1,a\n") + padding + "more"),
               kInvalidArgument, "damaged");
}

TEST(ExportsTest, SparksMarkersAndEmptyPartsAreNoDocuments) {
  const TempFolder folder;
  const std::vector<std::string> files = {
      folder.Write("out/_SUCCESS", ""), folder.Write("out/part-00000.json", ""),
      folder.Write("out/part-00001.json", R"({"id": 1, "text": "a"})"),
      folder.Write("out/part-00002", "")};
  EXPECT_THAT(Outline(ReadAll({folder.path() / "out"})),
              ElementsAre("out|1||a"));
  EXPECT_THAT(Outline(ReadAll(files)), ElementsAre("all|1||a"));
  EXPECT_ERROR(ReadAll({files[0], files[1]}), kInvalidArgument,
               "part-00000.json holds no documents");
}

TEST(ExportsTest, ASavedPageIsOneDocumentWithoutItsParts) {
  const TempFolder folder;
  folder.Write("in/2002-04-18.html", "<p>a</p>");
  folder.Write("in/2002-04-18_files/site.css", "p {}");
  folder.Write("in/case_files/b.txt", "b");
  EXPECT_THAT(
      Outline(ReadAll({folder.path() / "in"})),
      ElementsAre("case_files|b||b", "in|2002-04-18.html|2002-04-18|<p>a</p>"));
}

constexpr char kNexisExport[] = R"(Download Request: All Documents

              1 of 2 DOCUMENTS

        The Quay Courier

     April 18, 2002 Thursday 4:22 PM GMT
     Late Edition

Bridge opens

SECTION: NEWS

LENGTH: 7 words

DATELINE: Quay

The bridge
opened.

NOTE: it is red.

LOAD-DATE: April 19, 2002

        Copyright 2002

              2 of 2 DOCUMENTS

        Hill Post

     April 20, 2002, Saturday, Final

LENGTH: 2 words

It shut.

LANGUAGE: ENGLISH
)";

TEST(ExportsTest, ReadsNexis) {
  const ReadResult documents = ReadSaved("news.txt", kNexisExport);
  ASSERT_THAT(Outline(documents),
              ElementsAre("all|news-1|2002-04-18T16:22:00Z|The "
                          "bridge\nopened.\n\nNOTE: it is red.",
                          "all|news-2|2002-04-20|It shut."));
  EXPECT_EQ(documents->front().metadata.source, "The Quay Courier");
  EXPECT_THAT(documents->front().metadata.extra,
              ElementsAre(Pair("title", "Bridge opens")));
  EXPECT_ERROR(ReadSaved("a.txt", "1 of 1 DOCUMENT\n\nJust words\n"),
               kInvalidArgument, "line 1: this article lacks the date");
}

TEST(ExportsTest, OtherNewsExportsDoNotPassForOneText) {
  const std::string text = "a\nEnd of Document\nb\nEnd of Document\n";
  EXPECT_ERROR(ReadSaved("a.txt", text), kInvalidArgument,
               "holds several articles");
  EXPECT_THAT(Outline(ReadSaved("a.txt", text, {.format = InputFormat::kText})),
              ElementsAre("all|a||" + text));
}

std::string Tei(absl::string_view header, absl::string_view body) {
  return absl::StrCat(
      "<TEI xmlns='http://www.tei-c.org/ns/1.0'><teiHeader><title>T</title>",
      "<publicationStmt><date when='2020'/></publicationStmt>", header,
      "</teiHeader><text><body>", body, "</body></text></TEI>");
}

TEST(XmlTest, TeiGivesWhatTheSourceFinallySaid) {
  const std::string contents =
      "<?xml version='1.0'?>\n<!-- <a> --><!DOCTYPE TEI [<!ENTITY th 'þ'>]>" +
      Tei("<origDate when='1530-05'>May</origDate>",
          "<head>Song</head><l><hi>O</hi>ur har\n<lb "
          "break='no'/>bour<note>Sic</note></l><l>&th;e "
          "<choice><sic>wal</sic><corr>wall</corr></choice> "
          "<del>fell</del><add>stood</add> "
          "<app><rdg>low</rdg><lem>high</lem></app></l>");
  EXPECT_THAT(
      Outline(ReadSaved("A.xml", contents)),
      ElementsAre("all|A|1530-05|Song\n\nOur harbour\nþe wall stood high"));
  EXPECT_THAT(Outline(ReadSaved("1530-05-02.xml", Tei("", "a"))),
              ElementsAre("all|1530-05-02|1530-05-02|a"));
}

TEST(XmlTest, ATeiCorpusHoldsSeveralDocuments) {
  EXPECT_THAT(
      Outline(ReadSaved("c.xml", "<teiCorpus><teiHeader/>" + Tei("", "a") +
                                     Tei("", "b") + "</teiCorpus>")),
      ElementsAre("all|c-1||a", "all|c-2||b"));
}

TEST(XmlTest, AManifestMayListTei) {
  const TempFolder folder;
  folder.Write("in/a.xml", Tei("", "one<note>two</note>"));
  folder.Write("in/list.csv", "path,date\na.xml,2002\n");
  EXPECT_THAT(Outline(ReadAll({folder.path() / "in"})),
              ElementsAre("in|a.xml|2002|one"));
}

TEST(XmlTest, EachWikiPageIsAClusterOfItsRevisions) {
  const std::string start = R"(<mediawiki><page><title>Pier</title><id>9</id>
    <revision><id>1</id><timestamp>2002-04-18T10:00:00Z</timestamp>
      <contributor><username>U</username><id>7</id></contributor><text>a &amp; b</text></revision>
    <revision><id>2</id><text deleted="deleted"/></revision></page>
    <page><title>Quay</title><revision><id>3</id>)";
  const std::string end = "</revision></page></mediawiki>";
  std::string note;
  InputOptions options;
  options.note = [&](absl::string_view text) { absl::StrAppend(&note, text); };
  EXPECT_THAT(
      Outline(ReadSaved("a.xml.gz", Gzip(start + "<text bytes='0'/>" + end),
                        options)),
      ElementsAre("Pier|1|2002-04-18T10:00:00Z|a & b", "Quay|3||"));
  EXPECT_THAT(note, HasSubstr("hides their text: 1"));
  EXPECT_ERROR(ReadSaved("a.xml", start + "<text bytes='5'/>" + end),
               kInvalidArgument, "line 5: this is a stub dump");
  EXPECT_ERROR(ReadSaved("a.xml", start + "<text>cut"), kInvalidArgument,
               "line 5: the XML is not valid");
}

TEST(XmlTest, EntitiesOpenNoFileAndCannotSwell) {
  const TempFolder folder;
  const Path other = folder.Write("other.txt", "private");
  EXPECT_ERROR(
      ReadSaved("a.xml", absl::StrCat("<!DOCTYPE TEI [<!ENTITY e SYSTEM '",
                                      other.native(), "'>]>", Tei("", "&e;"))),
      kInvalidArgument, "is in another file");
  const Path declarations = folder.Write("a.dtd", "<!ENTITY e 'private'>");
  EXPECT_THAT(Outline(ReadSaved("a.xml", absl::StrCat("<!DOCTYPE TEI SYSTEM '",
                                                      declarations.native(),
                                                      "'>", Tei("", "&e;")))),
              ElementsAre("all|a||&e;"));
  std::string uses;
  for (int i = 0; i < 2000; ++i) uses += "&e;";
  EXPECT_FALSE(ReadSaved("a.xml", absl::StrCat("<!DOCTYPE TEI [<!ENTITY e '",
                                               std::string(60'000, 'x'), "'>]>",
                                               Tei("", uses)))
                   .ok());
}

TEST(XmlTest, OtherXmlNamesARemedyThatWorks) {
  const std::string xml = "<story><p>a</p></story>";
  EXPECT_ERROR(ReadSaved("a.xml", xml), kInvalidArgument,
               "--input-format text");
  EXPECT_THAT(Outline(ReadSaved("a.xml", xml, {.format = InputFormat::kText})),
              ElementsAre("all|a.xml||" + xml));
}

}  // namespace
}  // namespace docdyn
