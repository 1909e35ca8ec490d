#include "core/text/tokenizer.h"

#include <algorithm>
#include <random>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/base/parallel.h"
#include "core/text/plain_text.h"
#include "core/text/word_rule.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

using ::testing::ElementsAre;
using Texts = std::vector<std::string>;

TokenizedTexts TokenizeAll(const Texts& texts, Tokenizer tokenizer) {
  return Tokenize(std::vector<absl::string_view>(texts.begin(), texts.end()),
                  tokenizer);
}

Texts Spell(const TokenizedTexts& tokenized, size_t index) {
  Texts words;
  for (const Token token : tokenized.corpus[index]) {
    words.push_back(tokenized.words[token]);
  }
  return words;
}

std::string Words(const std::string& text,
                  Tokenizer tokenizer = Tokenizer::kWords) {
  return absl::StrJoin(Spell(TokenizeAll({text}, tokenizer), 0), "|");
}

Texts RandomTexts(const Texts& parts, size_t count, size_t most_parts) {
  std::mt19937 random(1);
  Texts texts(count);
  for (std::string& text : texts) {
    for (size_t left = random() % most_parts; left > 0; --left) {
      text += parts[random() % parts.size()];
    }
  }
  return texts;
}

TEST(WordsTest, FoldsCaseAndRemovesPunctuation) {
  EXPECT_EQ(Words("\"The U.S. paid $1,000,\" he said."),
            "the|us|paid|$|1000|he|said");
  EXPECT_EQ(Words("Straße STRASSE ΟΔΟΣ οδος ﬁn Ｗｉｄｅ"),
            "strasse|strasse|οδοσ|οδοσ|fin|wide");
}

TEST(WordsTest, HyphensAndApostrophesJoin) {
  EXPECT_EQ(Words("30-story 30\u2011story 30\u2010story co\u00ADop"),
            "30story|30story|30story|coop");
  EXPECT_EQ(Words("don't don’t don\u02BCt don´t “so” «so»"),
            "dont|dont|dont|dont|so|so");
}

TEST(WordsTest, DashesAndEllipsesSeparate) {
  EXPECT_EQ(Words("a--b—c–d...e…f - g\u00A0h\u200Bi"), "a|b|c|d|e|f|g|h|i");
}

TEST(WordsTest, KeepsWhatChangesAFigure) {
  EXPECT_EQ(Words("$1.5 $15 €100 100€ US$5 -2% 15 % 3‰"),
            "$|1.5|$|15|€|100|100|€|us|$|5|-2|%|15|%|3|‰");
  EXPECT_EQ(Words("-5 (−5) –5 x=-5 +5 ±5 -$5 $-5 .5 -.5 1e-5 10⁻³"),
            "-5|-5|-5|x|-5|+5|±5|$|-5|$|-5|0.5|-0.5|1e-5|10|-3");
  EXPECT_EQ(Words("1,5 0,125 1.234,567 12:30 1/2 ٣٫٥٪"),
            "1.5|0.125|1.234.567|12:30|1/2|٣.٥|%");
}

TEST(WordsTest, DropsWhatDoesNotChangeAFigure) {
  EXPECT_EQ(Words("1,000 1,000,000.50 1'000 1,00,000 (5). 5, 6"),
            "1000|1000000.50|1000|100000|5|5|6");
  EXPECT_EQ(Words("COVID-19 No.5 rain...75 so--5 - 5 $HOME"),
            "covid19|no5|rain|75|so|5|5|home");
}

TEST(WordsTest, KeepsComparisonsAndSignsInLists) {
  EXPECT_EQ(Words("p<0.05 p>.05 <5% >$5 <=5 ≤5 x ≥ 5 >-2"),
            "p|<|0.05|p|>|0.05|<|5|%|>|$|5|≤|5|≤|5|x|≥|5|>|-2");
  EXPECT_EQ(Words("a < b ->5 >>5 c>d"), "a|b|5|5|cd");
  EXPECT_EQ(Words("5%,-3% (5,-3)"), "5|%|-3|%|5|-3");
}

TEST(WordsTest, ASpaceThatDoesNotBreakMarksThousands) {
  EXPECT_EQ(
      Words("1\u202F000 2\u00A0000\u00A0000,5 1999\u00A0100 4\u00A012 1 000"),
      "1000|2000000.5|1999|100|4|12|1|000");
}

TEST(WordsTest, TwoFiguresNeverBecomeOne) {
  EXPECT_EQ(Words("10-20 10–20 5%-10% $5-$9 5'10\" 3(2) 2^8 10² m²"),
            "10|20|10|20|5|%|10|%|$|5|$|9|5|10|3|2|2|8|10|2|m2");
  EXPECT_EQ(Words("4-1/2 4 1/2 4½"), "4|1/2|4|1/2|4|1/2");
}

TEST(WordsTest, WideFormsSplitAsNarrowOnesDo) {
  EXPECT_EQ(Words("１，０００ －１．５％ ＄３"), Words("1,000 -1.5% $3"));
  EXPECT_EQ(Words("气温-5度，1，2019，200"), "气|温|-5|度|1|2019|200");
}

TEST(WordsTest, NoWordHoldsASpace) {
  EXPECT_EQ(Words("ﷺﷺ"), Words("صلى الله عليه وسلم صلى الله عليه وسلم"));
  std::string text;
  for (char32_t c = 0x800; c < 0x10000; ++c) {
    if (c >= 0x3400 && c < 0xF900) continue;  // Han, Hangul and surrogates.
    text += {'a', static_cast<char>(0xE0 | c >> 12),
             static_cast<char>(0x80 | (c >> 6 & 63)),
             static_cast<char>(0x80 | (c & 63)), ' '};
  }
  EXPECT_EQ(Words(text + "a\u037A").find(' '), std::string::npos);
}

TEST(WordsTest, KnowsWhereEachWordIs) {
  const std::string text = "“Café,” -$1,000 ฉันรัก (e\u0301)";
  Texts found;
  for (const Word& word : FindWords(text, Tokenizer::kWords)) {
    found.push_back(text.substr(word.begin, word.end - word.begin));
  }
  EXPECT_THAT(found, ElementsAre("Café", "$", "1,000", "ฉัน", "รัก", "e\u0301"));
}

TEST(WordsTest, LayoutAndMarkupAreNotWords) {
  EXPECT_EQ(Words("<p class=\"a b\">Har-\r\nbour&nbsp;wall</p>"),
            "harbour|wall");
  EXPECT_EQ(Words("<p>har-\nbour&amp;", Tokenizer::kWhitespace),
            "<p>har-|bour&amp;");
}

TEST(WordsTest, ComposedEqualsDecomposed) {
  EXPECT_EQ(Words("Cafe\u0301 \u1112\u1161\u11AB か\u3099 a=\u0338b"),
            Words("Café 한 が a≠b"));
  EXPECT_NE(Words("café"), Words("cafe"));
}

TEST(WordsTest, SoItIsInLongRunsWithoutSpaces) {
  std::string composed;
  std::string decomposed;
  for (int i = 0; i < 1000; ++i) {
    composed += i % 7 == 0 ? "한" : "ệ";
    decomposed += i % 7 == 0 ? "\u1112\u1161\u11AB" : "e\u0302\u0323";
  }
  EXPECT_EQ(Words(decomposed), composed);
}

TEST(WordsTest, AMillionMarksOnOneLetterAreKept) {
  std::string text = "q";
  for (int i = 0; i < 500000; ++i) text += "\u0301\u0323";
  EXPECT_EQ(Words(text).size(), text.size());
}

TEST(WordsTest, KeepsMarks) {
  EXPECT_EQ(Words("हिन्दी भाषा। किताब"), "हिन्दी|भाषा|किताब");
  EXPECT_EQ(Words("كَتَبَ، كُتُب"), "كَتَبَ|كُتُب");
}

TEST(WordsTest, ChangingOneHanCharacterChangesOneWord) {
  EXPECT_EQ(Words("我们在北京。"), "我|们|在|北|京");
  EXPECT_EQ(Words("我们在南京。"), "我|们|在|南|京");
}

TEST(WordsTest, SegmentsScriptsWithoutSpaces) {
  EXPECT_EQ(Words("東京のコンピューターは3台"),
            "東|京|の|コンピューター|は|3|台");
  EXPECT_EQ(Words("Apple，Google和IBM"), "apple|google|和|ibm");
  EXPECT_EQ(Words("ฉันรักภาษาไทย"), "ฉัน|รัก|ภาษา|ไทย");
  EXPECT_EQ(Words("ฉันทำงาน"), Words("ฉัน ทำงาน"));
  EXPECT_EQ(Words("བོད་སྐད"), "བོད|སྐད");
}

TEST(WordsTest, AnEmojiIsAWord) { EXPECT_EQ(Words("ok🙂🙂 ©"), "ok|🙂|🙂"); }

TEST(WordsTest, BlankAndPunctuationOnlyTextsHaveNoWords) {
  const TokenizedTexts tokenized =
      TokenizeAll({"", " \r\n\t", "?! ... —"}, Tokenizer::kWords);
  EXPECT_EQ(tokenized.corpus.size(), 3);
  EXPECT_EQ(tokenized.corpus.token_count(), 0);
  EXPECT_EQ(TokenizeAll({}, Tokenizer::kWords).corpus.size(), 0);
}

TEST(WhitespaceTest, LeavesSuppliedTokensUntouched) {
  EXPECT_EQ(
      Words(" The\tend. 北京\u3000e\u0301\u00A0--\n", Tokenizer::kWhitespace),
      "The|end.|北京|e\u0301|--");
}

TEST(WhitespaceTest, AgreesWithAPlainSplit) {
  const Texts texts = RandomTexts(
      {"a", "B!", std::string(1, '\0'), "\b", "\x0E", "\x1F", "seven77", "à",
       std::string(63, 'x'), " ", " ", "\t", "\n", "\v", "\f", "\r"},
      500, 60);
  const TokenizedTexts tokenized = TokenizeAll(texts, Tokenizer::kWhitespace);
  for (size_t i = 0; i < texts.size(); ++i) {
    const Texts expected =
        absl::StrSplit(texts[tokenized.source_index[i]],
                       absl::ByAnyChar(" \t\n\v\f\r"), absl::SkipEmpty());
    ASSERT_EQ(Spell(tokenized, i), expected);
  }
}

TEST(TokenizeTest, AgreesWithTheRuleAppliedToWholeTexts) {
  const Texts texts = RandomTexts(
      {"a",       "A",      "-",   ".",     "'",   " ",     " ",  "\n",
       "é",       "\u0301", "北",  "ไทย",   "—",   "½",     "カ", "\u200D",
       "Longish", "1",      "000", ",",     "$",   "%",     "ﷺ",  "<b>",
       "</p>",    "<",      "&",   "&amp;", "-\n", "\u00AD"},
      500, 40);
  const TokenizedTexts tokenized = TokenizeAll(texts, Tokenizer::kWords);
  for (size_t i = 0; i < texts.size(); ++i) {
    Texts expected;
    const PlainText plain(texts[tokenized.source_index[i]], Tokenizer::kWords);
    size_t last_begin = 0;
    for (const Word& word : FindWords(plain.view(), Tokenizer::kWords)) {
      expected.push_back(word.spelling);
      ASSERT_LE(std::exchange(last_begin, word.begin), word.begin);
      ASSERT_LT(word.begin, word.end);
      ASSERT_LE(word.end, plain.view().size());
    }
    ASSERT_EQ(Spell(tokenized, i), expected);
  }
  EXPECT_EQ(std::set(tokenized.words.begin(), tokenized.words.end()).size(),
            tokenized.corpus.vocabulary_size());
}

TEST(TokenizeTest, SortsByLengthAndKeepsCopiesInTheOrderGiven) {
  const TokenizedTexts tokenized =
      TokenizeAll({"c b", "B, a", "z", "b a"}, Tokenizer::kWords);
  EXPECT_THAT(tokenized.source_index, ElementsAre(2, 1, 3, 0));
  EXPECT_THAT(tokenized.words, ElementsAre("z", "b", "a", "c"));
}

TEST(TokenizeTest, IgnoresInputOrderAndThreadCount) {
  Texts texts = RandomTexts(
      {"alphabet ", "Betamax, ", "gamma-ray", "delta... ", "epsilon "}, 2000,
      400);
  const TokenizedTexts expected = TokenizeAll(texts, Tokenizer::kWords);
  std::ranges::shuffle(texts, std::mt19937(2));
  TokenizedTexts found;
  WithThreads(3, [&] { found = TokenizeAll(texts, Tokenizer::kWords); });
  ASSERT_EQ(found.words, expected.words);
  for (size_t i = 0; i < texts.size(); ++i) {
    ASSERT_EQ(found.corpus[i], expected.corpus[i]);
  }
}

TEST(TokenizerNameTest, RoundTrips) {
  for (const Tokenizer known : {Tokenizer::kWords, Tokenizer::kWhitespace}) {
    EXPECT_EQ(ParseTokenizer(TokenizerName(known)).value(), known);
  }
  EXPECT_ERROR(ParseTokenizer("word"), kInvalidArgument, "words or whitespace");
}

}  // namespace
}  // namespace docdyn
