#include "core/text/plain_text.h"

#include <algorithm>
#include <string>

#include "tests/support/support.h"

namespace docdyn {
namespace {

std::string Plain(absl::string_view text) {
  return std::string(PlainText(text, Tokenizer::kWords).view());
}

TEST(PlainTextTest, LeavesProseAloneAndCopiesNothing) {
  for (const absl::string_view text :
       {"", "a < b and c > d", "if a<b and c>d", "for i<n do x=1 until x>2",
        "Write to <name@example.org> or <https://example.org/>",
        "AT&T; R&D & more &#; ?a=1&copy=2", "vector<int> of <file name> <XYZ>",
        "Add a <script src='a'> or <!-- to it ]]>",
        "well-known -\nnot--\nbroken", "pre- and post-war",
        "pre-\nand post-war", "Ein-\nund Ausgang", "thus-\n\nThe end",
        "one-\n- two", "x= y"}) {
    EXPECT_EQ(PlainText(text, Tokenizer::kWords).view().data(), text.data())
        << text;
  }
}

TEST(PlainTextTest, JoinsWordsBrokenAtLineEnds) {
  for (const char* gap :
       {"-\n", "-\r\n", "-\r", "- \n  ", "-\n\n\f", "\u00AD\n", "\u00AD ",
        "¬\n", "¬ ", "\u2E17\n", "=\n", "\u2010\n", "-<br>\n", "&shy;\n",
        "\n<lb break='no'/>"}) {
    EXPECT_EQ(Plain(std::string("a thous") + gap + "and"), "a thousand") << gap;
  }
  EXPECT_EQ(Plain("при-\nчал HAR-\nBOUR कि-\nताब"), "причал HARBOUR किताब");
}

TEST(PlainTextTest, KeepsAHyphenThatMayBelongToTheWord) {
  EXPECT_EQ(Plain("Anglo-\nSaxon 30-\nstory 10-\n20 guarda-\n-chuva har- bour"),
            "Anglo-Saxon 30-story 10-20 guarda-chuva har-bour");
}

TEST(PlainTextTest, JoinsAfterAnAbbreviation) {
  EXPECT_EQ(Plain("U.S.-\nled"), "U.S.-led");
}

TEST(PlainTextTest, GivesWhatAPageShows) {
  EXPECT_EQ(Plain(R"(<!DOCTYPE html><html><head><meta charset="latin1">
    <title>Site</title><style>p > b { color: red }</style>
    <script async src="a.js">if (a<b) write("</p><!-- x");</script></head>
    <body><!-- <p>old</p> --><h1>Café</h1><p title="a > b">The <b>p</b>ier
is <i>shut</i> <i>now</i><br>today</p><noscript>Enable it</noscript>
    <table><tr><td nowrap>1</td><td>10<sup>2</sup></td></table></body></html> End)"),
            "Café\n\nThe pier\nis shut now\ntoday\n\n1\n\n10 2\n\nEnd");
}

TEST(PlainTextTest, KeepsLookalikesBesideMarkup) {
  EXPECT_EQ(Plain("So <b>a</b> < b, AT&T <me@example.org> <pid>\fend"),
            "So a < b, AT&T <me@example.org> <pid>\nend");
}

TEST(PlainTextTest, ReadsEntities) {
  EXPECT_EQ(Plain("AT&amp;T caf&eacute; don&#146;t &#x1F642; &other;"),
            "AT&T café don’t 🙂 &other;");
  EXPECT_EQ(Plain("&lt;p&gt;a &amp;amp; b&lt;/p&gt;"), "a & b");
}

TEST(PlainTextTest, ReadsXml) {
  EXPECT_EQ(
      Plain("<?xml version='1.0'?><story><title>Pier</title><x:w>is</x:w>"
            "<x:w><name>Ann</name>'s</x:w><![CDATA[ <b>own</b>]]></story>"),
      "Pier is Ann's own");
}

TEST(PlainTextTest, LosesNothingHoweverDeepTheNesting) {
  std::string html;
  for (int i = 0; i < 3000; ++i) html += "<font size=2>é<br/></i>";
  const std::string plain = Plain(html);
  EXPECT_EQ(std::ranges::count(plain, '\n'), 2999);
  EXPECT_EQ(plain.size(), 3 * 3000 - 1);
}

}  // namespace
}  // namespace docdyn
