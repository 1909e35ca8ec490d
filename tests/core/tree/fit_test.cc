#include "core/tree/fit.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>

#include "absl/strings/str_cat.h"
#include "core/base/parallel.h"
#include "core/tree/newick.h"
#include "core/tree/phylip_writer.h"
#include "tests/core/distance/checks.h"
#include "tests/core/tree/reference.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

FittedTree Fit(const Table& distances, const FitOptions& options = {}) {
  FittedTree fitted =
      FitTree(ToFloats(distances), options, IgnoreProgress).value();
  EXPECT_TRUE(IsWellFormed(fitted.tree, distances.size()));
  return fitted;
}

// The matrix of the texts that `rows` names, which may repeat.
Table Select(const Table& table, const std::vector<int>& rows) {
  Table selected;
  for (const int row : rows) {
    selected.emplace_back();
    for (const int column : rows) selected.back().push_back(table[row][column]);
  }
  return selected;
}

// Large enough to be shared among threads, and far from any tree.
DistanceMatrix LargeMatrix(size_t size) {
  std::mt19937 random(7);
  std::vector<std::array<int, 3>> points(size);
  for (auto& point : points) {
    for (int& coordinate : point) coordinate = random() % 1000;
  }
  Table table(size, std::vector<double>(size));
  for (size_t a = 0; a < size; ++a) {
    const int* from = points[a].data();
    for (size_t b = 0; b < size; ++b) {
      const int* to = points[b].data();
      table[a][b] = std::abs(from[0] - to[0]) + std::abs(from[1] - to[1]) +
                    std::abs(from[2] - to[2]);
    }
  }
  return ToIntegers(table);
}

TEST(FitTreeTest, GivesThePapersFigure) {
  const FittedTree fitted =
      Fit({{0, 10, 12, 13}, {10, 0, 15, 16}, {12, 15, 0, 1}, {13, 16, 1, 0}});
  const Tree rooted = Reroot(fitted.tree, 0);
  EXPECT_THAT(DocumentDepths(rooted), testing::ElementsAre(0, 10, 12, 13));
  EXPECT_THAT(rooted.length,
              testing::UnorderedElementsAre(0, 0, 3.5, 6.5, 8.5, 0, 1));
  EXPECT_EQ(fitted.quality.sum_of_squares, 0);
}

TEST(FitTreeTest, DefinesTheSmallestTrees) {
  for (const Table& distances :
       std::vector<Table>{{{0}},
                          {{0, 0}, {0, 0}},
                          {{0, 7}, {7, 0}},
                          {{0, 0, 4}, {0, 0, 4}, {4, 4, 0}},
                          {{0, 3, 4}, {3, 0, 5}, {4, 5, 0}}}) {
    const FittedTree fitted = Fit(distances);
    EXPECT_EQ(PathLengths(fitted.tree), distances);
    EXPECT_EQ(fitted.quality.sum_of_squares, 0);
    EXPECT_EQ(std::isnan(fitted.quality.average_percent_standard_deviation),
              distances.size() < 3);
  }
  EXPECT_ERROR(FitTree(ToFloats({}), {}, IgnoreProgress), kInvalidArgument,
               "at least one");
}

TEST(FitTreeTest, RecoversAdditiveDistancesExactly) {
  std::mt19937 random(1);
  for (const int leaves : {4, 5, 9, 16, 17, 33, 80, 300}) {
    for (const Tree& tree :
         {RandomTree(leaves, random), RandomTree(leaves, random, 5),
          Caterpillar(leaves)}) {
      const Table distances = PathLengths(tree);
      EXPECT_TRUE(PathLengths(Fit(distances, {.effort = 0.1}).tree) ==
                  distances)
          << leaves;
    }
  }
}

TEST(FitTreeTest, EqualsExhaustiveSearchUpToSevenLeaves) {
  std::mt19937 random(2);
  for (int leaves = 4; leaves <= 7; ++leaves) {
    const std::vector<Tree> topologies = AllTopologies(leaves);
    for (int trial = 0; trial < 30; ++trial) {
      const Table distances = NoisyDistances(leaves, 1 + trial % 5 * 4, random);
      const AnyMatrix matrix = ToFloats(distances);
      const FitOptions options = {.power = 2.0 - trial % 3};
      double least = HUGE_VAL;
      for (const Tree& shape : topologies) {
        least =
            std::min(least, FitLengths(matrix, shape, options, IgnoreProgress)
                                ->quality.sum_of_squares);
      }
      EXPECT_NEAR(Fit(distances, options).quality.sum_of_squares, least,
                  1e-6 * least + 1e-12)
          << leaves << " leaves, trial " << trial;
    }
  }
}

// What PHYLIP's fitch prints and writes, with global rearrangements.
FittedTree RunFitch(const Table& distances, int power) {
  const TempFolder folder;
  const auto labels = NumberedLabels(distances.size());
  const DistanceMatrix matrix = ToIntegers(distances);
  EXPECT_OK(WritePhylipMatrix(
      MatrixStream::Of(matrix), labels, [&](absl::string_view text) {
        return WriteFile(folder.path() / "infile", text);
      }));
  folder.Write("keys", absl::StrCat("G\nP\n", power, "\nY\n"));
  EXPECT_EQ(
      std::system(absl::StrCat("cd '", folder.path().string(),
                               "' && /usr/lib/phylip/bin/fitch <keys >log")
                      .c_str()),
      0);
  const std::string report = ReadFile(folder.path() / "outfile").value();
  const auto figure = [&](const std::string& name) {
    const size_t at = report.rfind(name);
    return at == std::string::npos ? NAN
                                   : std::stod(report.substr(at + name.size()));
  };
  return {
      ParseNewick(ReadFile(folder.path() / "outtree").value(), labels).value(),
      {figure("Sum of squares ="), figure("percent standard deviation =")}};
}

TEST(FitTreeTest, IsNoWorseThanFitchAndReportsAsItDoes) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 12; ++trial) {
    SCOPED_TRACE(trial);
    const int power = 2 - trial % 3;
    const FitOptions options = {.power = static_cast<double>(power)};
    const Table distances = NoisyDistances(8 + trial, 0.3 + trial % 4, random);
    const FittedTree theirs = RunFitch(distances, power);
    const double printed = theirs.quality.sum_of_squares;
    EXPECT_LE(Fit(distances, options).quality.sum_of_squares,
              printed * (1 + 1e-6) + 1e-5);

    // fitch stops a little short of the best lengths for its own topology.
    ASSERT_OK_AND_ASSIGN(
        const FittedTree refitted,
        FitLengths(ToFloats(distances), theirs.tree, options, IgnoreProgress));
    EXPECT_NEAR(refitted.quality.sum_of_squares, printed, 1e-3 * printed);
    EXPECT_THAT(refitted.quality.average_percent_standard_deviation,
                testing::NanSensitiveDoubleNear(
                    theirs.quality.average_percent_standard_deviation, 0.01));
  }
}

TEST(FitTreeTest, CollapsesDuplicatesAndCountsEachCopy) {
  std::mt19937 random(4);
  // The larger size has too many distinct texts for them to be copied.
  for (const int distinct : {10, 270}) {
    std::vector<int> rows(distinct);
    std::iota(rows.begin(), rows.end(), 0);
    rows.insert(rows.end(), {3, 3, 7, 3});
    const Table distances = Select(NoisyDistances(distinct, 1, random), rows);
    const FittedTree fitted = Fit(distances, {.effort = 0.1});
    const std::vector<double> depths = DocumentDepths(Reroot(fitted.tree, 7));
    for (size_t at = 0; at < rows.size(); ++at) {
      EXPECT_EQ(depths[at], depths[rows[at]]);
    }
    EXPECT_NEAR(
        fitted.quality.sum_of_squares / SumOfSquares(fitted.tree, distances, 2),
        1, 1e-6);
    EXPECT_NEAR(fitted.quality.percent_deviation /
                    SumOfSquares(fitted.tree, distances, 1),
                50, 1e-4);
  }
}

TEST(FitTreeTest, KeepsUnequalRowsAtDistanceZeroTogether) {
  const Table distances = {
      {0, 0, 6, 9}, {0, 0, 8, 7}, {6, 8, 0, 5}, {9, 7, 5, 0}};
  const FittedTree fitted = Fit(distances);
  EXPECT_NEAR(PathLengths(fitted.tree)[0][1], 0, 1e-6);
  EXPECT_NEAR(fitted.quality.sum_of_squares,
              SumOfSquares(fitted.tree, distances, 2), 1e-6);
}

TEST(FitTreeTest, DividesByTheLongerText) {
  std::mt19937 random(5);
  const Table raw = NoisyDistances(21, 1, random);
  std::vector<uint32_t> lengths(raw.size());
  for (uint32_t& length : lengths) length = 200 + random() % 200;
  Table divided = raw;
  for (size_t a = 0; a < raw.size(); ++a) {
    for (size_t b = 0; b < raw.size(); ++b) {
      divided[a][b] /= std::max(lengths[a], lengths[b]);
    }
  }
  EXPECT_EQ(FitTree(ToIntegers(raw), lengths, {}, IgnoreProgress)->tree,
            Fit(divided).tree);

  const Table two_empty = {{0, 0, 4}, {0, 0, 4}, {4, 4, 0}};
  EXPECT_EQ(
      PathLengths(
          FitTree(ToIntegers(two_empty), {0, 0, 4}, {}, IgnoreProgress)->tree),
      (Table{{0, 0, 1}, {0, 0, 1}, {1, 1, 0}}));
}

TEST(FitTreeTest, IsTheSameForAnyEntryTypeAndUnit) {
  std::mt19937 random(6);
  const Table distances = NoisyDistances(37, 1, random);
  const Tree wanted = Fit(distances).tree;
  for (const bool wide : {false, true}) {
    EXPECT_EQ(
        FitTree(ToIntegers(distances, wide), {}, {}, IgnoreProgress)->tree,
        wanted);
  }
  for (const double unit : {0x1p-100, 0x1p100}) {
    Table scaled = distances;
    for (auto& row : scaled) {
      for (double& entry : row) entry *= unit;
    }
    EXPECT_NEAR(SumOfSquares(Fit(scaled).tree, scaled, 2),
                SumOfSquares(wanted, distances, 2), 1e-6);
  }
}

TEST(FitTreeTest, IsTheSameForAnyOrderOfTheRows) {
  std::mt19937 random(7);
  for (const int size : {40, 300}) {
    const Table distances = NoisyDistances(size, 3, random);
    std::vector<int> rows(size);
    std::iota(rows.begin(), rows.end(), 0);
    std::ranges::shuffle(rows, random);
    Tree tree = Fit(Select(distances, rows), {.effort = 0}).tree;
    for (int32_t& document : tree.document) {
      if (document != Tree::kNone) document = rows[document];
    }
    EXPECT_TRUE(tree == Fit(distances, {.effort = 0}).tree);
    EXPECT_FALSE(tree == Fit(distances, {.seed = 2, .effort = 0}).tree);
  }
}

TEST(FitTreeTest, OrdersIndistinguishableRowsByName) {
  // A duplicate, and three texts that are each other's mirror images.
  const Table distances = {{0, 0, 9, 9, 9},
                           {0, 0, 9, 9, 9},
                           {9, 9, 0, 2, 2},
                           {9, 9, 2, 0, 2},
                           {9, 9, 2, 2, 0}};
  const auto newick = [&](const std::vector<std::string>& names) {
    return FormatNewick(
        FitTree(ToFloats(distances), {}, IgnoreProgress, names)->tree, names);
  };
  EXPECT_EQ(newick({"a", "b", "c", "d", "e"}),
            newick({"b", "a", "e", "c", "d"}));
}

TEST(FitTreeTest, IsTheSameOnEveryInstructionSet) {
  const DistanceMatrix matrix = LargeMatrix(270);
  const std::vector<uint32_t> lengths(270, 3000);
  for (const double power : {2.0, 1.3}) {
    const auto fit = [&] {
      return FitTree(matrix, lengths, {.power = power, .effort = 0.05},
                     IgnoreProgress)
          .value();
    };
    const FittedTree wanted = fit();
    OnEveryTarget([&] {
      const FittedTree fitted = fit();
      EXPECT_TRUE(fitted.tree == wanted.tree);
      EXPECT_EQ(fitted.quality.sum_of_squares, wanted.quality.sum_of_squares);
    });
  }
}

TEST(FitTreeTest, IsTheSameOnAnyNumberOfThreads) {
  const DistanceMatrix matrix = LargeMatrix(1300);
  const auto fit = [&] {
    return FitTree(matrix, {}, {.effort = 0}, IgnoreProgress).value().tree;
  };
  const Tree wanted = fit();
  for (const int threads : {2, 7}) {
    WithThreads(threads, [&] { EXPECT_TRUE(fit() == wanted); });
  }
}

TEST(FitTreeTest, ReportsProgressAndStopsWhenAsked) {
  const DistanceMatrix matrix = LargeMatrix(1100);
  for (const size_t allowed : {0, 1, 2, 3, 4}) {
    std::vector<double> shares;
    const ProgressFn progress = [&](double share) {
      shares.push_back(share);
      return shares.size() > allowed ? absl::CancelledError("enough")
                                     : absl::OkStatus();
    };
    WithThreads(2, [&] {
      EXPECT_ERROR(FitTree(matrix, {}, {}, progress), kCancelled, "enough");
    });
    EXPECT_EQ(shares.size(), allowed + 1);
    EXPECT_TRUE(std::ranges::is_sorted(shares));
    EXPECT_EQ(shares.back() > 0, allowed > 0);
    EXPECT_LT(shares.back(), 1);
  }
}

TEST(FitTreeTest, RefusesOptionsOutOfRange) {
  EXPECT_ERROR(CheckFitOptions({.power = -1}), kInvalidArgument, "power");
  EXPECT_ERROR(CheckFitOptions({.power = NAN}), kInvalidArgument, "power");
  EXPECT_ERROR(FitTree(ToFloats({{0}}), {.effort = 1e9}, IgnoreProgress),
               kInvalidArgument, "effort");
}

TEST(FitTreeTest, NeedsLittleMemoryBesidesALargeMatrix) {
  constexpr double kTexts = 100'000;
  EXPECT_LT(EstimateFitBytes(kTexts) / (kTexts * kTexts), 0.1);
}

}  // namespace
}  // namespace docdyn
