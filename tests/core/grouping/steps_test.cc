#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "core/base/parallel.h"
#include "core/grouping/clusters.h"
#include "tests/support/made_up_stories.h"

namespace docdyn {
namespace {

// The texts of each cluster, by its name and label.
using NamedTexts = std::map<std::string, std::multiset<absl::string_view>>;

CorpusSketch SketchInChunks(absl::Span<const absl::string_view> texts,
                            size_t chunk) {
  const auto load = [&](size_t index) {
    return TermCounts::Parse(
        CountTerms(texts.subspan(index * chunk, chunk), Tokenizer::kWords)
            .Serialize());
  };
  return SketchCorpus(std::vector<DocumentSetting>(texts.size()),
                      (texts.size() + chunk - 1) / chunk, load, IgnoreProgress)
      .value();
}

NamedTexts FindInChunks(absl::Span<const absl::string_view> texts,
                        size_t chunk) {
  CorpusSketch corpus = SketchInChunks(texts, chunk);
  const TextIndex index(corpus, chunk);
  std::vector<TextLink> links;
  for (size_t shard = 0; shard < index.shard_count(); ++shard) {
    const std::vector<TextLink> some = FindLinks(index.Shard(shard)).value();
    links.insert(links.end(), some.begin(), some.end());
  }
  const std::vector<FoundCluster> clusters =
      ChooseClusters(std::move(corpus), links, 1, IgnoreProgress).value();
  NamedTexts found;
  for (const FoundCluster& cluster : clusters) {
    const std::string label =
        SpellLabels({texts[cluster.typical_document]}, {cluster.terms},
                    Tokenizer::kWords)[0];
    for (const uint32_t document : cluster.documents) {
      found[cluster.name + label].insert(texts[document]);
    }
  }
  return found;
}

// Texts that overlap in every degree, so that many choices are close.
std::vector<std::string> TangledTexts() {
  StoryTeller teller;
  std::vector<std::string> words = teller.NewWords(10);
  std::vector<std::string> texts;
  for (int i = 0; i < 300; ++i) {
    words[i % words.size()] = teller.NewWords(1)[0];
    texts.push_back(i % 9 == 8 ? texts[i / 2]
                               : teller.Draw(words, 3 + i % 20) +
                                     (i % 2 == 0 ? "often often" : ""));
  }
  return texts;
}

TEST(GroupingStepsTest, OrderChunksAndThreadsChangeNothing) {
  const std::vector<std::string> texts = TangledTexts();
  std::vector<absl::string_view> views(texts.begin(), texts.end());
  const NamedTexts expected = FindInChunks(views, 1000);
  ASSERT_GT(expected.size(), 20);
  for (const size_t chunk : {1, 7, 128}) {
    std::shuffle(views.begin(), views.end(), std::mt19937(chunk));
    WithThreads(3, [&] { EXPECT_EQ(FindInChunks(views, chunk), expected); });
  }
}

TEST(GroupingStepsTest, ATextHasFewLinksHoweverManyAreLikeIt) {
  const std::vector<std::string> texts = StoryTeller().Story(1000);
  const TextIndex index(
      SketchInChunks(std::vector<absl::string_view>(texts.begin(), texts.end()),
                     1000),
      100);
  EXPECT_THAT(FindLinks(index.Shard(5)).value().size(),
              ::testing::AllOf(::testing::Ge(600), ::testing::Le(1400)));
  EXPECT_LE(index.Shard(5).size(), index.MostShardBytes(5));
}

TEST(GroupingStepsTest, SketchesAgreeWithDenseVectors) {
  std::mt19937 random(1);
  std::vector<double> dense[2];
  Sketch sketches[2];
  for (const int side : {0, 1}) {
    dense[side].resize(50);
    std::vector<WeightedTerm> terms;
    for (uint32_t term = 1 + 10 * side; term < 40U + 10 * side; ++term) {
      terms.push_back({term, 0.1F + random() % 100 / 100.0F});
      dense[side][term] = terms.back().weight;
    }
    sketches[side] = Sketch::Of(terms);
  }
  double dot = 0;
  double blend = 0;
  for (size_t term = 0; term < 50; ++term) {
    dot += dense[0][term] * dense[1][term];
    const double weight = 0.25 * dense[0][term] + 0.75 * dense[1][term];
    blend += weight * weight;
  }
  SketchAlgebra algebra(50);
  EXPECT_NEAR(algebra.Blend(sketches[0], sketches[1], 0.25).SquaredLength(),
              blend, 0.02 * blend);
  EXPECT_NEAR(algebra.Dot(sketches[0], sketches[1]), dot, 0.02 * dot);
}

TEST(GroupingStepsTest, DamagedBytesAreRefused) {
  const std::vector<absl::string_view> texts = {"red fox", "red hen", "fox"};
  const std::string counts = CountTerms(texts, Tokenizer::kWords).Serialize();
  for (size_t size = 0; size < counts.size(); ++size) {
    EXPECT_FALSE(TermCounts::Parse(counts.substr(0, size)).ok()) << size;
  }
  const std::string shard = TextIndex(SketchInChunks(texts, 3)).Shard(0);
  EXPECT_THAT(FindLinks(shard).value(), ::testing::SizeIs(4));
  for (size_t size = 0; size < shard.size(); ++size) {
    EXPECT_FALSE(FindLinks(shard.substr(0, size)).ok()) << size;
  }
}

}  // namespace
}  // namespace docdyn
