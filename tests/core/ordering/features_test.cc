#include "core/ordering/features.h"

#include <cmath>
#include <map>
#include <random>
#include <vector>

#include "tests/support/support.h"

namespace docdyn {
namespace {

using Words = std::vector<Token>;

// The definition, computed directly.
double ReferenceCosine(const std::vector<Words>& texts, size_t length, size_t a,
                       size_t b) {
  std::map<Words, std::map<size_t, double>> weights;
  for (size_t text = 0; text < texts.size(); ++text) {
    for (size_t i = 0; i + length <= texts[text].size(); ++i) {
      const auto start = texts[text].begin() + i;
      weights[Words(start, start + length)].emplace(text,
                                                    1 + 1.5 / (1 + i / 40.0));
    }
  }
  double ab = 0;
  double aa = 0;
  double bb = 0;
  for (auto& [feature, holders] : weights) {
    const double rarity = std::log((texts.size() + 1.0) / holders.size());
    ab += rarity * holders[a] * holders[b];
    aa += rarity * holders[a] * holders[a];
    bb += rarity * holders[b] * holders[b];
  }
  return ab == 0 ? 0 : ab / std::sqrt(aa * bb);
}

TEST(FindFeatures, GivesTheMeanOfTwoCosines) {
  constexpr Token kVocabulary = 15;
  std::mt19937 random(2);
  std::vector<Words> texts;
  for (const size_t length : {0, 1, 2, 9, 30, 30, 80}) {
    for (Token& word : texts.emplace_back(length))
      word = random() % kVocabulary;
  }
  ASSERT_OK_AND_ASSIGN(
      const Features found,
      FindFeatures(std::vector<TokenSpan>(texts.begin(), texts.end()),
                   kVocabulary, IgnoreProgress));
  const SparseRows& features = found.shared;
  std::map<std::pair<size_t, size_t>, double> products;
  for (size_t feature = 0; feature < features.size(); ++feature) {
    EXPECT_GE(features[feature].size(), 2);
    for (const Weighted a : features[feature]) {
      for (const Weighted b : features[feature]) {
        products[{a.index, b.index}] += a.weight * b.weight;
      }
    }
  }
  for (size_t a = 0; a < texts.size(); ++a) {
    for (size_t b = 0; b < a; ++b) {
      const double wanted =
          (ReferenceCosine(texts, 1, a, b) + ReferenceCosine(texts, 2, a, b)) /
          2;
      EXPECT_NEAR((products[{a, b}]), wanted, 1e-5) << a << " " << b;
    }
  }
}

}  // namespace
}  // namespace docdyn
