#include "core/lineage/parents.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "core/base/parallel.h"
#include "tests/core/lineage/families.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

using Parents = std::vector<std::optional<Parent>>;
using Hours = std::vector<std::optional<int>>;
using testing::ElementsAre;

// `texts` go from the root on, and by default are dated an hour apart.
Parents ParentsOf(const std::vector<Words>& texts, const Hours& hours = {}) {
  std::vector<uint32_t> given(texts.size());
  std::iota(given.begin(), given.end(), 0);
  std::ranges::sort(
      given, {}, [&](uint32_t i) { return std::pair(TokenSpan(texts[i]), i); });
  TokenCorpus corpus;
  std::vector<Appearance> appearances;
  for (const uint32_t i : given) {
    corpus.Add(texts[i]);
    appearances.push_back({.position = i + 1, .root = i == 0});
    if (const std::optional<int> hour = hours.empty() ? i : hours[i]) {
      appearances.back().time = {absl::UnixEpoch() + absl::Hours(*hour)};
    }
  }
  const Parents found =
      FindParents(corpus, appearances, IgnoreProgress).value();
  Parents parents(texts.size());
  for (size_t i = 0; i < given.size(); ++i) {
    std::optional<Parent>& parent = parents[given[i]] = found[i];
    if (parent) parent->index = given[parent->index];
  }
  return parents;
}

// Such as "revision of 0 by 3", or "".
std::vector<std::string> Links(const Parents& parents) {
  std::vector<std::string> links;
  for (const std::optional<Parent>& parent : parents) {
    links.push_back(parent
                        ? absl::StrCat(RelationName(parent->relation), " of ",
                                       parent->index, " by ", parent->distance)
                        : "");
  }
  return links;
}

Words Part(const Words& text, size_t begin, size_t end) {
  return {text.begin() + begin, text.begin() + end};
}

Words Joined(Words text, const Words& more) {
  text.insert(text.end(), more.begin(), more.end());
  return text;
}

TEST(FindParents, RecoversChainsAndBushes) {
  for (const size_t reach : {1, 6, 100}) {
    const Descendants family = Scribe(reach).Family(100, reach, 4, 3);
    const Parents parents = ParentsOf(family.texts);
    EXPECT_FALSE(parents[0]);
    size_t right = 0;
    for (size_t text = 1; text < parents.size(); ++text) {
      right += parents[text] && parents[text]->index == family.sources[text];
    }
    EXPECT_GE(right, 96) << reach;
  }
}

TEST(FindParents, FindsTheRootOfManySiblings) {
  Scribe scribe(1);
  std::vector<Words> texts = {scribe.Write(200)};
  while (texts.size() < 300) texts.push_back(scribe.Revise(texts[0], 4));
  EXPECT_GT(std::ranges::count_if(ParentsOf(texts),
                                  [](const auto& parent) {
                                    return parent && parent->index == 0;
                                  }),
            285);
}

TEST(FindParents, NamesEachRelation) {
  Scribe scribe(1);
  const Words text = scribe.Write(300);
  Words revised = text;
  revised[100] = revised[200] = 9000;
  Words rewritten = text;
  for (size_t i = 0; i < text.size(); i += 4) rewritten[i] = 9000 + i;
  const std::vector<std::pair<Words, std::string>> cases = {
      {text, "copy of 0 by 0"},
      {Joined(Part(text, 280, 300), Part(text, 0, 280)), "copy of 0 by 40"},
      {revised, "revision of 0 by 2"},
      {Part(text, 100, 130), "excerpt of 0 by 270"},
      {rewritten, "rewrite of 0 by 75"},
      {scribe.Write(300), ""},
      {{}, ""}};
  for (const auto& [later, link] : cases) {
    EXPECT_THAT(Links(ParentsOf({text, scribe.Write(30), later})),
                ElementsAre("", "", link));
  }
}

TEST(FindParents, LeavesReportsOnOneTemplateApartAndFindsTheirUpdates) {
  Scribe scribe(1);
  const Words form = scribe.Write(100);
  std::vector<Words> texts;
  for (Token subject = 0; subject < 20; ++subject) {
    Words& report = texts.emplace_back(form);
    for (size_t slot = 0; slot < form.size(); slot += 7) {
      report[slot] = 9000 + 100 * subject + (slot % 3 == 0 ? 0 : slot);
    }
  }
  for (size_t i = 0; i < 20; ++i) texts.push_back(scribe.Revise(texts[i], 8));
  const Parents parents = ParentsOf(texts);
  for (size_t i = 0; i < 20; ++i) {
    // Until a third has come, the template looks like the first's own wording.
    EXPECT_TRUE(i == 1 || !parents[i]) << i;
    EXPECT_EQ(parents[20 + i].value_or(Parent{99}).index, i);
  }
}

TEST(FindParents, SeesPastBoilerplate) {
  Scribe scribe(1);
  const Words footer = scribe.Write(80);
  std::vector<Words> texts;
  while (texts.size() < 60) texts.push_back(Joined(scribe.Write(60), footer));
  texts.push_back(scribe.Revise(texts[17], 5));
  const Parents parents = ParentsOf(texts);
  EXPECT_LE(std::ranges::count_if(parents, &std::optional<Parent>::has_value),
            3);
  EXPECT_EQ(parents.back().value_or(Parent()).index, 17);
}

TEST(FindParents, DoubtsASiblingThatStandsInForALostSource) {
  Scribe scribe(1);
  const Words root = scribe.Write(200);
  const Words source = scribe.Revise(root, 8);
  const Words elder = scribe.Revise(source, 4);
  const Words younger = scribe.Revise(source, 4);
  const Parent found =
      ParentsOf({root, source, elder, younger})[3].value_or(Parent());
  const Parent guessed =
      ParentsOf({root, elder, younger})[2].value_or(Parent());
  EXPECT_EQ(found.index, 1);
  EXPECT_EQ(guessed.index, 1);
  EXPECT_GE(found.confidence, 0.9);
  EXPECT_LT(guessed.confidence, found.confidence);
}

TEST(FindParents, EqualTextsDescendFromTheEarliest) {
  const Words text = {1, 2, 3};
  for (const Hours& hours : {Hours{0, 1, 2}, Hours{0, 0, 0}, Hours(3)}) {
    EXPECT_THAT(Links(ParentsOf({text, text, text}, hours)),
                ElementsAre("", "copy of 0 by 0", "copy of 0 by 0"));
  }
}

TEST(FindParents, TwinsThatOnlyIdsTellApartShareTheirSource) {
  const Words twin = {1, 2, 3, 5};
  for (const Hours& hours : {Hours(3), Hours{0, 1, 1}}) {
    EXPECT_THAT(Links(ParentsOf({{1, 2, 3, 4}, twin, twin}, hours)),
                ElementsAre("", "revision of 0 by 1", "revision of 0 by 1"));
  }
}

TEST(FindParents, RevisesARevertedTextFromTheRevert) {
  const Words text = Scribe(1).Write(50);
  EXPECT_THAT(
      Links(ParentsOf({text, Joined(text, {1, 2}), text, Part(text, 1, 50)})),
      ElementsAre("", "revision of 0 by 2", "copy of 0 by 0",
                  "revision of 2 by 1"));
}

TEST(FindParents, GivesEmptyTextsNone) {
  EXPECT_THAT(Links(ParentsOf({{}, {}})), ElementsAre("", ""));
}

TEST(FindParents, IsTheSameOnManyThreads) {
  const Descendants family = Scribe(1).Family(330, 9, 6);
  Parents parents;
  WithThreads(4, [&] { parents = ParentsOf(family.texts); });
  EXPECT_EQ(Links(parents), Links(ParentsOf(family.texts)));
}

TEST(FindParents, StopsWhenProgressFails) {
  TokenCorpus corpus;
  corpus.Add({1, 2, 3});
  EXPECT_ERROR(
      FindParents(corpus, {Appearance{.position = 1}},
                  [](double) { return absl::CancelledError("enough"); }),
      kCancelled, "enough");
}

}  // namespace
}  // namespace docdyn
