#include "core/document/periods.h"

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "absl/time/civil_time.h"
#include "core/base/status_macros.h"
#include "core/document/calendar.h"
#include "core/document/single_time.h"

namespace docdyn {
namespace {

using Reading = absl::StatusOr<Timestamp>;
using Spellings = std::initializer_list<absl::string_view>;

Reading OrUnread(const std::optional<Timestamp>& time) {
  if (time) return *time;
  return absl::InvalidArgumentError("");
}

// Whether nothing is known against other readings of the text.
bool IsUnread(const Reading& reading) {
  return absl::IsInvalidArgument(reading.status()) ||
         absl::IsOutOfRange(reading.status());
}

// Each takes the first of `spellings` that fits, and the spaces beside it.
bool TakeStart(absl::string_view& text, Spellings spellings) {
  const bool found = std::ranges::any_of(spellings, [&](auto spelling) {
    return absl::ConsumePrefix(&text, spelling);
  });
  text = absl::StripLeadingAsciiWhitespace(text);
  return found;
}

bool TakeEnd(absl::string_view& text, Spellings spellings) {
  const bool found = std::ranges::any_of(spellings, [&](auto spelling) {
    return absl::ConsumeSuffix(&text, spelling);
  });
  text = absl::StripTrailingAsciiWhitespace(text);
  return found;
}

std::optional<int> NumberIn(absl::string_view text, size_t fewest_digits,
                            size_t most_digits) {
  if (!IsDigits(text) || text.size() < fewest_digits ||
      text.size() > most_digits) {
    return std::nullopt;
  }
  return ValueOfDigits(text);
}

std::optional<Timestamp> Years(int first, int last) {
  return Between(Timestamp{InUtc(absl::CivilYear(first)), Precision::kYear},
                 Timestamp{InUtc(absl::CivilYear(last)), Precision::kYear});
}

std::optional<Timestamp> Months(int year, int first, int last) {
  return Between(
      Timestamp{InUtc(absl::CivilMonth(year, first)), Precision::kMonth},
      Timestamp{InUtc(absl::CivilMonth(year, last)), Precision::kMonth});
}

// From 0 for spring, in the northern hemisphere. Either winter may be meant.
std::optional<Timestamp> Season(int year, int season) {
  return season == 3 ? Months(year, 1, 14)
                     : Months(year, 3 + 3 * season, 5 + 3 * season);
}

// "spring 1850", "2002q2" or "q2 2002".
std::optional<Timestamp> ParsePartOfYear(absl::string_view text) {
  if (text.size() < 6) return std::nullopt;
  const bool year_leads = LeadingDigits(text).size() == 4;
  const std::optional<int> year =
      NumberIn(text.substr(year_leads ? 0 : text.size() - 4, 4), 4, 4);
  if (!year) return std::nullopt;
  text = text.substr(year_leads ? 4 : 0, text.size() - 4);
  TakeStart(text, {"-", "/", ","});
  TakeEnd(text, {"-", "/", ",", " of "});
  if (text.size() == 2 && text[0] == 'q' && text[1] >= '1' && text[1] <= '4') {
    const int last = 3 * (text[1] - '0');
    return Months(*year, last - 2, last);
  }
  constexpr absl::string_view kSeasons[] = {"spring", "summer", "autumn",
                                            "winter"};
  const auto* season =
      std::ranges::find(kSeasons, text == "fall" ? "autumn" : text);
  if (season == std::end(kSeasons)) return std::nullopt;
  return Season(*year, static_cast<int>(season - kSeasons));
}

// "1520-40" and "1850/51", or EDTF's seasons "2001-21" to "2001-24".
std::optional<Timestamp> ParseYearAndTwoDigits(absl::string_view text) {
  if (text.size() != 7 || (text[4] != '-' && text[4] != '/')) {
    return std::nullopt;
  }
  const std::optional<int> year = NumberIn(text.substr(0, 4), 4, 4);
  const std::optional<int> tail = NumberIn(text.substr(5), 2, 2);
  if (!year || !tail) return std::nullopt;
  const int length = (*tail - *year % 100 + 100) % 100;
  // "1920-21" may be either, and the years hold the season.
  if (text[4] == '-' && *tail >= 21 && *tail <= 24 && length != 1 &&
      (length == 0 || length > 4 || *year >= 2000)) {
    return Season(*year, *tail - 21);
  }
  // "2002-13" is more likely a slip.
  if (length != 1 && (*year >= 2000 || *tail <= *year % 100)) {
    return std::nullopt;
  }
  return Years(*year, *year + length);
}

// "1520--25" or "1851--2", whose long dash rules out a month.
std::optional<Timestamp> ParseShortenedYears(absl::string_view text) {
  if (text.find("--") != 4) return std::nullopt;
  const std::optional<int> year = NumberIn(text.substr(0, 4), 4, 4);
  const std::optional<int> tail = NumberIn(text.substr(6), 1, 2);
  if (!year || !tail) return std::nullopt;
  const int cycle = text.size() == 7 ? 10 : 100;
  const int length = (*tail - *year % cycle + cycle) % cycle;
  // "1898--02" passes a century, but "2024--03" is a slip.
  if (*tail <= *year % cycle && (length == 0 || length > cycle / 10))
    return std::nullopt;
  return Years(*year, *year + length);
}

// "152x", "1520s", "16th century", "44 bc" or "ad 800".
std::optional<Timestamp> ParseNamedYears(absl::string_view text) {
  if (text.size() == 4 && LeadingDigits(text).size() >= 2 &&
      absl::string_view("xu-").find(text.back()) != absl::string_view::npos) {
    const auto filled = [&](absl::string_view digit) {
      return NumberIn(absl::StrReplaceAll(text, {{text.substr(3), digit}}), 4,
                      4);
    };
    const std::optional<int> first = filled("0");
    const std::optional<int> last = filled("9");
    if (!first || !last) return std::nullopt;
    return Years(*first, *last);
  }
  if (TakeEnd(text, {"century", "cent.", "c."}) &&
      !absl::EndsWith(text, "b.")) {
    const bool is_ordinal = TakeEnd(text, {"st", "nd", "rd", "th"});
    const std::optional<int> century = NumberIn(text, 1, 2);
    if (!is_ordinal || !century || *century == 0) return std::nullopt;
    return Years(100 * (*century - 1), 100 * *century);
  }
  if (TakeEnd(text, {"0's", "0s"})) {
    const std::optional<int> decade = NumberIn(text, 2, 3);
    if (!decade) return std::nullopt;
    // "1500s" may be the century, which holds the decade.
    const int length = *decade % 10 == 0 && *decade < 200 ? 100 : 10;
    return Years(10 * *decade, 10 * *decade + length - 1);
  }
  const bool is_bc = TakeEnd(text, {"bce", "bc", "b.c.e.", "b."});
  const bool is_ad = !is_bc && (TakeEnd(text, {"ce", "ad", "a.d.", "c.e."}) ||
                                TakeStart(text, {"ad", "a.d."}));
  const std::optional<int> year = NumberIn(text, 1, 4);
  if (!year || *year == 0 || !(is_bc || is_ad)) return std::nullopt;
  // ISO 8601 has a year 0, which is 1 BC.
  return is_bc ? Years(1 - *year, 1 - *year) : Years(*year, *year);
}

// "early 16th century" or "mid-1520s". The three parts overlap, as usage does.
std::optional<Timestamp> ParsePartOfYears(absl::string_view text) {
  int tenths_before = 0;
  if (TakeStart(text, {"mid-", "mid "})) {
    tenths_before = 3;
  } else if (TakeStart(text, {"late "})) {
    tenths_before = 6;
  } else if (!TakeStart(text, {"early "})) {
    return std::nullopt;
  }
  const std::optional<Timestamp> whole = ParseNamedYears(text);
  if (!whole || whole->extent != Timestamp::Extent::kRange) return std::nullopt;
  const auto first = static_cast<int>(LocalStart(*whole).year());
  const int tenth =
      static_cast<int>(LocalTime(whole->end()).year() - first) / 10;
  return Years(first + tenths_before * tenth,
               first + (tenths_before + 4) * tenth - 1);
}

// "11 february 1731/32", from when the year began on 25 March.
std::optional<Timestamp> ParseDualDate(absl::string_view text) {
  const size_t slash = text.find('/');
  if (slash == absl::string_view::npos || slash <= 4) return std::nullopt;
  const std::optional<int> year = NumberIn(text.substr(slash - 4, 4), 4, 4);
  if (!year || *year > 1752 || !NumberIn(text.substr(slash + 1), 1, 2) ||
      !absl::EndsWith(absl::StrCat(*year + 1), text.substr(slash + 1))) {
    return std::nullopt;
  }
  const Reading day = ParseSingleTime(
      absl::StrCat(text.substr(0, slash - 4), *year + 1), DateOrder::kUnknown);
  if (!day.ok() || LocalStart(*day).month() > 3) return std::nullopt;
  return *day;
}

// Takes the words and marks of a guess, and returns EDTF's mark for them.
char TakeGuess(absl::string_view& text) {
  const bool is_both = TakeEnd(text, {"%"});
  const bool is_uncertain = TakeEnd(text, {"(?)", "?"}) ||
                            TakeStart(text, {"probably ", "perhaps ", "?"});
  const bool is_approximate =
      TakeEnd(text, {"~", " ca.", "年頃", "年左右"}) ||
      TakeStart(text, {"circa", "ca.", "ca", "c.", "c", "~", "about ",
                       "around ", "approximately ", "approx.", "um ", "vers ",
                       "hacia ", "около ", "ок."});
  if (is_both || (is_uncertain && is_approximate)) return '%';
  if (is_uncertain) return '?';
  return is_approximate ? '~' : '\0';
}

// Anything that can be one end of a range.
Reading ParseBound(absl::string_view text, DateOrder order) {
  // Catalogues write the 1850s as "185?".
  if (text.size() == 4 && text[0] == '1' && text[3] == '?') {
    return OrUnread(ParseNamedYears(absl::StrCat(text.substr(0, 3), "x")));
  }
  const char guess = TakeGuess(text);
  TakeEnd(text, {"-xx-xx", "-xx", "-00-00", "-00"}) ||
      TakeStart(text, {"xx.xx.", "xx.", "00.00.", "00/00/"});
  Reading time = ParseSingleTime(text, order);
  for (const auto parse :
       {ParseYearAndTwoDigits, ParseShortenedYears, ParsePartOfYear,
        ParseNamedYears, ParsePartOfYears, ParseDualDate}) {
    if (!IsUnread(time)) break;
    if (const std::optional<Timestamp> period = parse(text)) time = *period;
  }
  if (!time.ok() || guess == '\0') return time;
  // Only plain days keep their zone.
  time = OrUnread(Between(*time, *time));
  if (time.ok()) time->guess = guess;
  return time;
}

Reading ParseEnds(absl::string_view first, absl::string_view last,
                  DateOrder order) {
  std::optional<Timestamp> ends[2];
  absl::Status unsettled;
  for (const bool is_last : {false, true}) {
    const absl::string_view text = is_last ? last : first;
    if (text.empty() || text == "..") continue;
    // A day or a month, without the rest of its date.
    if (text.size() <= 2) return OrUnread({});
    const Reading end = ParseBound(text, order);
    if (IsUnread(end)) return OrUnread({});
    unsettled.Update(end.status());
    if (end.ok()) ends[is_last ? 1 : 0] = *end;
  }
  RETURN_IF_ERROR(unsettled);
  return OrUnread(Between(ends[0], ends[1]));
}

// The ways to spell out a range whose ends share a month or a year.
std::vector<std::pair<std::string, std::string>> SpelledOut(
    absl::string_view first, absl::string_view last) {
  if (first.empty() || last.size() < 6) return {};
  const absl::string_view year = last.substr(last.size() - 4);
  if (!IsDigits(year)) return {};
  absl::string_view day = first;
  TakeEnd(day, {".", "st", "nd", "rd", "th"});
  if (NumberIn(day, 1, 2)) {  // "18-20 april 2002"
    const size_t day_size = LeadingDigits(last).size();
    if (day_size != 1 && day_size != 2) return {};
    return {{absl::StrCat(day, last.substr(day_size)), std::string(last)}};
  }
  if (std::ranges::none_of(first, absl::ascii_isalpha)) return {};
  const std::string dated = absl::StrCat(first, " ", year);
  // "30 april-2 may 2002" and "april 18-20, 2002"
  return {{dated, std::string(last)},
          {dated, absl::StrCat(first.substr(0, first.find(' ')), " ", last)}};
}

Reading ParseRangeAt(absl::string_view first, absl::string_view mark,
                     absl::string_view last, DateOrder order) {
  // EDTF leaves an unknown end empty, and catalogues write "1985-".
  if ((first.empty() || last.empty()) && mark != "/" &&
      !(mark == "-" && NumberIn(first, 4, 4))) {
    return OrUnread({});
  }
  // "2002-04-1850" is a slip, and "2002-04-18-1622" may have a clock.
  if (mark == "-" && absl::StrContains(first, '-') && IsDigits(last)) {
    return OrUnread({});
  }
  // The years of "63-44 bc".
  if (IsDigits(first) &&
      (absl::EndsWith(last, "bc") || absl::EndsWith(last, "bce"))) {
    return ParseEnds(absl::StrCat(first, " bc"), last, order);
  }
  for (const auto& [whole_first, whole_last] : SpelledOut(first, last)) {
    Reading range = ParseEnds(whole_first, whole_last, order);
    if (!IsUnread(range)) return range;
  }
  return ParseEnds(first, last, order);
}

Reading ParseRange(absl::string_view text, DateOrder order) {
  const bool has_between = TakeStart(text, {"between "});
  TakeStart(text, {"from "});
  for (const absl::string_view mark :
       {"/", "..", "--", " - ", "-", " to ", " or ", " bis ", " and "}) {
    if (mark == " and " && !has_between) break;
    for (size_t at = text.find(mark); at != absl::string_view::npos;
         at = text.find(mark, at + 1)) {
      Reading range = ParseRangeAt(
          absl::StripAsciiWhitespace(text.substr(0, at)), mark,
          absl::StripAsciiWhitespace(text.substr(at + mark.size())), order);
      if (!IsUnread(range)) return range;
    }
  }
  return OrUnread({});
}

}  // namespace

absl::StatusOr<Timestamp> ParsePeriod(absl::string_view text, DateOrder order) {
  // Brackets say that the cataloguer supplied the date.
  if (absl::StartsWith(text, "[") && absl::EndsWith(text, "]")) {
    text = absl::StripAsciiWhitespace(text.substr(1, text.size() - 2));
  }
  if (TakeStart(text, {"before ", "not after ", "by ", "until ", "ante ",
                       "vor ", "avant ", "antes de ", "<=", "<"}) ||
      TakeEnd(text, {" or earlier", " or before"})) {
    return ParseEnds("", text, order);
  }
  if (TakeStart(text, {"after ", "not before ", "since ", "post ", "nach ",
                       "après ", "después de ", ">=", ">"}) ||
      TakeEnd(text, {" or later", " or after"})) {
    return ParseEnds(text, "", order);
  }
  Reading single = ParseBound(text, order);
  if (!IsUnread(single)) return single;
  Reading range = ParseRange(text, order);
  return IsUnread(range) ? single : range;
}

}  // namespace docdyn
