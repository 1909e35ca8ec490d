#include "core/ordering/figures.h"

#include <cmath>
#include <string>
#include <vector>

#include "tests/core/ordering/versions.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

Square ClosenessOf(const std::vector<std::string>& texts) {
  const OrderedCluster cluster(texts);
  const auto series =
      FindSeries(cluster.spans(), cluster.tokens().words, IgnoreProgress);
  return FigureCloseness(texts.size(), series.value(), IgnoreProgress).value();
}

TEST(FigureCloseness, ComparesFiguresByTheirRanks) {
  const Square closeness =
      ClosenessOf({"at 9.5n x", "at 10n y", "at 800n z", "near 10n w"});
  const double mean = (2 * std::log(1.5) + std::log(2.5)) / 3;
  EXPECT_NEAR(closeness[0][1], mean - std::log(1.5), 1e-6);
  EXPECT_NEAR(closeness[2][1], mean - std::log(1.5), 1e-6);
  EXPECT_NEAR(closeness[0][2], mean - std::log(2.5), 1e-6);
  EXPECT_EQ(closeness[2][0], closeness[0][2]);
  EXPECT_EQ(closeness[1][3], 0);
}

TEST(FigureCloseness, KeepsUnitsApart) {
  const Square closeness = ClosenessOf({"1kg", "2km", "3rd"});
  EXPECT_THAT(absl::MakeSpan(closeness[0], 9), testing::Each(0));
}

TEST(FigureCloseness, RanksFiguresTooLargeForADouble) {
  const Square closeness = ClosenessOf({"1", "2", std::string(400, '9')});
  EXPECT_GT(closeness[1][2], closeness[0][2]);
}

TEST(FigureCloseness, ReadsSigns) {
  const Square closeness = ClosenessOf({"-9", "1", "8"});
  EXPECT_GT(closeness[1][0], closeness[2][0]);
}

}  // namespace
}  // namespace docdyn
