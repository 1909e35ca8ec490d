#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/trace/trace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/core/trace/timelines.h"

namespace docdyn {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;
using Values = std::vector<std::string>;

std::vector<Values> ValuesOf(const Trace& trace) {
  std::vector<Values> all;
  for (const Fact& fact : trace.facts) {
    all.emplace_back();
    for (const Statement& statement : fact.statements) {
      all.back().emplace_back(statement.value);
    }
  }
  return all;
}

auto HasStatus(ValueStatus status) { return Field(&Statement::status, status); }

TEST(Facts, TellsApartTwoFactsWithOneUnit) {
  const std::vector<std::string> texts = {
      "The ferry is making 12 knots. The wind blows at 14 knots.",
      "The wind blows at 11 knots. The ferry is making 15 knots.",
      "The ferry is making 10 knots. The wind blows at 16 knots.",
      "The wind blows at 13 knots. The ferry is making 17 knots."};
  const Trace trace = Traced(Versions(texts));
  EXPECT_THAT(ValuesOf(trace),
              UnorderedElementsAre(Values{"12", "15", "10", "17"},
                                   Values{"14", "11", "16", "13"}));
  EXPECT_THAT(trace.facts,
              Contains(Field(&Fact::label, "The wind blows at ___ knots")));
}

TEST(Facts, FollowsTheTotalAmongItsParts) {
  const std::vector<std::string> texts = {
      "Upton has 30 cases, of 110 cases in all.",
      "There are 135 cases, with 12 cases in Lee.",
      "Marsh has 70 cases and the county 160 cases.",
      "There are 8 cases in Fen, 181 cases overall and 44 cases in Upton."};
  EXPECT_THAT(ValuesOf(Traced(Versions(texts))),
              Contains(Values{"110", "135", "160", "181"}));
}

TEST(Facts, JoinsWordingsThatShareOnlyTheirValues) {
  const std::vector<std::string> texts = {
      "The flood has killed 112.", "The flood has killed 127.",
      "Its toll stands at 127.",   "Its toll stands at 143.",
      "The flood has killed 143.", "Its toll stands at 151."};
  EXPECT_THAT(ValuesOf(Traced(Versions(texts))),
              ElementsAre(Values{"112", "127", "127", "143", "143", "151"}));
}

TEST(Facts, ShowsAFactInTwoUnitsOnce) {
  const std::vector<std::string> texts = {
      "The slick is 10 miles (16 km) long.",
      "The slick is 14 miles (23 km) long.",
      "The slick is 21 miles (34 km) long.",
      "The slick is 26 miles (42 km) long."};
  EXPECT_THAT(ValuesOf(Traced(Versions(texts))),
              ElementsAre(Values{"10", "14", "21", "26"}));
}

TEST(Facts, PutsWhatChangesBeforeBoilerplate) {
  std::vector<std::string> texts;
  for (const int homes : {40, 55, 70, 90}) {
    texts.push_back(absl::StrCat("Prices are delayed by 20 minutes. Some ",
                                 homes, " homes are flooded."));
  }
  EXPECT_THAT(ValuesOf(Traced(Versions(texts))),
              ElementsAre(Values{"40", "55", "70", "90"}, Values(4, "20")));
}

TEST(Facts, FollowsTextWithoutSpaces) {
  const std::vector<std::string> texts = {
      "今天新增受灾农户12户，累计受灾农户40户。",
      "累计受灾农户75户，其中新增35户。",
      "昨天新增受灾农户8户，全县累计受灾农户83户。", "全县累计受灾农户120户。"};
  EXPECT_THAT(ValuesOf(Traced(Versions(texts))),
              Contains(Values{"40", "75", "83", "120"}));
}

TEST(Facts, SaysWhoWasFirstAndWhatIsDisputed) {
  const Trace trace = Traced({{"Two sailors are missing.", "wire"},
                              {"Five sailors are missing.", "radio"},
                              {"2 sailors are missing.", "wire"},
                              {"Five sailors are missing.", "wire"},
                              {"Five sailors are missing.", "radio"}});
  ASSERT_THAT(trace.facts, SizeIs(1));
  const Fact& fact = trace.facts[0];
  EXPECT_THAT(fact.statements, ElementsAre(HasStatus(ValueStatus::kNew),
                                           HasStatus(ValueStatus::kChanged),
                                           HasStatus(ValueStatus::kDisputed),
                                           HasStatus(ValueStatus::kChanged),
                                           HasStatus(ValueStatus::kRepeated)));
  EXPECT_EQ(fact.statements[2].first_document, 0);
  EXPECT_EQ(fact.statements[4].first_document, 1);
  EXPECT_FALSE(fact.statements[4].first_guessed);
  EXPECT_EQ(fact.standing_since, 3);
  EXPECT_TRUE(fact.settled);
}

TEST(Facts, AdmitsAFirstThatRestsOnAGuess) {
  const Trace trace =
      Traced({{.text = "Two sailors are missing.", .guessed = true},
              {.text = "Five sailors are missing."},
              {.text = "Five sailors are missing.", .may_precede = 1},
              {.text = "Six sailors are missing."}});
  ASSERT_THAT(trace.facts, SizeIs(1));
  const auto guessed = [](bool is) {
    return Field(&Statement::first_guessed, is);
  };
  EXPECT_THAT(
      trace.facts[0].statements,
      ElementsAre(guessed(true), guessed(true), guessed(true), guessed(false)));
  EXPECT_FALSE(trace.facts[0].settled);
}

TEST(Facts, FollowsANameThatIsInDoubt) {
  const Trace trace =
      Traced({{"The barge had sailed from Basel on Monday."},
              {"It may have come from Basel or Mainz, they said."},
              {"The barge had sailed from Basel on Monday."}});
  EXPECT_THAT(ValuesOf(trace),
              ElementsAre(Values{"Basel", "Basel or Mainz", "Basel"}));
  EXPECT_EQ(trace.facts.at(0).statements.at(1).status, ValueStatus::kDisputed);
}

TEST(Facts, FollowsANameThatChangesButNotOneThatStays) {
  std::vector<std::string> texts;
  for (const char* town : {"Leeds", "Leeds", "Leeds", "Cork", "Cork"}) {
    texts.push_back(absl::StrCat("Disputes go to the courts of ", town,
                                 " alone. These terms are made by Acme."));
  }
  EXPECT_THAT(ValuesOf(Traced(Versions(texts))),
              ElementsAre(Values{"Leeds", "Leeds", "Leeds", "Cork", "Cork"}));
}

}  // namespace
}  // namespace docdyn
