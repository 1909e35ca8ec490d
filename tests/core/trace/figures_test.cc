#include "core/trace/figures.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace docdyn::tracing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

// Each as "text=number" or "text=low..high".
std::vector<std::string> Figures(absl::string_view text) {
  const ClusterText read = ReadClusterText({{text}}, IgnoreProgress).value();
  std::vector<std::string> found;
  for (const Value& value : FindFigures(read, Language::Of(read))) {
    found.push_back(absl::StrFormat("%s=%.12g", value.text, *value.number));
    if (value.high)
      absl::StrAppendFormat(&found.back(), "..%.12g", *value.high);
  }
  return found;
}

TEST(Figures, ReadsDigitsInTheirUsualForms) {
  EXPECT_THAT(
      Figures("It sold 1,234 and 11 183 at 4-1/2 or less, for $1.2 "
              "million, at -3.5% on the 25th floor and 2½ more."),
      ElementsAre("1,234=1234", "11 183=11183", "4-1/2=4.5",
                  "$1.2 million=1200000", "-3.5%=-3.5", "25th=25", "2½=2.5"));
}

TEST(Figures, ReadsShortenedScales) {
  EXPECT_THAT(Figures("It cost £1.7m or so, and 3 bn in all, to dig 60m."),
              ElementsAre("£1.7m=1700000", "3 bn=3000000000", "60m=60"));
}

TEST(Figures, ReadsRangesButNotChanges) {
  EXPECT_THAT(
      Figures("It is 0 to 1/4 now, 10-20 in all, 2 to 3 million in cash and "
              "three or four in kind, up from 5 to 7."),
      ElementsAre("0 to 1/4=0..0.25", "10-20=10..20",
                  "2 to 3 million=2000000..3000000", "three or four=3..4",
                  "5=5", "7=7"));
}

TEST(Figures, LeavesOutDatesTimesAndCodes) {
  EXPECT_THAT(Figures("1. On 5 March 2004 and Sept. 11, at 5:50 on 2002-04-18, "
                      "version 1.2.3 of H7N9 and COVID-19 came."),
              IsEmpty());
  EXPECT_THAT(Figures("On 5 March 20 cases came, and 18 in April."),
              ElementsAre("20=20", "18=18"));
}

TEST(Figures, ReadsSpelledNumbersInTheLanguageOfTheText) {
  EXPECT_THAT(
      Figures("A fire spread to the barn on Monday and killed twenty-one "
              "of the two hundred and six hens."),
      ElementsAre("twenty-one=21", "two hundred and six=206"));
  EXPECT_THAT(Figures("Am Montag und Dienstag kamen dreihundertzwölf Gäste und "
                      "1.250 Briefe mit 2,5 Millionen Euro."),
              ElementsAre("dreihundertzwölf=312", "1.250=1250",
                          "2,5 Millionen=2500000"));
  EXPECT_THAT(Figures("Lundi et mardi, quatre-vingt-douze blessés ou plus et "
                      "trente et un morts."),
              ElementsAre("quatre-vingt-douze=92", "trente et un=31"));
  EXPECT_THAT(Figures("Сегодня и вчера пострадали двадцать три человека."),
              ElementsAre("двадцать три=23"));
}

TEST(Figures, ReadsTextWithoutSpaces) {
  EXPECT_THAT(Figures("今天截至3月5日0-24时，本市转移3.5万人，受伤２１人。"),
              ElementsAre("3.5万=35000", "２１=21"));
}

TEST(Figures, StaysFiniteOnEndlessNumbers) {
  std::string groups = "It is 1";
  for (int i = 0; i < 300; ++i) absl::StrAppend(&groups, " 999");
  EXPECT_THAT(Figures(groups),
              testing::Each(testing::Not(testing::HasSubstr("inf"))));
}

}  // namespace
}  // namespace docdyn::tracing
