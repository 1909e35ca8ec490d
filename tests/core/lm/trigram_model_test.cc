#include "core/lm/trigram_model.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstddef>
#include <map>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "core/base/file.h"
#include "core/lm/arpa.h"
#include "core/text/token_corpus.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

using testing::ElementsAre;

class Speller {
 public:
  std::vector<Token> Read(const std::string& text) {
    std::vector<Token> tokens;
    std::istringstream stream(text);
    for (std::string word; stream >> word;) {
      const auto [entry, is_new] = tokens_.try_emplace(word, words_.size());
      if (is_new) words_.push_back(word);
      tokens.push_back(entry->second);
    }
    return tokens;
  }

  const std::vector<std::string>& words() const { return words_; }

 private:
  std::map<std::string, Token> tokens_;
  std::vector<std::string> words_;
};

ModelFit FitOf(const std::string& root, const std::string& text) {
  Speller speller;
  const TrigramModel model(speller.Read(root));
  return model.Evaluate(speller.Read(text));
}

std::vector<size_t> CountsOf(const ModelFit& fit) {
  return {fit.oovs, fit.trigram_hits, fit.bigram_hits, fit.unigram_hits};
}

// An ARPA file, read and used as the format defines.
struct ArpaModel {
  using Words = std::vector<std::string>;

  explicit ArpaModel(const std::string& text) {
    std::istringstream file(text.substr(text.rfind("\\1-grams:")));
    size_t order = 0;
    for (std::string line; std::getline(file, line);) {
      if (line.starts_with('\\')) ++order;
      std::istringstream fields(line);
      double log = 0;
      if (!(fields >> log)) continue;
      Words words(order);
      for (std::string& word : words) fields >> word;
      logs[words] = log;
      if (fields >> log) backoffs[words] = log;
    }
  }

  double Log(Words words) const {
    double log = 0;
    for (; !logs.contains(words); words.erase(words.begin())) {
      const auto backoff = backoffs.find({words.begin(), words.end() - 1});
      if (backoff != backoffs.end()) log += backoff->second;
    }
    return log + logs.at(words);
  }

  std::map<Words, double> logs;
  std::map<Words, double> backoffs;
};

TEST(TrigramModel, CountsEachWordAtItsHighestOrder) {
  const std::string root = "rain fell on the town and the river rose";
  EXPECT_THAT(CountsOf(FitOf(root, root)), ElementsAre(0, 7, 1, 1));
  // An unknown word ends the context, and the last bigram is not in the model.
  const ModelFit fit = FitOf(root, "rain fell on one town and river rose");
  EXPECT_THAT(CountsOf(fit), ElementsAre(1, 1, 2, 4));
  EXPECT_DOUBLE_EQ(fit.OovRate(), 1.0 / 8);
  EXPECT_DOUBLE_EQ(fit.TrigramHitRatio(), 1.0 / 7);
  EXPECT_DOUBLE_EQ(fit.UnigramHitRatio(), 4.0 / 7);
}

TEST(TrigramModel, ShortTextsHaveDefinedResults) {
  EXPECT_THAT(CountsOf(FitOf("", "x y")), ElementsAre(2, 0, 0, 0));
  EXPECT_THAT(CountsOf(FitOf("x y", "x y z")), ElementsAre(1, 0, 0, 2));
  EXPECT_TRUE(std::isnan(FitOf("x y", "x y").perplexity));
  EXPECT_TRUE(std::isnan(FitOf("x y z", "").OovRate()));
  EXPECT_TRUE(std::isnan(FitOf("x y z", "w").TrigramHitRatio()));
}

TEST(TrigramModel, PerplexityIsNeverInfinite) {
  std::mt19937 random(1);
  const auto make_text = [&] {
    std::string text = "a";
    for (int i = 0; i < 40; ++i)
      text += {' ', static_cast<char>('a' + random() % 12)};
    return text;
  };
  int undefined = 0;
  for (int i = 0; i < 200; ++i) {
    const std::string root = make_text();
    const double perplexity = FitOf(root, make_text()).perplexity;
    EXPECT_FALSE(std::isinf(perplexity));
    undefined += std::isnan(perplexity) ? 1 : 0;
  }
  EXPECT_GT(undefined, 0);  // Some models do give a word no chance.
}

TEST(TrigramModel, PerplexityOfALongTextDoesNotUnderflow) {
  // Three singletons and three uncounted words leave each 1/6; "t" starts no
  // bigram.
  const std::string text =
      absl::StrJoin(std::vector<std::string>(50'000, "t"), " ");
  EXPECT_NEAR(FitOf("p q r s t", text).perplexity, 6, 1e-5);
}

TEST(Arpa, IsAProbabilityDistributionThatGivesTheSamePerplexity) {
  std::mt19937 random(3);
  const auto skewed_text = [&](size_t length) {
    std::string text;
    for (size_t i = 0; i < length; ++i) {
      const auto range = 2 + random() % 9;
      text += std::to_string(random() % (range * range * range / 3)) + " ";
    }
    return text;
  };
  Speller speller;
  const std::vector<Token> root = speller.Read(skewed_text(1500));
  const TrigramModel model(root);
  const std::vector<std::string> words = speller.words();
  ASSERT_OK_AND_ASSIGN(const std::string text, FormatArpa(model, words));
  const ArpaModel arpa(text);

  for (size_t i = 0; i < 20; ++i) {
    const std::string& first = words[root[i]];
    const std::string& second = words[root[i + 1 + i % 2]];
    double total = std::pow(10, arpa.Log({first, second, "<UNK>"}));
    for (const std::string& word : words) {
      total += std::pow(10, arpa.Log({first, second, word}));
    }
    EXPECT_NEAR(total, 1, 1e-4) << first << " " << second;
  }

  const std::vector<Token> test = speller.Read(skewed_text(300));
  ArpaModel::Words window = {"<UNK>", "<UNK>", "<UNK>"};
  double log = 0;
  for (const Token token : test) {
    const bool known = token < words.size();
    window = {window[1], window[2], known ? words[token] : "<UNK>"};
    if (known) log += arpa.Log(window);
  }
  const ModelFit fit = model.Evaluate(test);
  ASSERT_TRUE(std::isfinite(fit.perplexity));
  EXPECT_NEAR(std::log10(fit.perplexity), -log / fit.hits(), 1e-5);
}

TEST(Arpa, RefusesWhatItCannotHold) {
  Speller speller;
  const TrigramModel tiny(speller.Read("x y"));
  EXPECT_ERROR(FormatArpa(tiny, speller.words()), kInvalidArgument,
               "three words");
  const TrigramModel reserved(speller.Read("x <UNK> y"));
  EXPECT_ERROR(FormatArpa(reserved, speller.words()), kInvalidArgument,
               "<UNK>");
}

std::string GoldenText(const Path& name) {
  return ReadFile(SharedFolder() / "golden/lm" / name).value();
}

TEST(TrigramModel, EqualsTheToolkit) {
  SKIP_WITHOUT_SHARED_DATA();
  const std::vector<std::string> rows =
      absl::StrSplit(GoldenText("expected.tsv"), '\n', absl::SkipEmpty());
  ASSERT_GT(rows.size(), 100);
  for (size_t i = 1; i < rows.size(); ++i) {
    SCOPED_TRACE(rows[i]);
    const std::vector<std::string> cells = absl::StrSplit(rows[i], '\t');
    const ModelFit fit = FitOf(GoldenText(cells[0] + "/" + cells[1] + ".txt"),
                               GoldenText(cells[0] + "/" + cells[2] + ".txt"));
    EXPECT_THAT(CountsOf(fit),
                ElementsAre(std::stoul(cells[4]), std::stoul(cells[6]),
                            std::stoul(cells[7]), std::stoul(cells[8])));
    // The toolkit prints two decimals, and stores its weights in 16 bits.
    const double wanted = std::stod(cells[9]);
    if (std::isfinite(wanted)) {
      EXPECT_NEAR(fit.perplexity, wanted, 0.005 + 1e-4 * wanted);
    } else {
      EXPECT_TRUE(std::isnan(fit.perplexity));
    }
  }
}

TEST(Arpa, EqualsTheToolkit) {
  SKIP_WITHOUT_SHARED_DATA();
  Speller speller;
  const TrigramModel model(speller.Read(GoldenText("figure2/S1.txt")));
  ASSERT_OK_AND_ASSIGN(const std::string text,
                       FormatArpa(model, speller.words()));
  const ArpaModel found(text);
  const ArpaModel wanted(GoldenText("figure2_S1.arpa"));
  for (const auto table : {&ArpaModel::logs, &ArpaModel::backoffs}) {
    ASSERT_EQ((found.*table).size(), (wanted.*table).size());
    for (const auto& [words, log] : wanted.*table) {
      EXPECT_NEAR((found.*table).at(words), log, 1e-4) << words[0];
    }
  }
  EXPECT_TRUE(
      text.starts_with("\\data\\\nngram 1=22\nngram 2=22\nngram 3=22\n"));
}

}  // namespace
}  // namespace docdyn
