#include <algorithm>
#include <map>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/trace/trace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/core/trace/timelines.h"

namespace docdyn {
namespace {

using ::testing::IsEmpty;
using Lines = std::vector<std::string>;

constexpr char kFees[] = "Fees are due on the first day of each month. ";
constexpr char kData[] = "We never sell your data to anyone at all. ";
constexpr char kKeys[] = "Lost keys are replaced at the front desk. ";
constexpr char kPets[] = "Pets must be kept on a lead in the yard. ";

// Each event after the first document, as "document change passage<from".
Lines Changes(const Trace& trace) {
  constexpr const char* kNames[] = {"added", "reworded", "removed", "restored",
                                    "copied"};
  Lines lines;
  for (const PassageEvent& event : trace.events) {
    if (event.document == 0) continue;
    lines.push_back(absl::StrCat(event.document, " ",
                                 kNames[static_cast<int>(event.change)], " ",
                                 event.passage));
    if (event.from) absl::StrAppend(&lines.back(), "<", *event.from);
  }
  return lines;
}

TEST(Passages, KeepsOneIdentityThroughEveryChange) {
  const std::string rest = absl::StrCat(kFees, kKeys);
  const std::string reworded = "We never sell your data to anyone abroad.";
  const Lines texts = {rest, rest + kData, rest + reworded, rest,
                       rest + reworded};
  const Trace trace = Traced(Versions(texts));
  EXPECT_EQ(Changes(trace), (Lines{"1 added 2", "2 reworded 2", "3 removed 2<2",
                                   "4 restored 2<2"}));
  EXPECT_EQ(trace.events.at(4).text, reworded);
}

TEST(Passages, MovingWrappingSplittingAndJoiningAreNoChange) {
  const std::string long_line(130, '-');  // So that line ends end sentences.
  const Lines texts = {
      absl::StrCat(kFees, kData, kKeys),
      absl::StrCat(kKeys, "Fees are due on the\nfirst day of each month.\n",
                   kData),
      absl::StrCat(kKeys, "\nFees are due on the first day of each\nMonth.\n",
                   kData, "\n", long_line),
      absl::StrCat(kKeys,
                   "Fees are due on the first day of each month, we "
                   "never sell your data to anyone at all.")};
  EXPECT_THAT(Changes(Traced(Versions(texts))), IsEmpty());
}

TEST(Passages, ShorteningAndNewFiguresAreRewordings) {
  const Lines texts = {
      absl::StrCat(kFees,
                   "Rooms are cleaned each week unless you object. Seats: 40."),
      absl::StrCat(kFees, "Rooms are cleaned each week. Seats: 45.")};
  EXPECT_EQ(Changes(Traced(Versions(texts))),
            (Lines{"1 reworded 1", "1 reworded 2"}));
}

TEST(Passages, AClauseIsAPassage) {
  const std::string first = "You may not sublet any part of the flat to others";
  const Lines texts = {
      first + "; nor may anyone keep bees or goats upon the roof.",
      first + "."};
  EXPECT_EQ(Changes(Traced(Versions(texts))), Lines{"1 removed 1<0"});
}

TEST(Passages, AnotherOutletCopiesAndDoesNotRemove) {
  const std::string wire = absl::StrCat(kFees, kData);
  const std::string radio = absl::StrCat(kData, kKeys);
  const std::string herald =
      "Lost keys are replaced at the front desk, it said.";
  const Trace trace = Traced({{wire, "wire"},
                              {radio, "radio", 0},
                              {herald, "herald"},
                              {kData, "wire", 1}});
  EXPECT_EQ(Changes(trace), (Lines{"3 removed 0<0", "1 copied 1<0", "1 added 2",
                                   "2 copied 2<1"}));
}

TEST(Passages, SeparateArticlesOfOneSourceRemoveNothing) {
  const Lines texts = {kFees, kData, kKeys};
  EXPECT_EQ(Changes(Traced(Versions(texts))),
            (Lines{"1 added 1", "2 added 2"}));
}

TEST(Passages, FollowsTextWithoutSpaces) {
  const Lines texts = {
      "本市今天开放了三座新的图书馆。市民可以免费借阅所有图书。",
      "本市今天开放了四座新的图书馆。"};
  EXPECT_EQ(Changes(Traced(Versions(texts))),
            (Lines{"1 reworded 0", "1 removed 1<0"}));
}

TEST(Passages, SpansPointAtTheTextAndItsAge) {
  const Lines texts = {absl::StrCat(kFees, kKeys),
                       absl::StrCat(kPets, kKeys, kFees)};
  std::map<std::string, int> ages;
  for (const PassageSpan& span : Traced(Versions(texts)).spans) {
    if (span.document == 0) continue;
    ages[texts[1].substr(span.begin, span.end - span.begin + 1)] =
        span.worded_in;
  }
  EXPECT_EQ(ages,
            (std::map<std::string, int>{{kPets, 1}, {kKeys, 0}, {kFees, 0}}));
}

TEST(Passages, ReplayingTheEventsRebuildsEveryVersion) {
  std::mt19937 random(5);
  Lines sentences(30);
  for (std::string& sentence : sentences) {
    for (int i = 0; i < 9; ++i)
      absl::StrAppend(&sentence, "W", random() % 5000, " ");
    sentence.back() = '.';
  }
  std::vector<std::set<std::string>> versions = {
      {sentences.begin(), sentences.end()}};
  Lines texts;
  for (int version = 0; version < 25; ++version) {
    Lines order(versions.back().begin(), versions.back().end());
    std::ranges::shuffle(order, random);
    texts.push_back(absl::StrJoin(order, " "));
    versions.push_back(versions.back());
    for (int edit = 0; edit < 3; ++edit) {
      const std::string& sentence = sentences[random() % sentences.size()];
      if (versions.back().erase(sentence) == 0)
        versions.back().insert(sentence);
    }
  }
  const Trace trace = Traced(Versions(texts));
  std::set<std::string> standing;
  for (uint32_t version = 0; version < texts.size(); ++version) {
    for (const PassageEvent& event : trace.events) {
      if (event.document != version) continue;
      const bool inserted = standing.emplace(event.text).second;
      EXPECT_EQ(inserted, event.change != PassageChange::kRemoved);
      if (!inserted) standing.erase(std::string(event.text));
    }
    EXPECT_EQ(standing, versions[version]);
  }
  EXPECT_EQ(trace.events.back().passage, sentences.size() - 1);
}

TEST(Passages, CutsTextWithoutPunctuationSoThatAnEditStaysLocal) {
  std::mt19937 random(2);
  std::string text;
  for (int i = 0; i < 3000; ++i)
    absl::StrAppend(&text, "w", random() % 5000, " ");
  const Lines texts = {text, "some new words " + text};
  EXPECT_EQ(Changes(Traced(Versions(texts))), Lines{"1 reworded 0"});
}

TEST(Passages, TakesEmptyTextsAndCanBeStopped) {
  EXPECT_THAT(Traced({{""}, {" ... "}}).spans, IsEmpty());
  EXPECT_THAT(Traced({}).facts, IsEmpty());
  EXPECT_TRUE(absl::IsCancelled(TraceCluster({{kFees}}, [](double) {
                                  return absl::CancelledError();
                                }).status()));
}

}  // namespace
}  // namespace docdyn
