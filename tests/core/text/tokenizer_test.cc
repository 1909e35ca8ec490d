#include "core/text/tokenizer.h"

#include <algorithm>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/base/parallel.h"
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
            "the|us|paid|1000|he|said");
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
  const Texts texts =
      RandomTexts({"a", "A", "-", ".", "'", " ", " ", "\n", "é", "\u0301", "北",
                   "ไทย", "—", "½", "カ", "\u200D", "Longish"},
                  500, 40);
  const TokenizedTexts tokenized = TokenizeAll(texts, Tokenizer::kWords);
  for (size_t i = 0; i < texts.size(); ++i) {
    Texts expected;
    SplitWords(texts[tokenized.source_index[i]], Tokenizer::kWords,
               [&](absl::string_view word) { expected.emplace_back(word); });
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
