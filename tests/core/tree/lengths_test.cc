#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/tree/fit.h"
#include "tests/core/tree/reference.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

void ExpectBestLengths(const Tree& shape, const Table& distances,
                       double power) {
  ASSERT_OK_AND_ASSIGN(
      const FittedTree fitted,
      FitLengths(ToFloats(distances), shape, {.power = power}, IgnoreProgress));
  ASSERT_TRUE(IsWellFormed(fitted.tree, distances.size()));
  const Tree wanted = WithBestLengths(shape, distances, power);
  const double least = SumOfSquares(wanted, distances, power);
  EXPECT_NEAR(SumOfSquares(fitted.tree, distances, power), least,
              1e-8 * least + 1e-12);
  EXPECT_NEAR(fitted.quality.sum_of_squares, least, 1e-6 * least + 1e-12);
  const Table paths = PathLengths(fitted.tree);
  const Table wanted_paths = PathLengths(wanted);
  for (size_t a = 0; a < paths.size(); ++a) {
    for (size_t b = 0; b < a; ++b) {
      ASSERT_NEAR(paths[a][b], wanted_paths[a][b], 1e-4 * distances[a][b]);
    }
  }
}

// A topology that has nothing to do with the distances holds many branches at
// zero, and a search would hide a solver that got those wrong.
TEST(FitLengthsTest, MatchesLawsonAndHansonOnUnsearchedTopologies) {
  std::mt19937 random(1);
  for (int leaves = 2; leaves <= 20; ++leaves) {
    for (const double power : {0.0, 1.0, 2.0, 2.7}) {
      SCOPED_TRACE(testing::Message() << leaves << " leaves, power " << power);
      const Table distances = NoisyDistances(leaves, leaves % 3, random);
      ExpectBestLengths(RandomTree(leaves, random), distances, power);
    }
  }
}

TEST(FitLengthsTest, KeepsForksOfManyBranches) {
  std::mt19937 random(2);
  for (int leaves = 4; leaves <= 20; ++leaves) {
    SCOPED_TRACE(leaves);
    const Table distances = NoisyDistances(leaves, 0.5, random);
    ExpectBestLengths(RandomTree(leaves, random, 6), distances, 2);
  }
}

TEST(FitLengthsTest, BearsWeightsThatSpanEightOrdersOfMagnitude) {
  std::mt19937 random(3);
  constexpr int kLeaves = 12;
  for (int trial = 0; trial < 20; ++trial) {
    SCOPED_TRACE(trial);
    Table distances(kLeaves, std::vector<double>(kLeaves));
    for (int a = 0; a < kLeaves; ++a) {
      for (int b = 0; b < a; ++b) {
        distances[a][b] = distances[b][a] =
            (1 + random() % 9) << (a / 2 == b / 2 ? 0 : 8 + random() % 4);
      }
    }
    ExpectBestLengths(
        trial % 2 == 0 ? RandomTree(kLeaves, random) : Caterpillar(kLeaves),
        distances, 2);
  }
}

// More pairs than the solver keeps weights for.
TEST(FitLengthsTest, SolvesALargeTreeExactly) {
  constexpr int kLeaves = 6200;
  // Leaves hang by a branch of one from a stem, one apart.
  std::vector<uint16_t> by_gap(2 * kLeaves);
  for (int at = 0; at < 2 * kLeaves; ++at) {
    by_gap[at] = at == kLeaves ? 0 : std::abs(at - kLeaves) + 2;
  }
  Matrix<uint16_t> distances(kLeaves, kLeaves);
  for (int leaf = 0; leaf < kLeaves; ++leaf) {
    std::copy_n(&by_gap[kLeaves - leaf], kLeaves, distances.Row(leaf));
  }
  ASSERT_OK_AND_ASSIGN(const FittedTree fitted,
                       FitLengths(std::move(distances), Caterpillar(kLeaves),
                                  {}, IgnoreProgress));
  const std::vector<double> depths = DocumentDepths(Reroot(fitted.tree, 0));
  for (int leaf = 1; leaf < kLeaves; ++leaf) {
    ASSERT_NEAR(depths[leaf], leaf + 2, 1e-4);
  }
}

TEST(FitLengthsTest, JoinsDuplicatesThatTheTreeParts) {
  const Table distances = {
      {0, 5, 7, 0}, {5, 0, 6, 5}, {7, 6, 0, 7}, {0, 5, 7, 0}};
  ASSERT_OK_AND_ASSIGN(
      const FittedTree fitted,
      FitLengths(ToFloats(distances), Caterpillar(4), {}, IgnoreProgress));
  EXPECT_NEAR(PathLengths(fitted.tree)[0][3], 0, 1e-6);
  EXPECT_NEAR(fitted.quality.sum_of_squares,
              SumOfSquares(fitted.tree, distances, 2), 1e-6);
}

}  // namespace
}  // namespace docdyn
