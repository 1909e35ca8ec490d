// How a column of times is settled, and that each remedy on offer works.

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/input/dated_name.h"
#include "core/input/time_reader.h"
#include "tests/core/input/reading.h"

namespace docdyn {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// The times of rows whose cells are separated by bars; or the error.
Lines TimesOf(absl::string_view header, const Lines& rows,
              const InputOptions& options = {}) {
  std::string table = absl::StrCat("id|text|", header, "\n");
  for (size_t i = 0; i < rows.size(); ++i) {
    absl::StrAppend(&table, i, "|word|", rows[i], "\n");
  }
  const ReadResult documents = ReadSaved("a.csv", table, options);
  if (!documents.ok()) return {std::string(documents.status().message())};
  Lines times(rows.size());
  for (const Document& document : *documents) {
    const auto& time = document.metadata.time;
    times[std::stoul(document.metadata.id)] =
        time ? FormatTimestamp(*time) : "";
  }
  return times;
}

auto Says(const std::string& words) { return ElementsAre(HasSubstr(words)); }

TEST(UnitsTest, AColumnHasOneUnit) {
  EXPECT_THAT(TimesOf("date", {"-6739200000", "5097600000", "0"}),
              ElementsAre("1969-10-15T00:00:00Z", "1970-03-01T00:00:00Z",
                          "1970-01-01T00:00:00Z"));
  EXPECT_THAT(TimesOf("date", {"-518400000", "38361600500"}),
              ElementsAre("1969-12-26T00:00:00Z", "1971-03-21T00:00:00.5Z"));
  EXPECT_THAT(TimesOf("date", {"1709546400", "86400", "-1", "253402300799"}),
              ElementsAre("2024-03-04T10:00:00Z", "1970-01-02T00:00:00Z", "",
                          "9999-12-31T23:59:59Z"));
  EXPECT_THAT(TimesOf("date", {"2005082818", "", "2005090100.0"}),
              ElementsAre("2005-08-28T18:00:00Z", "", "2005-09-01T00:00:00Z"));
  EXPECT_THAT(TimesOf("date", {"20050828", "0", "99991231"}),
              ElementsAre("2005-08-28", "0000", "9999-12-31"));
  EXPECT_THAT(TimesOf("date", {"2015.03", "2015.61", "2016"}),
              ElementsAre("2015-01-11", "2015-08-11", "2016"));
}

TEST(UnitsTest, ADoubtfulUnitIsAskedForAndTheAnswerWorks) {
  const auto expect = [](const Lines& rows, const char* remedy,
                         const InputOptions& options, const char* first) {
    EXPECT_THAT(TimesOf("date", rows), Says(remedy));
    EXPECT_EQ(TimesOf("date", rows, options).front(), first) << remedy;
  };
  const Lines hours = {"1850030412", "1850030418", "1850030500"};
  expect(hours, "--time-unit yyyymmddhh", {.time_unit = TimeUnit::kCalendar},
         "1850-03-04T12:00:00Z");
  expect(hours, "--time-unit s", {.time_unit = TimeUnit::kSeconds},
         "2028-08-16T09:20:12Z");
  expect({"-6739199000"}, "--time-unit ms",
         {.time_unit = TimeUnit::kMilliseconds}, "1969-10-15T00:00:01Z");
  expect({"1709546400", "1709546400000"}, "--time-unit ms",
         {.time_unit = TimeUnit::kMilliseconds}, "1970-01-20T18:52:26.4Z");
  expect({"37364.5"}, "--time-unit spreadsheet",
         {.time_unit = TimeUnit::kSpreadsheetDays}, "2002-04-18T12:00:00Z");
  expect({"2015.03", "2015.11"}, "--time-format %Y.%m",
         {.time_format = "%Y.%m"}, "2015-03");
  expect({"2015.03"}, "--time-unit years", {.time_unit = TimeUnit::kYears},
         "2015-01-11");
  expect({"2024.7", "2024.10", "2024.12"}, "--time-format %Y.%m",
         {.time_format = "%Y.%m"}, "2024-07");
  expect({"04032024"}, "--time-format %d%m%Y", {.time_format = "%d%m%Y"},
         "2024-03-04");
  expect({"1851-2", "1852-3"}, "--time-format %Y-%m", {.time_format = "%Y-%m"},
         "1851-02");
  expect({"2024-11-03 00:00:00", "13/03/2024"}, "--date-order dmy",
         {.date_order = DateOrder::kDayFirst}, "2024-11-03T00:00:00Z");
  expect({"July 4, 2024 10:00 a.m. ET"}, "--zone ET=America/New_York",
         {.zones = {"ET=America/New_York"}}, "2024-07-04T10:00:00-04:00");
  expect({"200204"}, "--time-format %Y%m", {.time_format = "%Y%m"}, "2002-04");
  expect({"5 listopada 2024"}, "--locale pl", {.locale = "pl"}, "2024-11-05");
  expect({"Mon, 04 Mar 2024 03:00:00 IST", "4 Mar 2024 03:00 GMT"},
         "--zone IST=+05:30", {.zones = {"IST=+05:30"}},
         "2024-03-04T03:00:00+05:30");
  expect({"3/4/2024", "13/03/2024"}, "--date-order dmy",
         {.date_order = DateOrder::kDayFirst}, "2024-04-03");
  expect({"03.04.2024", "03/13/2024"}, "--date-order mdy",
         {.date_order = DateOrder::kMonthFirst}, "2024-03-04");
}

TEST(UnitsTest, ASlipDoesNotChangeTheUnit) {
  EXPECT_THAT(TimesOf("date", {"2005082818", "2005083218", "2005090100"}),
              Says(R"(no such date as "2005083218")"));
  EXPECT_THAT(TimesOf("date", {"1709546400", "20050828", "1709546499"}),
              Says("another unit"));
}

TEST(UnitsTest, ALongFileIsHandedOnEarlyAndMustBearOutItsStart) {
  std::string table = "text,time\n";
  for (int i = 0; i < 10; ++i) {
    absl::StrAppend(&table, std::string(1'000'000, 'x'), ",", 500'000'001 + i,
                    "\n");
  }
  const TempFolder folder;
  int handed_on = 0;
  EXPECT_ERROR(
      ReadDocuments({folder.Write("a.csv", table + "y,50000000001\n")}, {},
                    [&](const Document&) {
                      ++handed_on;
                      return absl::OkStatus();
                    }),
      kInvalidArgument, "--time-unit");
  EXPECT_GE(handed_on, 10);
}

TEST(DateOrderTest, OneSpellingProvesItself) {
  EXPECT_THAT(TimesOf("date", {"3/04/2024", "13/03/2024", "10/11/2024"}),
              ElementsAre("2024-04-03", "2024-03-13", "2024-11-10"));
  EXPECT_THAT(TimesOf("date", {"3/4/2024", "12/25/2024"}),
              ElementsAre("2024-03-04", "2024-12-25"));
  EXPECT_THAT(TimesOf("date", {"03/04/2002", "18-20 April 2002", "21/04/2002"}),
              ElementsAre("2002-04-03", "2002-04-18/2002-04-20", "2002-04-21"));
}

TEST(ClocksTest, AClockColumnHasOneForm) {
  EXPECT_THAT(TimesOf("date|time", {"2024-03-04|930", "2024-03-04|5",
                                    "2024-03-04|1415.0", "|930"}),
              ElementsAre("2024-03-04T09:30:00Z", "2024-03-04T00:05:00Z",
                          "2024-03-04T14:15:00Z", ""));
  EXPECT_THAT(TimesOf("date|time", {"20240304|930", "20240304|141500"}),
              ElementsAre("2024-03-04T00:09:30Z", "2024-03-04T14:15:00Z"));
  EXPECT_THAT(TimesOf("pub_date|time", {"4 March 2024|9", "4 March 2024|14"}),
              ElementsAre("2024-03-04T09:00:00Z", "2024-03-04T14:00:00Z"));
}

TEST(ClocksTest, ReadsWhatProgramsMakeOfAClock) {
  for (const char* row :
       {"2024-03-04|1899-12-31T09:30:00Z", "2024-03-04|12/30/1899 9:30",
        "2024-03-04|1970-01-01 09:30:00", "2024-03-04 00:00:00|9:30 AM",
        "2024-03-04|0 days 09:30:00", "2024-03-04|9.30", "1709510400000|09:30",
        "2024-03-04|1709544600", "2024-03-04 09:30|09:30"}) {
    EXPECT_THAT(TimesOf("date|time", {row}),
                ElementsAre("2024-03-04T09:30:00Z"))
        << row;
  }
  for (const char* row : {"2024-03-04|morning", "2024-03-04|975",
                          "2024-03-04|0.395833", "2024-03-04 17:00|09:30"}) {
    EXPECT_THAT(TimesOf("date|time", {row}), Says("--ignore-column time"));
    EXPECT_THAT(TimesOf("date|time", {row}, {.ignored_columns = {"time"}}),
                Says("2024-03-04"));
  }
}

TEST(ClocksTest, AWholeTimeMustAgreeWithItsDate) {
  const Lines rows = {"1850-03-04|2024-03-15T10:00Z"};
  EXPECT_THAT(TimesOf("date|time", rows), Says("--ignore-column"));
  EXPECT_THAT(TimesOf("date|time", rows, {.ignored_columns = {"date"}}),
              ElementsAre("2024-03-15T10:00:00Z"));
}

TEST(BoundsTest, DateADocumentThatHasNoTime) {
  EXPECT_THAT(
      TimesOf("date|notBefore|not_after",
              {"|1520.0|1540", "|1520|", "||1540-06", "1530|1520|1540", "||"}),
      ElementsAre("1520/1540", "1520/..", "../1540-06", "1530", ""));
  EXPECT_THAT(TimesOf("not_before|not_after", {"1540|1520"}),
              Says("no time is both"));
}

TEST(NamesTest, ReadsClocksAndLanguagesButNoSerialNumber) {
  const auto time_of = [](const char* name) {
    const auto time = ParseTimestamp(TimeInFileName(name, {}));
    return time.ok() ? FormatTimestamp(*time) : "";
  };
  for (const char* name :
       {"2024-03-04 01.30.00 PM.txt", "Note 2024-03-04 at 1.30.00\u202FPM.txt",
        "20240304_130pm.txt", "2024-03-04 at 13.30.txt", "2024-03-04-13-30.txt",
        "2024-03-04 13.30 amended.txt"}) {
    EXPECT_EQ(time_of(name), "2024-03-04T13:30:00Z") << name;
  }
  EXPECT_EQ(time_of("2024-03-04T13-30-00+0530.txt"),
            "2024-03-04T13:30:00+05:30");
  EXPECT_EQ(time_of("4. März 2024.txt"), "2024-03-04");
  for (const char* name :
       {"1850-57.txt", "2001-21.txt", "post 2019.txt", "draft-2020.txt"}) {
    EXPECT_EQ(time_of(name), "") << name;
  }
}

TEST(ColumnOfTimesTest, IsNotPartMonthsAndPartYears) {
  EXPECT_THAT(TimesOf("date", {"2011-12", "2012-13"}), Says("like 2011/2012"));
  EXPECT_THAT(TimesOf("date", {"2009-10", "2010-11", "2010-12"}),
              ElementsAre("2009-10", "2010-11", "2010-12"));
  EXPECT_THAT(TimesOf("date", {"2024-11-03", "2024-03-14", "13/03/2024"}),
              ElementsAre("2024-11-03", "2024-03-14", "2024-03-13"));
}

TEST(ColumnOfTimesTest, ASmallNumberBesideAYearIsNoYear) {
  EXPECT_THAT(TimesOf("year|month|date", {"2024|3|20", "2024|3|2024-03-05"}),
              ElementsAre("2024-03-20", "2024-03-05"));
  EXPECT_THAT(TimesOf("year|month|date|time", {"2024|3|2|09:30"}),
              ElementsAre("2024-03-02T09:30:00Z"));
  EXPECT_THAT(TimesOf("year|time", {"2024|9"}), Says("--time-column"));
  EXPECT_THAT(TimesOf("year|date", {"850|850"}), ElementsAre("0850"));
}

TEST(ColumnOfTimesTest, CodesForNoDateAreUndated) {
  EXPECT_THAT(TimesOf("date", {"TBD", "n/d", "-99", "-999.0", "1990"}),
              ElementsAre("", "", "", "", "1990"));
}

TEST(ColumnOfTimesTest, DoubtfulCenturiesGetANote) {
  Lines notes;
  const InputOptions options = {
      .date_order = DateOrder::kDayFirst,
      .note = [&](absl::string_view note) { notes.emplace_back(note); }};
  TimesOf("date", {"1/2/98", "1/2/03", "1/2/1850"}, options);
  EXPECT_THAT(notes, Says("took"));
  TimesOf("date", {"1/2/67", "1/2/70"}, options);
  EXPECT_THAT(notes, testing::Contains(HasSubstr("read as 1970 to 2067")));
}

TEST(ZonesTest, AColumnGivesTheZoneOfTimesThatNameNone) {
  EXPECT_THAT(
      TimesOf("date|tz", {"2024-07-04 10:00|Europe/Paris",
                          "2024-07-04 10:00|-5", "2024-07-04 10:00|JST",
                          "2024-07-04 10:00|", "2024-07-04T10:00:00Z|JST",
                          "Thu Jul 04 10:00:00 +0000 2024|Quito",
                          "1720087200|JST", "2024-07-04|JST"}),
      ElementsAre("2024-07-04T10:00:00+02:00", "2024-07-04T10:00:00-05:00",
                  "2024-07-04T10:00:00+09:00", "2024-07-04T10:00:00Z",
                  "2024-07-04T10:00:00Z", "2024-07-04T10:00:00Z",
                  "2024-07-04T10:00:00Z", "2024-07-04"));
  EXPECT_THAT(TimesOf("date|time|utc_offset", {"2024-07-04|10:00|+05:30"}),
              ElementsAre("2024-07-04T10:00:00+05:30"));
  EXPECT_THAT(TimesOf("date|utc_offset", {"2024-07-04 10:00|-300"}),
              Says("--ignore-column"));
}

TEST(ZonesTest, ARegionHasItsSummerTime) {
  EXPECT_THAT(
      TimesOf("date", {"2024-03-04 10:00:00 Europe/Paris",
                       "2024-07-04 10:00:00 Europe/Paris"}),
      ElementsAre("2024-03-04T10:00:00+01:00", "2024-07-04T10:00:00+02:00"));
  EXPECT_TRUE(CheckZone("ET=America/New_York").ok());
  EXPECT_FALSE(CheckZone("ET=America/Nowhere").ok());
}

}  // namespace
}  // namespace docdyn
