#include <string>

#include "tests/core/input/reading.h"

namespace docdyn {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

TEST(MarkupTest, ReadsTrec) {
  const ReadResult documents = ReadSaved("19990101_APW_ENG", R"(
<DOC>
<DOCNO> APW19990101.0001 </DOCNO>
<DOCTYPE> NEWS STORY </DOCTYPE>
<BODY><HEADLINE> Title </HEADLINE>
<TEXT><P>AT&T &amp; Caf&#233; &UR;</P><P>1 < 2</P></TEXT><TEXT>More</TEXT></BODY>
</DOC>
<DOC><DOCNO>APW19980601.0003</DOCNO><DATE_TIME>06/01/1998 00:03:00</DATE_TIME>
<TEXT>b</TEXT></DOC>
<DOC id="NYT_ENG_20041001.0001" type="story"><TEXT>c</TEXT></DOC>
<DOC><DOCNO>LA010189-0001</DOCNO><TEXT></TEXT></DOC>)");
  EXPECT_THAT(
      Outline(documents),
      ElementsAre(
          "all|APW19980601.0003|1998-06-01T00:03:00Z|b",
          "all|APW19990101.0001|1999-01-01|AT&T & Café &UR; 1 < 2\nMore",
          "all|LA010189-0001||", "all|NYT_ENG_20041001.0001|2004-10-01|c"));
  EXPECT_THAT(documents->front().metadata.extra,
              ElementsAre(Pair("title", "Title")));
}

TEST(MarkupTest, ReadsReuters) {
  const std::string contents = R"(<!DOCTYPE lewis SYSTEM "lewis.dtd">
<REUTERS TOPICS="YES" OLDID="9" NEWID="1">
<DATE> 6-MAR-1987 15:21:18.62&#5;RM</DATE><TOPICS><D>ship</D><D>uk</D></TOPICS>
<TEXT>&#2;<TITLE>T</TITLE><BODY>A &lt;B> c
&#3;</BODY></TEXT></REUTERS>
<REUTERS NEWID="2"><DATE>31-MAR-1987 605:12:19.12</DATE>
<TEXT TYPE="BRIEF">&#2;<TITLE>Only a title</TITLE></TEXT></REUTERS>)";
  EXPECT_THAT(Outline(ReadSaved("a.sgm", contents)),
              ElementsAre("all|1|1987-03-06T15:21:18.62Z|A <B> c",
                          "all|2|1987-03-31|Only a title"));
  InputOptions options;
  options.column(Field::kCluster) = "topics";
  EXPECT_EQ(ReadSaved("a.sgm", contents, options).value()[0].cluster,
            "ship uk");
}

TEST(MarkupTest, ReadsAMeadClusterByItsFileOrFolder) {
  const TempFolder folder;
  const Path list = folder.Write(
      "GA.cluster",
      "<?xml version='1.0'?>\n<CLUSTER>\n<D DID='4' />\n</CLUSTER>");
  folder.Write("GA.config", "<MEAD-CONFIG/>");
  folder.Write("docsent/4.docsent",
               "<DOCSENT DID='4'><BODY><TEXT><S SNO='1'>One.</S>\n"
               "<S SNO='2'>Two.</S></TEXT></BODY></DOCSENT>");
  for (const Path& input : {list, folder.path()}) {
    EXPECT_THAT(Outline(ReadAll({input})), ElementsAre("GA|4||One. \nTwo."));
  }
  folder.Write("GA.cluster", "<CLUSTER>\n<D DID='5'/></CLUSTER>");
  EXPECT_ERROR(ReadAll({list}), kNotFound, "GA.cluster line 2: cannot open");
}

TEST(MarkupTest, NothingIsLostSilently) {
  const std::string good = "<DOC><TEXT>a</TEXT></DOC>\n";
  EXPECT_ERROR(ReadSaved("a.sgm", good + "<DOC><TEXT>b</TEXT>" + good),
               kInvalidArgument, "line 2: this document has no </DOC>");
  EXPECT_ERROR(ReadSaved("a.sgm", good + "<DOC><WORDS>b</WORDS></DOC>"),
               kInvalidArgument, "line 2: this document has no <TEXT>");
  EXPECT_ERROR(ReadSaved("a.sgm", good + "<STORY>b</STORY>"), kInvalidArgument,
               "line 2: found text outside");
}

TEST(MarkupTest, CharacterDataIsText) {
  EXPECT_THAT(Outline(ReadSaved("a.xml",
                                "<DOC id=a><TEXT>x <![CDATA[y &amp; <z>]]>"
                                "</TEXT></DOC>")),
              ElementsAre("all|a||x y &amp; <z>"));
}

}  // namespace
}  // namespace docdyn
