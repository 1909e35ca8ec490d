#include "core/distance/tile_plan.h"

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "core/base/parallel.h"
#include "core/distance/all_pairs.h"
#include "core/distance/tile_computer.h"
#include "tests/core/distance/checks.h"
#include "tests/core/distance/sample_texts.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

// As a worker that has seen nothing else would compute it.
absl::StatusOr<std::string> ComputeAlone(const TilePlan& plan, size_t index) {
  const Tile& tile = plan.tiles()[index];
  std::vector<std::string> blocks;
  blocks.reserve(tile.blocks.size());
  for (const uint32_t block : tile.blocks) {
    blocks.push_back(plan.EncodeBlock(block));
  }
  return TileComputer().Compute(tile.layout, std::vector<absl::string_view>(
                                                 blocks.begin(), blocks.end()));
}

DistanceMatrix Collect(const MatrixStream& stream) {
  DistanceMatrix matrix(stream.size, stream.size, stream.wide);
  char* next = matrix.mutable_bytes().data();
  size_t rows = 0;
  EXPECT_OK(stream.read([&](size_t first_row, const DistanceMatrix& band) {
    EXPECT_EQ(first_row, rows);
    rows += band.rows();
    next = std::ranges::copy(band.bytes(), next).out;
    return absl::OkStatus();
  }));
  EXPECT_EQ(rows, stream.size);
  return matrix;
}

void ExpectTilesGiveTheMatrix(const std::vector<Text>& texts) {
  const TokenCorpus corpus = CorpusOf(texts);
  const TilePlan plan(corpus);
  std::vector<std::string> results(plan.tiles().size());
  for (size_t tile = 0; tile < results.size(); ++tile) {
    ASSERT_OK_AND_ASSIGN(results[tile], ComputeAlone(plan, tile));
    EXPECT_OK(plan.CheckResult(tile, results[tile]));
  }
  const auto read = [&](size_t tile) { return results[tile]; };
  ASSERT_OK_AND_ASSIGN(const DistanceMatrix matrix, plan.Assemble(read));
  EXPECT_TRUE(SameMatrix(matrix, AllPairsDistances(corpus)));
  const MatrixStream stream = plan.Stream(read);
  EXPECT_TRUE(SameMatrix(Collect(stream), matrix));
  WithThreads(2, [&] { EXPECT_TRUE(SameMatrix(Collect(stream), matrix)); });
  for (size_t a = 0; a < texts.size(); ++a) {
    const size_t b = (a * 7919 + 1) % texts.size();
    ASSERT_EQ(matrix.At(a, b), NaiveDistance(texts[a], texts[b]));
  }
}

TEST(TilePlanTest, TilesGiveTheMatrix) {
  ExpectTilesGiveTheMatrix({});
  ExpectTilesGiveTheMatrix({{1}});
  std::vector<Text> texts = SampleTexts(1, 3).Unrelated(1300, 0, 60);
  ExpectTilesGiveTheMatrix(texts);
  std::ranges::shuffle(texts, std::mt19937(1));
  ExpectTilesGiveTheMatrix(texts);
}

TEST(TilePlanTest, TilesGiveTheMatrixWhenPanelsAreCut) {
  SampleTexts sample(2, 5000);
  // The second panel's words take several blocks and tiles.
  std::vector<Text> texts = sample.Unrelated(512, 10, 30);
  for (const Text& text : sample.Versions(280, 2000, 1, 3)) {
    texts.push_back(text);
  }
  const TokenCorpus corpus = CorpusOf(texts);
  ASSERT_GT(TilePlan(corpus).block_count(), 2);
  ExpectTilesGiveTheMatrix(texts);
}

TEST(TilePlanTest, TilesGiveAWideMatrix) {
  SampleTexts sample(3, 50);
  std::vector<Text> texts = sample.Unrelated(600, 5, 12);
  texts.push_back(sample.Fresh(66'000));
  ExpectTilesGiveTheMatrix(texts);
}

TEST(TilePlanTest, CopiesAreComputedOnce) {
  std::vector<Text> texts;
  for (const Text& text : SampleTexts(4, 50).Unrelated(20, 5, 40)) {
    texts.insert(texts.end(), 70, text);
  }
  const TokenCorpus corpus = CorpusOf(texts);
  EXPECT_EQ(TilePlan(corpus).tiles().size(), 1);
  ExpectTilesGiveTheMatrix(texts);
}

TEST(TilePlanTest, CutsArticlesIntoManyEvenTiles) {
  const TokenCorpus corpus =
      CorpusOf(SampleTexts(5, 20'000).Unrelated(1000, 500, 700));
  const TilePlan plan(corpus);
  EXPECT_GE(plan.tiles().size(), 16);
  double total = 0;
  for (const Tile& tile : plan.tiles()) total += tile.seconds;
  for (const Tile& tile : plan.tiles()) EXPECT_LT(tile.seconds, total / 12);
  EXPECT_NEAR(EstimateDistanceSeconds(corpus.size(), corpus.token_count()),
              total, total / 4);
}

TEST(TilePlanTest, KeepsTilesAndBlocksOfLongTextsSmall) {
  const TokenCorpus corpus =
      CorpusOf(SampleTexts(6, 20'000).Unrelated(40, 99'000, 100'000));
  const TilePlan plan(corpus);
  for (const Tile& tile : plan.tiles()) EXPECT_LT(tile.seconds, 2);
  for (size_t block = 0; block < plan.block_count(); ++block) {
    EXPECT_LT(plan.EncodeBlock(block).size(), 1'100'000);
  }
}

// Text i is {i % 1000, i / 1000}, so the distances are known without a kernel.
TEST(TilePlanTest, StreamsPastSixteenBitsOfTexts) {
  constexpr size_t kTexts = 66'100;
  TokenCorpus corpus;
  for (Token i = 0; i < kTexts; ++i) corpus.Add({i % 1000, 1000 + i / 1000});
  const TilePlan plan(corpus);
  EXPECT_LT(plan.tiles().size(), 10'000);

  size_t rows = 0;
  const absl::Status status =
      plan.Stream([&](size_t tile) { return ComputeAlone(plan, tile); })
          .read([&](size_t /*first_row*/, const DistanceMatrix& band) {
            rows = band.rows();
            const size_t row = rows - 1;
            for (size_t i = 0; i < kTexts; ++i) {
              EXPECT_EQ(band.At(row, i), (i % 1000 != row) + (i >= 1000));
            }
            return absl::CancelledError("seen enough");
          });
  EXPECT_ERROR(status, kCancelled, "seen enough");
  EXPECT_LT(rows, 100);
}

TEST(TilePlanTest, RefusesResultsOfTheWrongForm) {
  const TokenCorpus corpus = CorpusOf({{1}, {1, 2}, {1, 2, 3}});
  const TilePlan plan(corpus);
  ASSERT_OK_AND_ASSIGN(const std::string result, ComputeAlone(plan, 0));
  for (size_t size = 0; size < result.size(); ++size) {
    EXPECT_ERROR(plan.CheckResult(0, result.substr(0, size)), kInvalidArgument,
                 "tile");
  }
  EXPECT_ERROR(plan.CheckResult(0, result + result), kInvalidArgument, "shape");
  EXPECT_ERROR(plan.CheckResult(1, result), kInvalidArgument, "no tile 1");
  EXPECT_ERROR(plan.Assemble([](size_t) { return std::string(); }),
               kInvalidArgument, "shape");
  EXPECT_ERROR(
      plan.Assemble([](size_t) { return absl::DataLossError("gone"); }),
      kDataLoss, "gone");
}

}  // namespace
}  // namespace docdyn
