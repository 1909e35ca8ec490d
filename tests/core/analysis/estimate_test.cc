#include "core/analysis/estimate.h"

#include <gtest/gtest.h>

#include <cstdint>
#include <string>

#include "core/analysis/method.h"
#include "core/analysis/options.h"

namespace docdyn {
namespace {

constexpr uint64_t kArticleBytes = 1800;

constexpr uint64_t kArticleWords = 300;

TEST(ClusterSize, CountsWordsWithAndWithoutSpaces) {
  std::string text;
  for (int i = 0; i < 100; ++i) text += "grüße  an 東京\n";
  EXPECT_EQ(ClusterSize::CountWords(text), 400);
}

TEST(EstimateCost, CountsOnlyTheMatricesThatAreNeeded) {
  const auto cost = [](const AnalysisOptions& options,
                       uint64_t longest = 8 * kArticleWords) {
    return EstimateCost(
        {100'000, 100'000 * kArticleBytes, 100'000 * kArticleWords, longest},
        options);
  };
  constexpr uint64_t kMatrixBytes = 20'000'000'000;
  EXPECT_EQ(cost({}).matrix_bytes, kMatrixBytes);
  EXPECT_EQ(cost({}, 1'000'000).matrix_bytes, 2 * kMatrixBytes);
  EXPECT_EQ(cost({.methods = PaperMethods()}).matrix_bytes, 8 * kMatrixBytes);
  const ClusterCost oov = cost({.methods = *ParseMethods({"oov"})});
  EXPECT_EQ(oov.matrix_bytes, 0);
  EXPECT_EQ(oov.distance_seconds, 0);
  EXPECT_LT(oov.memory_bytes(), kMatrixBytes);
}

}  // namespace
}  // namespace docdyn
