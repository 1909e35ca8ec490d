#include "core/summary/sentences.h"

#include <gtest/gtest.h>

#include <cstddef>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/string_view.h"

namespace docdyn {
namespace {

std::string Split(absl::string_view text) {
  return absl::StrJoin(SplitSentences(text).value(), "|");
}

// A bar in `marked` stands for a space that ends a sentence.
void ExpectSplit(absl::string_view marked) {
  EXPECT_EQ(Split(absl::StrReplaceAll(marked, {{"|", " "}})), marked);
}

TEST(SplitSentences, KnowsAbbreviations) {
  ExpectSplit("Mr. Li met Dr. J. A. Okafor.|They talked.");
  ExpectSplit("The U.S. Navy left the U.S. on Monday.|It is back.");
  ExpectSplit("She flew to the U.S.|The trip was long.");
  ExpectSplit("It hit at 5:50 p.m. Thursday.|Help came at 6 p.m.|\"We ran.\"");
  ExpectSplit("Acme Corp. Chairman Roy quit Acme Inc.|He was 70.");
  ExpectSplit("See No. 5 of Jan. 3.|He said no.|Police came.");
  ExpectSplit("AT 5 P.M. EDT IT WAS NEAR ST. KITTS.|WINDS ROSE.");
  ExpectSplit("It was the city's.|Nobody else's.");
}

TEST(SplitSentences, KnowsOtherUsesOfPunctuation) {
  ExpectSplit("It cost $3.50 at a.example/b?Id=1.|Really?|Yes!");
  ExpectSplit("\"Why?\" she asked.|\"Because.\"|He left.");
  ExpectSplit("WINDS...75 MPH...RISING.|STAY IN.");
  ExpectSplit("2.1. Fees are due.|3. Refunds are not.");
}

TEST(SplitSentences, SplitsTextWithoutCapitals) {
  ExpectSplit("mr. li paid 3.50 in the u.s. today .|he left.|it rained");
}

TEST(SplitSentences, SplitsOtherScripts) {
  EXPECT_EQ(Split("雨が降った。川が増えた！"), "雨が降った。|川が増えた！");
  ExpectSplit("Шёл дождь, т. е. ливень.|Река поднялась.");
}

TEST(SplitSentences, JoinsWrappedLinesButNotParagraphs) {
  EXPECT_EQ(Split("In the U.S.\r\n\r\nRain fell on\r\nLeeds. It\nstopped.\n"),
            "In the U.S.|Rain fell on\r\nLeeds.|It\nstopped.");
  const std::string long_line = "A" + std::string(150, 'a') + " in the U.S.";
  EXPECT_EQ(Split("Headline\n" + long_line + "\nOfficials agreed."),
            "Headline|" + long_line + "|Officials agreed.");
}

TEST(SplitSentences, LosesNothingButWhiteSpace) {
  EXPECT_EQ(Split(""), "");
  EXPECT_EQ(Split(" \n\n "), "");
  const std::vector<std::string> parts = {
      ".", " ", "\n", "\r", "Mr", "a", "B", "1", "?", "\"", "é", "。", {'\0'}};
  const auto squeeze = [](absl::string_view text) {
    return absl::StrReplaceAll(text,
                               {{" ", ""}, {"\n", ""}, {"\r", ""}, {"|", ""}});
  };
  std::mt19937 random(1);
  for (int round = 0; round < 1000; ++round) {
    std::string text;
    for (size_t i = random() % 30; i > 0; --i) {
      text += parts[random() % parts.size()];
    }
    ASSERT_EQ(squeeze(Split(text)), squeeze(text));
  }
}

}  // namespace
}  // namespace docdyn
