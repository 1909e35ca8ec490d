#include "core/ordering/laplacian.h"

#include "tests/support/support.h"

namespace docdyn {
namespace {

// A path of `length` nodes, and one more that stands alone.
SparseRows PathAndStray(uint32_t length) {
  SparseRows graph;
  for (uint32_t node = 0; node < length; ++node) {
    if (node > 0) graph.entries.push_back({node - 1, 0.5});
    if (node + 1 < length) graph.entries.push_back({node + 1, 0.5});
    graph.EndRow();
  }
  graph.EndRow();
  return graph;
}

TEST(SolveLaplacian, GivesTheKnownHittingTimesOfAPath) {
  constexpr int kLast = 200;
  std::vector<std::optional<double>> fixed(kLast + 2);
  fixed[0] = 0;
  ASSERT_OK_AND_ASSIGN(
      const auto steps,
      SolveLaplacian(PathAndStray(kLast + 1), fixed, 1, IgnoreProgress));
  for (int node = 0; node <= kLast; ++node) {
    EXPECT_NEAR(steps[node].value_or(-1), node * (2 * kLast - node), 0.01);
  }
  EXPECT_FALSE(steps.back());
}

TEST(SolveLaplacian, InterpolatesFixedValues) {
  std::vector<std::optional<double>> fixed(6);
  fixed[0] = 10;
  fixed[3] = 40;
  ASSERT_OK_AND_ASSIGN(const auto values, SolveLaplacian(PathAndStray(5), fixed,
                                                         0, IgnoreProgress));
  const auto near = [](double value) {
    return testing::Optional(testing::DoubleNear(value, 1e-6));
  };
  EXPECT_THAT(values, testing::ElementsAre(10, near(20), near(30), 40, near(40),
                                           std::nullopt));
}

TEST(PlacesByRandomWalk, PutsUnreachableNodesLast) {
  ASSERT_OK_AND_ASSIGN(const std::vector<Place> places,
                       PlacesByRandomWalk(PathAndStray(3), 2, IgnoreProgress));
  const auto at = [](double mean) {
    return testing::Field(&Place::mean, mean);
  };
  EXPECT_THAT(places, testing::ElementsAre(at(2), at(1), at(0), at(3)));
}

}  // namespace
}  // namespace docdyn
