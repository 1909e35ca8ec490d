#include "core/distance/all_pairs.h"

#include <algorithm>
#include <random>
#include <vector>

#include "core/base/parallel.h"
#include "tests/core/distance/checks.h"
#include "tests/core/distance/sample_texts.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

// Checks every `stride`th row and column, on each instruction set.
void ExpectNaiveMatrix(const std::vector<Text>& texts, size_t stride = 1) {
  const TokenCorpus corpus = CorpusOf(texts);
  const DistanceMatrix matrix = AllPairsDistances(corpus);
  ASSERT_EQ(matrix.rows(), texts.size());
  ASSERT_EQ(matrix.columns(), texts.size());
  for (size_t a = 0; a < texts.size(); a += stride) {
    for (size_t b = 0; b < texts.size(); ++b) {
      const uint32_t expected = a == b ? 0 : NaiveDistance(texts[a], texts[b]);
      ASSERT_EQ(matrix.At(a, b), expected) << a << ", " << b;
      ASSERT_EQ(matrix.At(b, a), expected) << b << ", " << a;
    }
  }
  OnEveryTarget(
      [&] { EXPECT_TRUE(SameMatrix(AllPairsDistances(corpus), matrix)); });
}

TEST(AllPairsTest, TheSmallestClusters) {
  ExpectNaiveMatrix({});
  ExpectNaiveMatrix({{}});
  ExpectNaiveMatrix({{7}});
  ExpectNaiveMatrix({{}, {}});
  ExpectNaiveMatrix({{1, 2, 3}, {}, {1, 3}, {1, 2, 3}});
}

TEST(AllPairsTest, SizesAroundTheEdgeOfAPanel) {
  for (const size_t count : {511, 512, 513, 1030}) {
    ExpectNaiveMatrix(SampleTexts(count, 60).Unrelated(count, 8, 40), 17);
  }
}

TEST(AllPairsTest, ThreadsShareTheWorkUntilItIsStopped) {
  const TokenCorpus corpus = CorpusOf(SampleTexts(1, 60).Unrelated(1030, 8, 9));
  const DistanceMatrix serial = AllPairsDistances(corpus);
  WithThreads(2, [&] {
    EXPECT_TRUE(SameMatrix(AllPairsDistances(corpus), serial));
    int calls = 0;
    const auto stop_second = [&](double /*fraction*/) {
      return ++calls == 2 ? absl::CancelledError() : absl::OkStatus();
    };
    EXPECT_EQ(AllPairsDistances(corpus, stop_second).status(),
              absl::CancelledError());
    EXPECT_EQ(calls, 2);
  });
}

TEST(AllPairsTest, AnyOrderWithDuplicatesAndEmptyTexts) {
  std::vector<Text> texts = SampleTexts(1, 3).Unrelated(900, 0, 30);
  std::ranges::shuffle(texts, std::mt19937(1));
  ExpectNaiveMatrix(texts, 11);
}

TEST(AllPairsTest, AFewLongTextsAmongShortOnes) {
  SampleTexts sample(2, 300);
  std::vector<Text> texts = sample.Unrelated(490, 10, 50);
  for (const Text& text : sample.Unrelated(30, 100, 2000)) {
    texts.push_back(text);
  }
  ExpectNaiveMatrix(texts, 37);
}

TEST(AllPairsTest, LongVersions) {
  ExpectNaiveMatrix(SampleTexts(3, 900).Versions(12, 3000, 8, 60), 4);
}

TEST(AllPairsTest, ManyLongVersions) {
  ExpectNaiveMatrix(SampleTexts(4, 900).Versions(200, 1550, 1, 5), 200);
}

TEST(AllPairsTest, TokensOfAnySize) {
  ExpectNaiveMatrix({{255, 256, 65'535},
                     {65'536, 256, 4'000'000'000, 255},
                     {4'000'000'000, 1 << 22, 65'536, 255, (1 << 22) - 1}});
}

TEST(AllPairsTest, DistancesPastSixteenBits) {
  Text nearly_ones(70'000, 1);
  nearly_ones[40'000] = 3;
  const DistanceMatrix matrix = AllPairsDistances(
      CorpusOf({Text(70'000, 1), {2, 2}, nearly_ones, Text(69'000, 2)}));
  ASSERT_TRUE(matrix.wide());
  EXPECT_EQ(matrix.At(0, 1), 70'000);
  EXPECT_EQ(matrix.At(0, 2), 1);
  EXPECT_EQ(matrix.At(3, 0), 70'000);
  EXPECT_EQ(matrix.At(1, 3), 68'998);
}

}  // namespace
}  // namespace docdyn
