#include "core/summary/centroid.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <random>
#include <vector>

#include "core/text/token_corpus.h"

namespace docdyn {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using Words = std::vector<Token>;
using Weights = std::map<Token, double>;

Words Range(Token first, size_t count) {
  Words words(count);
  for (Token& word : words) word = first++;
  return words;
}

std::vector<uint32_t> Choose(const std::vector<Words>& sentences,
                             const std::vector<double>& idf, size_t limit) {
  return ChooseSentences({sentences.begin(), sentences.end()}, idf, limit,
                         [] { return true; });
}

Weights TfIdf(const std::vector<Words>& sentences,
              const std::vector<double>& idf) {
  Weights weights;
  for (const Words& sentence : sentences) {
    for (const Token word : sentence) weights[word] += idf[word];
  }
  return weights;
}

double DotProduct(const Weights& a, Weights b) {
  double sum = 0;
  for (const auto& [word, weight] : a) sum += weight * b[word];
  return sum;
}

// MEAD's rule, written out plainly.
std::vector<uint32_t> NaiveChoice(const std::vector<Words>& sentences,
                                  const std::vector<double>& idf) {
  Weights centroid = TfIdf(sentences, idf);
  std::vector<double> values;
  for (const auto& [word, value] : centroid) values.push_back(value);
  std::ranges::sort(values, std::greater());
  const double eighth = values[std::min<size_t>(7, values.size() - 1)];
  std::vector<double> sums;
  for (const Words& sentence : sentences) {
    sums.push_back(0);
    for (const Token word : sentence) {
      const double value = centroid[word];
      if (value > 3 || value >= eighth) sums.back() += value;
    }
  }
  std::multimap<double, uint32_t, std::greater<>> by_score;
  for (uint32_t i = 0; i < sums.size(); ++i) {
    const double score =
        sums[i] / std::ranges::max(sums) + 1 / std::sqrt(i + 1);
    by_score.emplace(sentences[i].size() < 9 ? 0 : score, i);
  }
  std::vector<uint32_t> chosen;
  for (const auto& [score, i] : by_score) {
    const Weights a = TfIdf({sentences[i]}, idf);
    if (std::ranges::all_of(chosen, [&](uint32_t j) {
          const Weights b = TfIdf({sentences[j]}, idf);
          return DotProduct(a, b) <
                 0.7 * std::sqrt(DotProduct(a, a) * DotProduct(b, b));
        })) {
      chosen.push_back(i);
    }
  }
  return chosen;
}

TEST(ChooseSentences, WeighsContentPlaceLengthAndRepetition) {
  std::vector<double> idf(100, 0.1);
  std::fill(idf.begin() + 50, idf.end(), 4);
  const std::vector<Words> sentences = {
      Range(90, 8),   // Too short to score.
      Range(0, 10),   // 0 + 0.71
      Range(50, 10),  // 1 + 0.58
      Range(50, 10),  // A repeat.
      Range(70, 10),  // 0.5 + 0.45
  };
  EXPECT_THAT(Choose(sentences, idf, 9), ElementsAre(2, 4, 1, 0));
  EXPECT_THAT(Choose(sentences, idf, 2), ElementsAre(2, 4));
  EXPECT_THAT(Choose({}, idf, 2), ElementsAre());
}

TEST(ChooseSentences, EqualsTheRuleWrittenPlainly) {
  std::mt19937 random(2);
  for (int round = 0; round < 200; ++round) {
    // Multiples of a power of two are summed exactly in any order.
    std::vector<double> idf(3 + random() % 60);
    for (double& value : idf)
      value = static_cast<double>(1 + random() % 99) / 64;
    std::vector<Words> sentences(1 + random() % 12);
    for (Words& sentence : sentences) {
      sentence.resize(1 + random() % 20);
      for (Token& word : sentence) word = random() % idf.size();
    }
    ASSERT_EQ(Choose(sentences, idf, 99), NaiveChoice(sentences, idf)) << round;
  }
}

TEST(ChooseSentences, ALongSearchCanBeStopped) {
  std::vector<Words> sentences(5000);
  for (Token i = 0; i < sentences.size(); ++i) sentences[i] = {i};
  const std::vector<double> idf(sentences.size(), 1);
  EXPECT_EQ(Choose(sentences, idf, 9999).size(), sentences.size());
  EXPECT_LT(ChooseSentences({sentences.begin(), sentences.end()}, idf, 9999,
                            [] { return false; })
                .size(),
            1000);
}

TEST(InverseDocumentFrequencies, CountsEachDocumentOnce) {
  const Words common = {0, 0};
  const Words rare = {1, 0, 1};
  const std::vector<Sentences> documents = {{common}, {rare, rare}, {common}};
  EXPECT_THAT(InverseDocumentFrequencies(documents, 2),
              ElementsAre(DoubleNear(std::log(4.0 / 3), 1e-6),
                          DoubleNear(std::log(4.0), 1e-6)));
}

}  // namespace
}  // namespace docdyn
