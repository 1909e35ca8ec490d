#include "core/document/timestamp.h"

#include <optional>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_split.h"
#include "core/document/placeholders.h"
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
  ExpectAllRead({"2002-04", "April 2002", "4/2002", "04.2002"}, "2002-04");
  ExpectAllRead({"2002", "2002.0"}, "2002");
  ExpectAllRead({"850"}, "0850");
}

TEST(TimestampTest, ReadsRanges) {
  ExpectAllRead(
      {"1520/1540", "1520-1540", "1520–1540", "1520 - 1540", "1520-40",
       "1520 to 1540", "between 1520 and 1540", "[1520-1540]", "[1520..1540]"},
      "1520/1540");
  ExpectAllRead({"152X", "152u", "152-", "1520s", "1520's"}, "1520/1529");
  ExpectAllRead({"15XX", "1500s"}, "1500/1599");
  ExpectAllRead({"185?", "[185-]"}, "1850/1859");
  ExpectAllRead({"early 16th century"}, "1500/1539");
  ExpectAllRead({"mid-1520s"}, "1523/1526");
  ExpectAllRead({"11 February 1731/32", "11 Feb. 1731/2", "11.II.1732"},
                "1732-02-11");
  ExpectAllRead({"16th century"}, "1500/1600");
  ExpectAllRead({"1920-21", "1920/21"}, "1920/1921");
  ExpectAllRead(
      {"18-20 April 2002", "18–20 April 2002", "April 18-20, 2002",
       "18th to 20th April 2002", "18 April - 20 April 2002", "18.-20.04.2002",
       "18.–20. April 2002", "2002-04-18/2002-04-20", "18/04/2002 - 20/04/2002",
       "18-20 de abril de 2002"},
      "2002-04-18/2002-04-20");
  ExpectAllRead({"1 May 1850-1851"}, "1850-05-01/1851-12-31");
  ExpectAllRead(
      {"2002Q2", "2002-Q2", "Q2 2002", "April-June 2002", "2002-04/2002-06"},
      "2002-04/2002-06");
  ExpectAllRead({"2001-21", "Spring 2001"}, "2001-03/2001-05");
  ExpectAllRead({"2001-24"}, "2001-01/2002-02");
  ExpectAllRead({"2020-03-XX", "2020-03-00"}, "2020-03");
  ExpectAllRead({"2020-XX-XX", "2020-XX", "[2020]", "AD 2020", "2020年"},
                "2020");
  ExpectAllRead({"44 BC", "44 B.C.", "-0043"}, "-0043");
  ExpectAllRead({"63-44 BCE"}, "-0062/-0043");
}

TEST(TimestampTest, ReadsGuessesAndOpenEnds) {
  ExpectAllRead({"1530~", "c. 1530", "c1530", "ca. 1530", "circa 1530",
                 "[ca. 1530]", "um 1530"},
                "1530~");
  ExpectAllRead({"1530?", "[1530?]"}, "1530?");
  ExpectAllRead({"1530%", "c. 1530?"}, "1530%");
  ExpectAllRead({"c. 1520-1540", "1520~/1540"}, "1520~/1540~");
  ExpectAllRead({"../1540", "/1540", "before 1540", "not after 1540"},
                "../1540");
  ExpectAllRead({"1540/..", "1540/", "after 1540", "1540-"}, "1540/..");
}

TEST(TimestampTest, EveryDateIsAPeriod) {
  const auto bounds = [](const char* text) {
    const Timestamp time = ParseTimestamp(text).value();
    const auto format = [](absl::Time bound) {
      return absl::FormatTime("%Y-%m-%d %H", bound, absl::UTCTimeZone());
    };
    return format(time.begin()) + " to " + format(time.end());
  };
  EXPECT_EQ(bounds("2024-02"), "2024-02-01 00 to 2024-03-01 00");
  EXPECT_EQ(bounds("1520/1540"), "1520-01-01 00 to 1541-01-01 00");
  EXPECT_EQ(bounds("c. 1530"), "1525-01-01 00 to 1536-01-01 00");
  EXPECT_EQ(bounds("../1540"), "infinite-past to 1541-01-01 00");
  EXPECT_EQ(bounds("1540/.."), "1540-01-01 00 to infinite-future");
  EXPECT_EQ(bounds("2002-04-18-04:00"), "2002-04-18 04 to 2002-04-19 04");
  const Timestamp noon = ParseTimestamp("2002-04-18T12:00Z").value();
  EXPECT_TRUE(noon.Overlaps(noon));
  EXPECT_TRUE(noon.Overlaps(*ParseTimestamp("2002")));
  EXPECT_FALSE(ParseTimestamp("2001")->Overlaps(*ParseTimestamp("2002")));
}

TEST(TimestampTest, ReadsUnusualZonesClocksAndNumbers) {
  ExpectAllRead({"1905-03-01 12:00:00+00:09:21"},
                "1905-03-01T12:00:00+00:09:21");
  ExpectAllRead({"2002-04-18+02:00"}, "2002-04-18+02:00");
  ExpectAllRead({"Mon, 04 Mar 2024 01:00:00 BST", "04/Mar/2024:01:00:00 +0100"},
                "2024-03-04T01:00:00+01:00");
  ExpectAllRead({"2005082818", "28.08.2005 18.00", "28 août 2005 à 18h00",
                 "2005-08-28 6.00.00 PM", "28 August 2005 - 18:00"},
                "2005-08-28T18:00:00Z");
  ExpectAllRead({"2015.30"}, "2015-04-20");
}

TEST(TimestampTest, ReadsMonthsInOtherLanguages) {
  ExpectAllRead(
      {"5. März 2024", "Dienstag, 5. MÄRZ 2024", "mardi 5 mars 2024",
       "mar, 5 mar 2024", "martes, 5 de marzo de 2024",
       "terça-feira, 5 de março de 2024", "5 марта 2024 г.", "5 Μαρτίου 2024",
       "5 maaliskuuta 2024", "2024. március 5.", "٥ مارس ٢٠٢٤", "5 मार्च 2024",
       "5 tháng 3, 2024", "5 Mart 2024", "２０２４年３月５日", "5 մարտի 2024"},
      "2024-03-05");
  ExpectAllRead(
      {"2024年3月5日 午後3時30分", "2024年3月5日 15时30分00秒",
       "2024년 3월 5일 오후 3시 30분", "5 de marzo de 2024, 3:30 p. m."},
      "2024-03-05T15:30:00Z");
  ExpectAllRead({"25 มีนาคม 2567"}, "2024-03-25");
  ExpectAllRead({"15 Awst 2024"}, "2024-08-15");
  ExpectAllRead({"1er févr. 2024"}, "2024-02-01");
  EXPECT_ERROR(ParseTimestamp("5 listopada 2024"), kInvalidArgument,
               "--locale hr or --locale pl");
  EXPECT_EQ(Describe(ParseTimestamp("5 listopada 2024", {}, "pl")),
            "2024-11-05");
  EXPECT_EQ(Describe(ParseTimestamp("5 listopada 2024", {}, "hr-HR")),
            "2024-10-05");
}

// The places of the placeholders among times that are separated by spaces.
std::vector<size_t> Placeholders(absl::string_view list) {
  std::vector<std::optional<Timestamp>> times;
  for (const absl::string_view text : absl::StrSplit(list, ' ')) {
    times.emplace_back(ParseTimestamp(text).value());
  }
  return FindPlaceholderTimes(times);
}

TEST(PlaceholdersTest, AreFoundFarFromTheOtherDates) {
  for (const std::string zero :
       {"1970-01-01", "1970-01-01T00:00Z", "1969-12-31T19:00-05:00",
        "1969-12-31T16:00", "1970-01-01T05:30", "1969-12-31", "0",
        "0001-01-01T00:00Z", "1899-12-30", "1900-01-01", "9999",
        "9999-12-31T23:59:59Z", "-0001-11-30T00:00:00+00:00", "1900-01-00",
        "1677-09-21T00:12:43.145224193", "1970-01-20T19:00Z",
        "1970-01-01T00:00:01.7Z", "99", "999"}) {
    for (const char* others :
         {" 2024-03-04", " 2024-03-04T09:30 2024-03-05T11:00",
          " 2021 2022 2023"}) {
      EXPECT_THAT(Placeholders(zero + others), testing::ElementsAre(0))
          << zero << others;
    }
  }
  EXPECT_THAT(Placeholders("1970-01-01 2024-03-04 1970-01-01 1900-01-01"),
              testing::ElementsAre(0, 2, 3));
  EXPECT_THAT(Placeholders("2000-01-01T00:00 2024-03-04T09:30"),
              testing::ElementsAre(0));
}

TEST(PlaceholdersTest, AreNotFoundInACorpusOfTheirTime) {
  for (const char* times :
       {"1970-01-01", "1970-01-01 1972-06-03",
        "1969-11-02T10:00 1970-01-01T00:00 1970-03-01T11:00",
        "1970-01-01T00:00 1970-01-01T01:00", "1900-01-01 1950-01-01 2000-01-01",
        "1900-01-01 1925-03-02 1951-07-09", "1970 2024-03-04",
        "1970-01-02 2024-03-04", "2001-01-01 2024-03-04", "0 1", "0 1 2 3",
        "999 1210 1480", "850 1890 1895 1900", "1970-01-20 1995-03-04",
        "1970-01-01 1970-01-05 1995-03-04"}) {
    EXPECT_THAT(Placeholders(times), testing::IsEmpty()) << times;
  }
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
  for (const char* text : {"",
                           "soon",
                           "April 18",
                           "12:30",
                           "2001-02-29",
                           "2002-13",
                           "37364",
                           "2002-04-18T25:00",
                           "2002-04-18 12:61",
                           "2002-04-18 13:00 pm",
                           "-44",
                           "2002-04-18 12:00 IST",
                           "2002-04-18T",
                           "1860-1850",
                           "2002.05",
                           "2002-04-18 2002-04-19",
                           "18-20 April",
                           "May 1910-11",
                           "2002-04/06",
                           "20-18 April 2002",
                           "5-10",
                           "Mon 4 2024",
                           "2002-04-18 12",
                           "1 May 1850 1851",
                           "2002-04-18-1622",
                           "2002-04-",
                           "../..",
                           "c.",
                           "before",
                           "1530 x",
                           "15X0",
                           "2002Q5",
                           "2002-04-18 10:00-17:00",
                           "4 March 2024 10:00-11:00",
                           "2024-03-04 9:00-10:30",
                           "2024–03",
                           "4 Blorp 2024",
                           "2002..04.18",
                           "18/04/202",
                           "9999-12-31T24:00"}) {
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

TEST(TimestampTest, EveryPeriodSurvivesFormatting) {
  std::vector<std::optional<Timestamp>> bounds = {std::nullopt};
  for (const char* text :
       {"-0043", "-0043-03-15", "0", "0005?", "1520-11", "1521~",
        "1905-03-01T12:00-00:09:21", "2002-04-18-04:00",
        "2002-04-18T22:00:00.5-04:00", "2002-04-19T10:00Z%", "9999-12-31"}) {
    bounds.emplace_back(ParseTimestamp(text).value());
  }
  int periods = 0;
  for (const auto& first : bounds) {
    for (const auto& last : bounds) {
      const std::optional<Timestamp> period = Between(first, last);
      if (!period) continue;
      ++periods;
      EXPECT_LT(period->begin(), period->end());
      const std::string text = FormatTimestamp(*period);
      EXPECT_EQ(ParseTimestamp(text).value_or(Timestamp()), *period) << text;
    }
  }
  EXPECT_GE(periods, 88);
}

TEST(TimestampTest, WhateverIsReadSurvivesFormatting) {
  const std::vector<std::string> parts = {
      "2002", "04", "18", "9",    "0",           "9999",       "-",    "-",
      "/",    ":",  ".",  " ",    "T",           "Z",          "+",    "pm",
      "Apr",  "(",  "年", "\xFF", "2002-04-18T", "2002-04-18", "1850", "..",
      "~",    "X",  "c.", "BC",   "04:00",       "Q1"};
  std::mt19937 random(1);
  int accepted = 0;
  for (int trial = 0; trial < 30000; ++trial) {
    std::string text;
    for (int left = random() % 9; left > 0; --left) {
      text += parts[random() % parts.size()];
    }
    const auto time = ParseTimestamp(text, static_cast<DateOrder>(trial % 4));
    if (!time.ok()) continue;
    ++accepted;
    ASSERT_EQ(ParseTimestamp(FormatTimestamp(*time)), time) << text;
  }
  EXPECT_GT(accepted, 500);
}

TEST(TimestampTest, ReadsShortenedYearsAndZonesInBrackets) {
  ExpectAllRead({"1520–25", "1520–5"}, "1520/1525");
  ExpectAllRead({"1898–02"}, "1898/1902");
  ExpectAllRead({"10:00, 4 March 2024 (UTC)"}, "2024-03-04T10:00:00Z");
  ExpectAllRead({"2024-03-04T03:00-05:00", "4 Mar 2024 03:00 -0500",
                 "2024-03-04 03:00:00-05:00"},
                "2024-03-04T03:00:00-05:00");
}

}  // namespace
}  // namespace docdyn
