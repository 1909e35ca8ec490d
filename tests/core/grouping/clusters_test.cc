#include "core/grouping/clusters.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>
#include <string>
#include <vector>

#include "core/grouping/unrelated.h"
#include "tests/support/made_up_stories.h"

namespace docdyn {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;
using ::testing::UnorderedElementsAreArray;

using Members = std::vector<uint32_t>;

class ClustersTest : public ::testing::Test {
 protected:
  // Adds texts an hour apart, if they have a `day`, and returns their numbers.
  Members Add(const std::vector<std::string>& texts, double day = -1,
              uint32_t part = 0) {
    Members members;
    for (const std::string& text : texts) {
      const double time = 86400 * day + 3600.0 * members.size();
      members.push_back(texts_.size());
      texts_.push_back(text);
      settings_.push_back({part, day < 0 ? TimeSpan() : TimeSpan{time, time}});
    }
    return members;
  }

  // Adds stories, a few days apart if they are `dated`.
  std::vector<Members> AddStories(int count, bool dated = false) {
    std::vector<Members> stories(count);
    for (int i = 0; i < count; ++i) {
      stories[i] = Add(teller_.Story(2 + i % 7), dated ? 5 * i : -1);
    }
    return stories;
  }

  // Two stories of `reports` each, which share a subject.
  std::vector<std::string> TwoEpisodes(size_t reports) {
    const std::string subject = teller_.Draw(teller_.NewWords(8), 24);
    std::vector<std::string> texts;
    for (int episode = 0; episode < 2; ++episode) {
      for (const std::string& text : teller_.Story(reports)) {
        texts.push_back(subject + text);
      }
    }
    return texts;
  }

  std::vector<absl::string_view> Views() const {
    return {texts_.begin(), texts_.end()};
  }

  std::vector<FoundCluster> Find(double granularity = 1) const {
    return FindClusters(Views(), settings_, Tokenizer::kWords, granularity)
        .value();
  }

  std::vector<Members> Found(double granularity = 1) const {
    std::vector<Members> found;
    for (const FoundCluster& one : Find(granularity)) {
      found.push_back(one.documents);
    }
    return found;
  }

  FoundCluster ClusterOf(uint32_t first) const {
    for (const FoundCluster& one : Find()) {
      if (one.documents[0] == first) return one;
    }
    ADD_FAILURE() << "no cluster begins with " << first;
    return {};
  }

  std::string LabelOf(uint32_t first) const {
    const FoundCluster cluster = ClusterOf(first);
    return SpellLabels({texts_[cluster.typical_document]}, {cluster.terms},
                       Tokenizer::kWords)[0];
  }

  bool Unrelated() const {
    const TokenizedTexts tokenized = Tokenize(Views(), Tokenizer::kWords);
    return AreUnrelated(tokenized.corpus, tokenized.words);
  }

  StoryTeller teller_;
  std::vector<std::string> texts_;
  std::vector<DocumentSetting> settings_;
};

TEST_F(ClustersTest, FindsStoriesOfAnySizeAndLeavesLoneTextsOut) {
  std::vector<Members> stories = AddStories(20);
  stories.push_back(Add(teller_.Story(300)));
  for (int i = 0; i < 30; ++i) Add(teller_.Story(1));
  EXPECT_THAT(Found(), UnorderedElementsAreArray(stories));
}

TEST_F(ClustersTest, ACorpusMayBeOneStory) {
  const Members story = Add(teller_.Story(12));
  EXPECT_THAT(Found(), ElementsAre(story));
}

TEST_F(ClustersTest, TextsWithoutWordsBelongNowhere) {
  EXPECT_THAT(Found(), IsEmpty());
  Add({"", "", "...", "alone"});
  EXPECT_THAT(Found(), IsEmpty());
}

TEST_F(ClustersTest, CopiesAreAClusterAndJoinTheirStory) {
  std::vector<Members> stories = AddStories(10);
  stories.push_back(
      Add({"Nothing else is like it.", "nothing else is like it"}));
  for (const uint32_t copy : Add(std::vector(200, texts_[0]))) {
    stories[0].push_back(copy);
  }
  EXPECT_THAT(Found(), UnorderedElementsAreArray(stories));
}

TEST_F(ClustersTest, ManyReprintsDoNotHideTheOtherVersionsOfAText) {
  AddStories(30);
  const std::string body = teller_.Draw(teller_.NewWords(40), 80);
  Members family;
  for (int version = 0; version < 3; ++version) {
    const std::string text = body + teller_.Draw(teller_.NewWords(6), 8);
    for (int reprint = 0; reprint < 20; ++reprint) {
      family.push_back(Add({text + teller_.NewWords(1)[0]})[0]);
    }
  }
  EXPECT_THAT(Found(), Contains(family));
}

TEST_F(ClustersTest, BoilerplateJoinsNothing) {
  const std::vector<Members> stories = AddStories(40);
  for (int i = 0; i < 20; ++i) Add(teller_.Story(1));
  const std::string footer = teller_.Draw(teller_.NewWords(500), 100);
  for (std::string& text : texts_) text += footer;
  EXPECT_THAT(Found(), UnorderedElementsAreArray(stories));
}

TEST_F(ClustersTest, AFormThatIsFilledInEveryDayIsNoStory) {
  const std::vector<Members> stories = AddStories(250, /*dated=*/true);
  const std::string form = teller_.Draw(teller_.NewWords(8), 32);
  for (int day = 0; day < 1200; ++day) {
    Add({form + teller_.Draw(teller_.NewWords(50), 12)}, day);
  }
  EXPECT_THAT(Found(), UnorderedElementsAreArray(stories));
}

TEST_F(ClustersTest, DatesPartEventsThatWordsDoNot) {
  AddStories(20, /*dated=*/true);
  const std::vector<std::string> reports = TwoEpisodes(12);
  const Members spring = Add({reports.begin(), reports.begin() + 12}, 10);
  const Members autumn = Add({reports.begin() + 12, reports.end()}, 200);
  EXPECT_THAT(Found(), ::testing::IsSupersetOf({spring, autumn}));

  settings_.assign(texts_.size(), {});
  Members both(24);
  std::iota(both.begin(), both.end(), spring[0]);
  EXPECT_THAT(Found(), Contains(both));
}

TEST_F(ClustersTest, PartsAreNeverJoined) {
  const std::vector<std::string> story = teller_.Story(6);
  const Members first = Add(story, -1, /*part=*/0);
  const Members second = Add(story, -1, /*part=*/1);
  EXPECT_THAT(Found(), UnorderedElementsAre(first, second));
  EXPECT_EQ(ClusterOf(second[0]).part, 1);
}

TEST_F(ClustersTest, GranularityChoosesBetweenAStoryAndItsEpisodes) {
  AddStories(20);
  const Members whole = Add(TwoEpisodes(5));
  EXPECT_THAT(Found(0.5), Contains(whole));
  EXPECT_THAT(Found(2), Contains(Members(whole.begin() + 5, whole.end())));
}

TEST_F(ClustersTest, ANameLastsWhileLaterDocumentsArrive) {
  const std::vector<std::string> story = teller_.Story(9);
  Add({story.begin(), story.begin() + 4}, 0);
  AddStories(10, /*dated=*/true);
  const FoundCluster before = ClusterOf(0);
  Add({story.begin() + 4, story.end()}, 1);
  AddStories(10, /*dated=*/true);
  EXPECT_EQ(ClusterOf(0).documents.size(), 9);
  EXPECT_EQ(ClusterOf(0).name, before.name);
  EXPECT_NE(ClusterOf(4).name, before.name);
}

TEST_F(ClustersTest, InflectedAndUnspacedLanguagesAreGroupedAndLabelled) {
  const Members flood =
      Add({"Наводнение затопило набережную. Наводнение продолжается.",
           "После наводнения затоплены набережные; наводнения не ждали."});
  const Members quake = Add({"昨夜发生地震，地震造成房屋倒塌。",
                             "地震之后多处房屋倒塌，地震仍在继续。"});
  const Members match = Add(
      {"球队赢得比赛，球迷庆祝比赛胜利。", "比赛结束，球队与球迷庆祝比赛。"});
  std::vector<Members> stories = AddStories(10);
  stories.insert(stories.end(), {flood, quake, match});
  EXPECT_THAT(Found(), UnorderedElementsAreArray(stories));
  EXPECT_THAT(LabelOf(flood[0]), ::testing::StartsWith("наводнени"));
  EXPECT_THAT(LabelOf(quake[0]), ::testing::StartsWith("地震"));
}

TEST_F(ClustersTest, OnlyAMixtureIsCalledUnrelated) {
  Add(teller_.Story(15));
  Add(teller_.Story(1));
  EXPECT_FALSE(Unrelated());
  AddStories(30);
  EXPECT_TRUE(Unrelated());
}

}  // namespace
}  // namespace docdyn
