#include "core/distance/tile_computer.h"

#include <string>
#include <vector>

#include "core/distance/packed_rows.h"
#include "core/distance/tile_layout.h"
#include "core/distance/tile_plan.h"
#include "tests/core/distance/sample_texts.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

std::string Packed(const std::vector<Text>& rows) {
  std::string bytes;
  for (const Text& row : rows) AppendPackedRow(row, bytes);
  return bytes;
}

std::string BytesOf(TileLayout layout) {
  return {reinterpret_cast<const char*>(&layout), sizeof(layout)};
}

std::string Damaged(std::string bytes, SampleTexts& sample) {
  const size_t at = sample.Between(0, bytes.size() - 1);
  switch (sample.Between(0, 3)) {
    case 0:
      return bytes.substr(0, at);
    case 1:
      return bytes.insert(at, sample.Between(1, 9), '\1');
    case 2:
      bytes[at] = static_cast<char>(sample.Between(0, 4));
      return bytes;
    default:
      bytes[at] = static_cast<char>(sample.Between(0, 255));
      return bytes;
  }
}

// Workers on any processor must agree on these bytes.
TEST(TileComputerTest, KeepsItsFormat) {
  using std::string_literals::operator""s;
  const TokenCorpus corpus = CorpusOf({{5}, {5, 258}});
  const TilePlan plan(corpus);
  const std::string block = plan.EncodeBlock(0);
  const std::string& layout = plan.tiles()[0].layout;
  EXPECT_EQ(block, "\1\0\0\0\1\5\2\0\0\0\2\5\0\2\1"s);
  EXPECT_EQ(layout, "\1\0\0\0\0\0\0\0\2\0\0\0"s);
  ASSERT_OK_AND_ASSIGN(const std::string result,
                       TileComputer().Compute(layout, {block}));
  EXPECT_EQ(result, "\0\0\0\0\1\1\0\0\0\1\1"s);
}

TEST(TileComputerTest, NamesWhatIsMalformed) {
  const std::string block = Packed({{1}, {1, 2}});
  const std::string layout = BytesOf({1, 0, 2});
  TileComputer computer;
  EXPECT_ERROR(computer.Compute("", {block}), kInvalidArgument, "wrong size");
  EXPECT_ERROR(computer.Compute(layout, {}), kInvalidArgument, "does not fit");
  EXPECT_ERROR(computer.Compute(BytesOf({1, 0xFFFFFFFF, 2}), {block}),
               kInvalidArgument, "does not fit");
  EXPECT_ERROR(computer.Compute(layout, {Packed(std::vector<Text>(513))}),
               kInvalidArgument, "does not fit");
  EXPECT_ERROR(computer.Compute(layout, {block + "x"}), kInvalidArgument,
               "cut short");
  EXPECT_ERROR(computer.Compute(layout, {block + "xxxxx"}), kInvalidArgument,
               "unknown width");
  EXPECT_ERROR(computer.Compute(layout, {Packed({{1, 2}, {1}})}),
               kInvalidArgument, "out of order");
}

TEST(TileComputerTest, SurvivesDamagedTiles) {
  SampleTexts sample(1, 70'000);
  const std::vector<std::string> intact = {BytesOf({1, 3, 6}),
                                           Packed(sample.Unrelated(5, 0, 6)),
                                           Packed(sample.Unrelated(4, 6, 9))};
  TileComputer computer;
  const auto compute = [&](const std::vector<std::string>& parts) {
    return computer.Compute(parts[0], {parts[1], parts[2]});
  };
  ASSERT_OK_AND_ASSIGN(const std::string expected, compute(intact));
  int refused = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<std::string> parts = intact;
    parts[trial % 3] = Damaged(parts[trial % 3], sample);
    if (const auto result = compute(parts); !result.ok()) {
      ASSERT_EQ(result.status().code(), absl::StatusCode::kInvalidArgument);
      ++refused;
    }
    ASSERT_EQ(compute(intact).value(), expected) << "after trial " << trial;
  }
  EXPECT_GT(refused, 1000);
}

TEST(TileComputerTest, DamagedResultsAreCheckedAsTheyAreAssembled) {
  SampleTexts sample(2, 5);
  const TokenCorpus corpus = CorpusOf(sample.Unrelated(9, 1, 400));
  const TilePlan plan(corpus);
  ASSERT_OK_AND_ASSIGN(
      const std::string result,
      TileComputer().Compute(plan.tiles()[0].layout, {plan.EncodeBlock(0)}));
  for (int trial = 0; trial < 2000; ++trial) {
    std::string damaged = Damaged(result, sample);
    const absl::Status status = plan.CheckResult(0, damaged);
    ASSERT_TRUE(status.ok() || absl::IsInvalidArgument(status));
    ASSERT_EQ(plan.Assemble([&](size_t) { return damaged; }).status(), status);
  }
}

}  // namespace
}  // namespace docdyn
