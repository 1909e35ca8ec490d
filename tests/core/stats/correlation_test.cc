#include "core/stats/correlation.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <random>
#include <vector>

namespace docdyn {
namespace {

double NaiveTau(const std::vector<double>& x, const std::vector<double>& y) {
  const auto sign = [](double d) { return d == 0 ? 0 : std::copysign(1, d); };
  double product = 0;
  double x_pairs = 0;
  double y_pairs = 0;
  for (size_t i = 0; i < x.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      product += sign(x[i] - x[j]) * sign(y[i] - y[j]);
      x_pairs += std::abs(sign(x[i] - x[j]));
      y_pairs += std::abs(sign(y[i] - y[j]));
    }
  }
  return product / std::sqrt(x_pairs * y_pairs);
}

std::vector<double> Series(int count, const std::function<int(int)>& term) {
  std::vector<double> values(count);
  for (int i = 0; i < count; ++i) values[i] = term(i);
  return values;
}

TEST(KendallTau, EqualsTheDefinition) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    const int count = static_cast<int>(random() % 70);
    const auto draw = [&] {
      const auto levels = 1 + random() % 100;
      return Series(count, [&](int) { return random() % levels; });
    };
    const std::vector<double> x = draw();
    const std::vector<double> y = draw();
    const Correlation found = KendallTau(x, y);
    EXPECT_EQ(found.count, count);
    if (const double wanted = NaiveTau(x, y); std::isnan(wanted)) {
      EXPECT_TRUE(std::isnan(found.tau) && std::isnan(found.p));
    } else {
      EXPECT_NEAR(found.tau, wanted, 1e-12);
      EXPECT_TRUE(found.p > 0 && found.p <= 1) << found.p;
    }
  }
}

TEST(PartialOrder, HasTheTauAndVarianceOfItsDefinition) {
  const std::vector<PartialOrder::Range<int>> ranges = {
      {0, 1, 9}, {1, 2, 2}, {2, 3, 5}, {3, 5, 6}, {4, 8, 12}, {5, 11, 11}};
  const auto excess = [&](const std::vector<uint32_t>& ranks) {
    double sum = 0;
    for (const auto& a : ranges) {
      for (const auto& b : ranges) {
        if (a.last < b.first)
          sum +=
              (ranks[a.item] < ranks[b.item]) - (ranks[a.item] > ranks[b.item]);
      }
    }
    return sum;
  };
  std::vector<uint32_t> ranks = {1, 2, 2, 4, 5, 6};
  double squares = 0;
  int orders = 0;
  do {
    squares += excess(ranks) * excess(ranks);
    ++orders;
  } while (std::ranges::next_permutation(ranks).found);
  const Correlation found = PartialOrder(ranges).Correlate(ranks);
  EXPECT_NEAR(found.tau, excess(ranks) / std::sqrt(9 * 14), 1e-12);
  EXPECT_NEAR(found.p,
              std::erfc(excess(ranks) / std::sqrt(2 * squares / orders)) / 2,
              1e-9);
}

TEST(KendallTau, ExactPIsTheShareOfOrdersThatDoAsWell) {
  const std::vector<double> x = Series(6, std::identity());
  std::vector<double> y = x;
  std::vector<Correlation> all;
  do {
    all.push_back(KendallTau(x, y));
  } while (std::next_permutation(y.begin(), y.end()));
  for (const Correlation& one : all) {
    const auto as_well = std::ranges::count_if(
        all, [&](const Correlation& other) { return other.tau >= one.tau; });
    EXPECT_NEAR(one.p, static_cast<double>(as_well) / 720, 1e-12);
  }
}

// The figures are from scipy.stats.kendalltau(alternative="greater").
TEST(KendallTau, EqualsSciPy) {
  const auto expect = [](int count, const std::function<int(int)>& x,
                         const std::function<int(int)>& y, double tau,
                         double p) {
    const Correlation found = KendallTau(Series(count, x), Series(count, y));
    EXPECT_NEAR(found.tau, tau, 1e-9) << count;
    EXPECT_NEAR(found.p / p, 1, 1e-6) << count;
  };
  const auto same = std::identity();
  const auto stride = [](int step, int count) {
    return [=](int i) { return i * step % count; };
  };
  expect(3, same, [](int i) { return i / 2; }, 0.8164965809, 0.1103356810);
  expect(4, same, same, 1, 0.04166666667);
  expect(10, same, stride(7, 10), 0.2, 0.2421563602);
  expect(
      20, [](int i) { return i / 3; },
      [](int i) { return (i + i * i % 7) / 4; }, 0.8892137158, 3.369050292e-7);
  expect(33, same, stride(2, 33), 0.4848484848, 1.987053875e-5);
  expect(34, same, stride(3, 34), 0.2941176471, 0.007221886006);
  expect(171, same, same, 1, 2.815754983e-84);  // With method="asymptotic".
  expect(200, stride(1, 2), stride(1, 3), 0.005802442736, 0.4654078895);
}

TEST(KendallTau, CountsMorePairsThanFitIn32Bits) {
  const int count = 100'000;
  const Correlation found =
      KendallTau(Series(count, std::identity()), Series(count, std::negate()));
  EXPECT_EQ(found.tau, -1);
  EXPECT_EQ(found.p, 1);
}

}  // namespace
}  // namespace docdyn
