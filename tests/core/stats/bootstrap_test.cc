#include "core/stats/bootstrap.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

namespace docdyn {
namespace {

// The figures are from scipy.stats.bootstrap(method="percentile").
TEST(BootstrapMedian, EqualsSciPy) {
  for (const auto& [count, low] :
       {std::pair(5, 0), {9, 1}, {25, 7}, {101, 40}, {1001, 469}}) {
    std::vector<double> values(count);
    std::iota(values.rbegin(), values.rend(), 0);
    const Estimate median = BootstrapMedian(values);
    EXPECT_EQ(median.value, count / 2);
    EXPECT_EQ(median.low, low);
    EXPECT_EQ(median.high, count - 1 - low);
  }
}

TEST(BootstrapMedian, GivesNoIntervalForFewValues) {
  EXPECT_TRUE(std::isnan(BootstrapMedian({}).value));
  const Estimate median = BootstrapMedian({4, 1, 2, 9});
  EXPECT_EQ(median.value, 3);
  EXPECT_TRUE(std::isnan(median.low) && std::isnan(median.high));
}

TEST(PairedBootstrap, SeesASmallDifferenceThroughLargeSharedNoise) {
  // The differences are 1.5 and -0.5 in turn: mean 0.5, standard error 0.05.
  std::vector<double> table;
  for (int i = 0; i < 400; ++i) {
    const double shared = i * 37 % 101;
    table.insert(table.end(), {shared + (i % 2 == 0 ? 1.5 : -0.5), shared});
  }
  const Estimate difference = PairedBootstrap(table, 2).Difference(0, 1);
  EXPECT_NEAR(difference.value, 0.5, 1e-9);
  EXPECT_NEAR(difference.low, 0.5 - 1.96 * 0.05, 0.012);
  EXPECT_NEAR(difference.high, 0.5 + 1.96 * 0.05, 0.012);
  EXPECT_EQ(PairedBootstrap(table, 2).Difference(1, 0).high, -difference.low);
}

TEST(PairedBootstrap, GivesNoIntervalForFewObservations) {
  EXPECT_TRUE(std::isnan(PairedBootstrap({}, 2).Difference(0, 1).value));
  const Estimate difference = PairedBootstrap({3, 1, 5, 1}, 2).Difference(0, 1);
  EXPECT_EQ(difference.value, 3);
  EXPECT_TRUE(std::isnan(difference.low));
}

}  // namespace
}  // namespace docdyn
