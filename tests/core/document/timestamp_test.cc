#include "core/document/timestamp.h"

#include <random>
#include <string>
#include <utility>
#include <vector>

#include "core/document/time_format.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

std::string Describe(const absl::StatusOr<Timestamp>& time) {
  return time.ok() ? FormatTimestamp(*time) : time.status().ToString();
}

void ExpectAllRead(const std::vector<std::string>& texts,
                   const std::string& expected,
                   DateOrder order = DateOrder::kUnknown) {
  for (const std::string& text : texts) {
    EXPECT_EQ(Describe(ParseTimestamp(text, order)), expected) << text;
  }
}

TEST(TimestampTest, ReadsInstants) {
  ExpectAllRead(
      {"2002-04-18T16:22:00Z", "2002-04-18 16:22", " 2002-04-18t16:22:00.000z ",
       "2002-04-18 16:22:00+00", "20020418T162200Z", "20020418162200",
       "200204181622", "20020418_1622", "1019146920", "1019146920.0",
       "1019146920000", "1019146920000000000", "Thu, 18 Apr 2002 16:22:00 GMT",
       "Thu Apr 18 16:22:00 2002", "Thu Apr 18 16:22:00 +0000 2002",
       "18-APR-2002 16:22:00.00", "April 18th, 2002 at 4:22 p.m.",
       "4/18/2002 4:22:00\u202FPM", "18.04.2002 16:22 UTC"},
      "2002-04-18T16:22:00Z");
  ExpectAllRead({"2002-04-18 12:00 AM", "2002-04-17T24:00", "18 Apr 2002 12am",
                 "2002-04-17T23:59:60Z"},
                "2002-04-18T00:00:00Z");
  ExpectAllRead({"1019146920.25", "1019146920250", "2002-04-18T16:22:00,25"},
                "2002-04-18T16:22:00.25Z");
  ExpectAllRead({"-315619200"}, "1960-01-01T00:00:00Z");
}

TEST(TimestampTest, KeepsTheOffsetAndComparesAcrossOffsets) {
  ExpectAllRead({"2002-04-18T22:22:00-04:00", "18 Apr 2002 22:22 EDT",
                 "Thu, 18 Apr 2002 22:22:00 -0400 (EDT)",
                 "2002-04-18 22:22 GMT-4", "2002-04-18 22:22:00 -0400 EDT",
                 "2002-04-18T22:22-04:00[America/New_York]"},
                "2002-04-18T22:22:00-04:00");
  EXPECT_EQ(ParseTimestamp("2002-04-18T22:22-04:00")->start,
            ParseTimestamp("2002-04-19T07:52+05:30")->start);
}

TEST(TimestampTest, KeepsCoarsePrecision) {
  ExpectAllRead({"2002-04-18", "2002/4/18", "20020418", "18 April 2002",
                 "Apr. 18, 2002", "Thursday 18th of April 2002", "18/04/2002",
                 "4/18/2002", "2002年4月18日", "2002-Apr-18", "20020418.0"},
                "2002-04-18");
  ExpectAllRead({"2002-04", "April 2002", "4/2002"}, "2002-04");
  ExpectAllRead({"2002", "2002.0"}, "2002");
  ExpectAllRead({"850"}, "0850");
}

TEST(TimestampTest, NeverGuessesTheOrder) {
  EXPECT_ERROR(ParseTimestamp("01/02/2024"), kFailedPrecondition,
               "day from the month");
  EXPECT_ERROR(ParseTimestamp("18-Apr-02"), kFailedPrecondition, "is the year");
  ExpectAllRead({"02/02/2024"}, "2024-02-02");
  ExpectAllRead({"01/02/2003", "1.2.03", "1-Feb-03", "2003-02-01"},
                "2003-02-01", DateOrder::kDayFirst);
  ExpectAllRead({"01/02/1999", "1/2/99"}, "1999-01-02", DateOrder::kMonthFirst);
  ExpectAllRead({"01/02/03"}, "2001-02-03", DateOrder::kYearFirst);
  EXPECT_ERROR(ParseTimestamp("4/18/2002", DateOrder::kDayFirst),
               kInvalidArgument, "no such date");
}

TEST(TimestampTest, RefusesWhatIsNotATime) {
  for (const char* text :
       {"", "soon", "April 18", "12:30", "2001-02-29", "2002-13", "37364",
        "2002-04-18T25:00", "2002-04-18 12:61", "2002-04-18 13:00 pm", "-44",
        "2002-04-18 12:00 IST", "2002-04-18T", "1850-1860", "2002.5",
        "2002-04-18 2002-04-19", "18/04/202", "9999-12-31T24:00"}) {
    EXPECT_ERROR(ParseTimestamp(text), kInvalidArgument, text) << text;
  }
}

TEST(TimestampTest, ReadsAGivenFormatAtItsPrecision) {
  EXPECT_EQ(Describe(ParseTimestampAs("60", "%s")), "1970-01-01T00:01:00Z");
  EXPECT_EQ(Describe(ParseTimestampAs("020418", "%y%m%d")), "2002-04-18");
  EXPECT_EQ(Describe(ParseTimestampAs("Apr-02", "%b-%y")), "2002-04");
  EXPECT_EQ(Describe(ParseTimestampAs("020418 23h -0400", "%y%m%d %Hh %z")),
            "2002-04-18T23:00:00-04:00");
  EXPECT_EQ(Describe(ParseTimestampAs("2014-060", "%Y-%j")), "2014-03-01");
  EXPECT_EQ(Describe(ParseTimestampAs("140301 +09:00", "%y%m%d %z")),
            "2014-03-01");
  EXPECT_EQ(Describe(ParseTimestampAs("1h PM", "%-Ih %p")),
            "1970-01-01T13:00:00Z");
  EXPECT_ERROR(ParseTimestampAs("1h PM", "%Hh %p"), kInvalidArgument, "%I");
  EXPECT_ERROR(ParseTimestampAs("1h EST", "%Hh %Z"), kInvalidArgument, "%Z");
  EXPECT_ERROR(ParseTimestampAs("140231", "%y%m%d"), kInvalidArgument,
               "does not fit");
  EXPECT_ERROR(ParseTimestampAs("2024-35", "%Y-%W"), kInvalidArgument, "week");
  EXPECT_ERROR(ParseTimestampAs("x", "%s"), kInvalidArgument, "does not fit");
  EXPECT_ERROR(ParseTimestampAs("infinite-future", "%s"), kInvalidArgument,
               "does not fit");
}

TEST(TimestampTest, AgreesWithAbseilOnRandomInstants) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const absl::Time time = absl::FromUnixSeconds(random() % (1LL << 34)) -
                            absl::Hours(24 * 365 * 400);
    const int offset = 900 * (static_cast<int>(random() % 97) - 48);
    for (const char* format : {absl::RFC3339_sec, absl::RFC1123_full}) {
      const std::string text =
          absl::FormatTime(format, time, absl::FixedTimeZone(offset));
      ASSERT_OK_AND_ASSIGN(const Timestamp found, ParseTimestamp(text));
      ASSERT_EQ(found, (Timestamp{time, Precision::kInstant, offset})) << text;
    }
  }
}

TEST(TimestampTest, WhateverIsReadSurvivesFormatting) {
  const std::vector<std::string> parts = {
      "2002", "04", "18",  "9", "0",  "9999", "-",
      "-",    "/",  ":",   ".", " ",  "T",    "Z",
      "+",    "pm", "Apr", "(", "年", "\xFF", "2002-04-18T"};
  std::mt19937 random(1);
  int accepted = 0;
  for (int trial = 0; trial < 100000; ++trial) {
    std::string text;
    for (int left = random() % 9; left > 0; --left) {
      text += parts[random() % parts.size()];
    }
    const auto time = ParseTimestamp(text, static_cast<DateOrder>(trial % 4));
    if (!time.ok()) continue;
    ++accepted;
    ASSERT_EQ(ParseTimestamp(FormatTimestamp(*time)), time) << text;
  }
  EXPECT_GT(accepted, 1000);
}

}  // namespace
}  // namespace docdyn
