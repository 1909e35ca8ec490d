#include "core/distance/kernels.h"

#include <algorithm>
#include <vector>

#include "core/distance/transpose.h"
#include "tests/core/distance/checks.h"
#include "tests/core/distance/sample_texts.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

constexpr Token kMostTokens = 100'000;

// Comparisons of each text with some of the lanes, and their right answers.
class KernelTrial {
 public:
  KernelTrial(const std::vector<Text>& lanes, const std::vector<Text>& texts,
              SampleTexts& sample)
      : lanes_(lanes.begin(), lanes.end()) {
    for (const Text& text : texts) {
      const bool whole = sample.Between(0, 2) > 0;
      const size_t begin = whole ? 0 : sample.Between(0, lanes.size());
      const size_t end =
          whole ? lanes.size() : sample.Between(begin, lanes.size());
      comparisons_.push_back({text, begin, end});
      // Exact bounds leave the band no room for error.
      const size_t looseness = sample.Between(0, 2);
      auto& expected = expected_.emplace_back(lanes.size());
      auto& bounds = bounds_.emplace_back(lanes.size());
      for (size_t lane = begin; lane < end; ++lane) {
        expected[lane] = NaiveDistance(lanes[lane], text);
        bounds[lane] = looseness == 2
                           ? std::max(text.size(), lanes[lane].size())
                           : expected[lane] + sample.Between(0, 9 * looseness);
      }
    }
    memory_.slots.resize(kMostTokens);
  }

  void CheckMyers() {
    auto distances = bounds_;
    CompareByMyers(lanes_, Into(distances, 0), memory_);
    EXPECT_EQ(distances, expected_) << "Myers";
  }

  void CheckSliced() {
    auto distances = bounds_;
    const SlicedShape shape = NativeSlicedShape();
    for (size_t first = 0; first < lanes_.size(); first += shape.lanes) {
      const SlicedTable table(
          absl::MakeSpan(lanes_).subspan(first, shape.lanes), shape,
          memory_.slots);
      CompareBySlices(table, Into(distances, first), memory_);
    }
    EXPECT_EQ(distances, expected_) << "sliced";
  }

 private:
  // The comparisons, with lanes counted from `first`.
  std::vector<Comparison> Into(std::vector<std::vector<uint32_t>>& distances,
                               size_t first) const {
    std::vector<Comparison> comparisons;
    for (size_t i = 0; i < comparisons_.size(); ++i) {
      const Comparison& whole = comparisons_[i];
      comparisons.push_back({whole.text, std::max(whole.begin, first) - first,
                             std::max(whole.end, first) - first,
                             distances[i].data() + first});
    }
    return comparisons;
  }

  std::vector<TokenSpan> lanes_;
  std::vector<Comparison> comparisons_;
  std::vector<std::vector<uint32_t>> bounds_;
  std::vector<std::vector<uint32_t>> expected_;
  KernelMemory memory_;
};

void ExpectExactKernels(const std::vector<Text>& lanes,
                        const std::vector<Text>& texts, SampleTexts& sample) {
  KernelTrial trial(lanes, texts, sample);
  OnEveryTarget([&] {
    trial.CheckMyers();
    trial.CheckSliced();
  });
}

TEST(KernelsTest, FullVectorsOfUnrelatedTexts) {
  for (const Token vocabulary : {1U, 2U, 30U, 3000U, kMostTokens}) {
    SampleTexts sample(vocabulary, vocabulary);
    ExpectExactKernels(sample.Unrelated(530, 0, 110),
                       sample.Unrelated(12, 0, 200), sample);
  }
}

TEST(KernelsTest, EveryLengthAroundTheEdgesOfLimbsAndStrips) {
  SampleTexts sample(1, 6);
  std::vector<Text> lanes;
  for (size_t limbs = 0; limbs <= 13; ++limbs) {
    for (size_t length = 63 * limbs; length < 63 * limbs + 3; ++length) {
      lanes.push_back(sample.Fresh(std::max<size_t>(length, 1) - 1));
    }
  }
  ExpectExactKernels(lanes, lanes, sample);
}

TEST(KernelsTest, VersionsInNarrowBands) {
  for (uint32_t seed = 0; seed < 18; ++seed) {
    SCOPED_TRACE(seed);
    SampleTexts sample(seed, seed % 2 == 0 ? 3 : 500);
    const std::vector<Text> versions =
        sample.Versions(sample.Between(2, 10), sample.Between(1, 1800),
                        sample.Between(0, 6), size_t{1} << seed % 9);
    ExpectExactKernels(versions, versions, sample);
  }
}

TEST(KernelsTest, PathsAlongTheEdgesOfTheBand) {
  SampleTexts sample(2, kMostTokens);
  const Text text = sample.Fresh(900);
  for (const size_t shift : {1, 31, 200, 449, 450, 451}) {
    Text rotated = text;
    std::ranges::rotate(rotated, rotated.begin() + shift);
    ExpectExactKernels({text}, std::vector(6, rotated), sample);
    ExpectExactKernels({rotated}, std::vector(6, text), sample);
  }
}

TEST(KernelsTest, MoreTextsThanOneBatchHolds) {
  SampleTexts sample(3, 40);
  ExpectExactKernels(sample.Unrelated(9, 20, 70),
                     sample.Unrelated(150, 300, 900), sample);
}

TEST(KernelsTest, EveryWordInExactlyTwoLanes) {
  // The most vectors that a strip can need.
  std::vector<Text> lanes(512);
  for (size_t lane = 0; lane < lanes.size(); ++lane) {
    for (Token row = 0; row < 24; ++row) {
      lanes[lane].push_back(lane / 2 * 24 + row);
    }
  }
  SampleTexts sample(4, 1);
  ExpectExactKernels(lanes, {lanes[0], lanes[300], lanes[511]}, sample);
}

template <typename T>
void ExpectTransposes(size_t rows, size_t columns) {
  constexpr size_t kStride = 40;
  std::vector<T> from(kStride * kStride);
  std::vector<T> expected(from.size());
  for (size_t row = 0; row < rows; ++row) {
    for (size_t column = 0; column < columns; ++column) {
      from[row * kStride + column] = expected[column * kStride + row] =
          static_cast<T>(1'000'003 * (1 + row * kStride + column));
    }
  }
  std::vector<T> to(from.size());
  Transpose(from.data(), kStride, rows, columns, to.data(), kStride);
  EXPECT_EQ(to, expected) << rows << " x " << columns;
}

TEST(TransposeTest, WritesExactlyTheRectangle) {
  OnEveryTarget([] {
    for (const size_t rows : {0, 1, 8, 19}) {
      for (const size_t columns : {0, 3, 16, 37}) {
        ExpectTransposes<uint16_t>(rows, columns);
        ExpectTransposes<uint32_t>(rows, columns);
      }
    }
  });
}

}  // namespace
}  // namespace docdyn
