#include "core/document/time_fields.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "absl/types/span.h"
#include "core/document/calendar.h"

namespace docdyn {
namespace {

constexpr absl::string_view kMonths[] = {
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};
constexpr absl::string_view kWeekdays[] = {"monday",   "tuesday", "wednesday",
                                           "thursday", "friday",  "saturday",
                                           "sunday"};
constexpr absl::string_view kRomanMonths[] = {
    "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"};
constexpr absl::string_view kOrdinals[] = {"st", "nd", "rd", "th"};
constexpr absl::string_view kFillers[] = {"of", "at", "on", "the"};
// Minutes east of UTC. Those of RFC 2822, and others with one usual meaning.
constexpr std::pair<absl::string_view, int> kZoneMinutes[] = {
    {"z", 0},      {"ut", 0},     {"utc", 0},     {"gmt", 0},     {"est", -300},
    {"edt", -240}, {"cst", -360}, {"cdt", -300},  {"mst", -420},  {"mdt", -360},
    {"pst", -480}, {"pdt", -420}, {"akst", -540}, {"akdt", -480}, {"hst", -600},
    {"brt", -180}, {"wet", 0},    {"west", 60},   {"bst", 60},    {"cet", 60},
    {"cest", 120}, {"mez", 60},   {"mesz", 120},  {"eet", 120},   {"eest", 180},
    {"msk", 180},  {"wat", 60},   {"sast", 120},  {"eat", 180},   {"pkt", 300},
    {"wib", 420},  {"hkt", 480},  {"sgt", 480},   {"awst", 480},  {"jst", 540},
    {"kst", 540},  {"acst", 570}, {"acdt", 630},  {"aest", 600},  {"aedt", 660},
    {"nzst", 720}, {"nzdt", 780}};
// No-break spaces, and East Asian year, month and day.
constexpr absl::string_view kWideSeparators[] = {
    "\u00A0", "\u202F", "年", "月", "日", "년", "월", "일"};

// The place, from 1, of the name that `word` spells or abbreviates; or 0.
int FindName(absl::Span<const absl::string_view> names,
             absl::string_view word) {
  for (size_t i = 0; i < names.size() && word.size() >= 3; ++i) {
    if (absl::StartsWith(names[i], word)) return i + 1;
  }
  return 0;
}

// A shortcut for the commonest forms: "2002-04-18", and any "T16:22:00" and
// "Z".
std::optional<TimeFields> ScanPlainIso(absl::string_view text) {
  constexpr absl::string_view kShape = "0000-00-00T00:00:00Z";
  if (text.size() != 10 && text.size() != 19 && text.size() != 20)
    return std::nullopt;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool fits = kShape[i] == '0'
                          ? absl::ascii_isdigit(text[i])
                          : text[i] == kShape[i] || (i == 10 && text[i] == ' ');
    if (!fits) return std::nullopt;
  }
  const auto pair_at = [&](size_t at) {
    return 10 * (text[at] - '0') + text[at + 1] - '0';
  };
  TimeFields fields = {.date = {{100 * pair_at(0) + pair_at(2), 4},
                                {pair_at(5), 2, '-'},
                                {pair_at(8), 2, '-'}}};
  if (text.size() == 10) return fields;
  if (pair_at(11) > 23 || pair_at(14) > 59 || pair_at(17) > 59)
    return std::nullopt;
  fields.clock =
      absl::Seconds(3600 * pair_at(11) + 60 * pair_at(14) + pair_at(17));
  return fields;
}

// Each Scan method consumes a part of the text, and says whether it made sense.
class TimeScanner {
 public:
  explicit TimeScanner(absl::string_view text) : rest_(text) {}

  std::optional<TimeFields> Scan() && {
    while (!rest_.empty()) {
      const bool understood = absl::ascii_isdigit(rest_[0])   ? ScanNumber()
                              : absl::ascii_isalpha(rest_[0]) ? ScanWord()
                                                              : ScanSymbol();
      if (!understood) return std::nullopt;
    }
    // A dash or slash at the end starts a range.
    if (mark_ == '-' || mark_ == '/') return std::nullopt;
    return std::move(fields_);
  }

 private:
  absl::string_view TakeWhile(bool (*wanted)(unsigned char)) {
    const absl::string_view run =
        rest_.substr(0, std::find_if_not(rest_.begin(), rest_.end(), wanted) -
                            rest_.begin());
    rest_.remove_prefix(run.size());
    return run;
  }

  absl::string_view TakeDigits() { return TakeWhile(absl::ascii_isdigit); }

  // Takes one of `marks`, if a digit follows it.
  bool TakeBeforeDigit(absl::string_view marks) {
    const bool found = rest_.size() >= 2 &&
                       absl::StrContains(marks, rest_[0]) &&
                       absl::ascii_isdigit(rest_[1]);
    if (found) rest_.remove_prefix(1);
    return found;
  }

  // Takes "am" or "pm" in any spelling, and returns its hours; or empty.
  std::optional<int> TakeHalfOfDay() {
    const absl::string_view before = rest_;
    TakeWhile(absl::ascii_isspace);
    absl::ConsumePrefix(&rest_, "\u202F");
    for (const absl::string_view name : {"am", "pm", "a.m", "p.m"}) {
      if (absl::StartsWithIgnoreCase(rest_, name)) {
        rest_.remove_prefix(name.size());
        return name[0] == 'a' ? 0 : 12;
      }
    }
    rest_ = before;
    return std::nullopt;
  }

  bool DateIsWhole() const {
    return fields_.date.size() + (fields_.named_month != 0 ? 1 : 0) >= 3;
  }

  bool ScanNumber() {
    const absl::string_view before = rest_;
    const absl::string_view digits = TakeDigits();
    const char mark = std::exchange(mark_, '\0');
    if (absl::StartsWith(rest_, ":") && (digits.size() != 4 || DateIsWhole())) {
      rest_ = before;
      return mark != '/' && ScanClock();
    }
    if (TakeHalfOfDay() || (DateIsWhole() && digits.size() <= 2 &&
                            mark == '\0' && TakeBeforeDigit(".h"))) {
      rest_ = before;
      return mark != '/' && ScanClock();
    }
    if (DateIsWhole()) {
      rest_ = before;
      return IsBareClock(digits, mark) && ScanClock();
    }
    if (digits.size() >= 8 && fields_.date.empty()) {  // As in 20020418.
      fields_.date = {{ValueOfDigits(digits.substr(0, 4)), 4},
                      {ValueOfDigits(digits.substr(4, 2)), 2},
                      {ValueOfDigits(digits.substr(6, 2)), 2}};
      is_compact_ = true;
      rest_ = before.substr(8);
      return mark == '\0' && (digits.size() == 8 || ScanClock());
    }
    if (digits.size() > 4) return false;
    fields_.date.push_back(
        {ValueOfDigits(digits), static_cast<int>(digits.size()), mark});
    // As in a web server's "18/Apr/2002:16:22:00".
    if (DateIsWhole() && TakeBeforeDigit(":")) return ScanClock();
    return !DateIsWhole() || ScanZoneOfDay();
  }

  // Whether digits alone, after a date, are its clock. After a date in words or
  // a dash they may as well be the end of a range.
  bool IsBareClock(absl::string_view digits, char mark) const {
    return (digits.size() == 4 || digits.size() == 6) &&
           fields_.named_month == 0 &&
           (mark == '\0' || mark == '_' || (mark == '-' && is_compact_));
  }

  // Scans the rest of "2002-04-18-04:00", which is a day in XML.
  bool ScanZoneOfDay() {
    const bool is_next =
        fields_.date[0].digits == 4 && rest_.size() == 6 && rest_[3] == ':';
    return !is_next || ScanOffset();
  }

  // Takes hours, minutes and seconds, written "9:05:30" or "090530", and
  // returns how many of the three there were; or 0 if they are malformed.
  int TakeSexagesimal(int (&parts)[3]) {
    absl::string_view digits = TakeDigits();
    int count = 0;
    if (digits.size() == 4 || digits.size() == 6) {
      for (; !digits.empty(); digits.remove_prefix(2)) {
        parts[count++] = ValueOfDigits(digits.substr(0, 2));
      }
    } else if (digits.size() <= 2) {
      parts[count++] = ValueOfDigits(digits);
      // "9.05.30" and "9h05" too, but "9:05.30" has a fraction of a minute.
      const absl::string_view mark = rest_.substr(0, 1);
      while (count < 3 && absl::StrContains(":.h", mark) &&
             TakeBeforeDigit(mark)) {
        digits = TakeDigits();
        if (digits.size() != 2) return 0;
        parts[count++] = ValueOfDigits(digits);
      }
    }
    return parts[1] < 60 && parts[2] <= 60 ? count : 0;  // 60 is a leap second.
  }

  bool ScanClock() {
    int parts[3] = {};
    const int count = TakeSexagesimal(parts);
    mark_ = '\0';
    if (count == 0 || fields_.clock) return false;
    int64_t nanoseconds = 0;
    if (count == 3 && TakeBeforeDigit(".,")) {
      std::string fraction(TakeDigits());
      fraction.resize(9, '0');
      nanoseconds = ValueOfDigits(fraction);
    }
    if (const std::optional<int> half = TakeHalfOfDay()) {
      if (parts[0] > 12) return false;
      parts[0] = parts[0] % 12 + *half;
    }
    fields_.clock = absl::Seconds(3600 * parts[0] + 60 * parts[1] + parts[2]) +
                    absl::Nanoseconds(nanoseconds);
    // "10:00-11:00" may as well end at eleven as be in a western zone.
    const bool may_be_range = !follows_t_ && absl::StartsWith(rest_, "-") &&
                              LeadingDigits(rest_.substr(1)).size() <= 2 &&
                              (count < 3 || fields_.named_month != 0);
    TakeWhile(absl::ascii_isspace);
    return *fields_.clock <= absl::Hours(24) && ScanOffset() &&
           !(may_be_range &&
             absl::Seconds(-fields_.utc_offset.value_or(0)) > *fields_.clock);
  }

  // Scans an offset such as "-04:00", if one is next.
  bool ScanOffset() {
    const int sign = absl::StartsWith(rest_, "-") ? -1 : 1;
    if (!TakeBeforeDigit("+-")) return true;
    int parts[3] = {};
    if (TakeSexagesimal(parts) == 0 || parts[0] > 15 || parts[2] == 60 ||
        fields_.utc_offset.value_or(0) != 0) {
      return false;
    }
    fields_.utc_offset = sign * (3600 * parts[0] + 60 * parts[1] + parts[2]);
    // What follows in brackets only names the zone, as in "+0100 (BST)". So
    // does a last word.
    TakeWhile(absl::ascii_isspace);
    if ((absl::StartsWith(rest_, "(") && absl::EndsWith(rest_, ")")) ||
        (absl::StartsWith(rest_, "[") && absl::EndsWith(rest_, "]")) ||
        (rest_.size() >= 3 && rest_.size() <= 5 &&
         std::ranges::all_of(rest_, absl::ascii_isupper))) {
      rest_ = {};
    }
    return true;
  }

  // A Roman numeral is a month between a day and a year, as in "4.III.1850".
  int MonthOf(absl::string_view word) const {
    const auto* roman = std::ranges::find(kRomanMonths, word);
    if (roman == std::end(kRomanMonths)) return EnglishMonth(word);
    const bool is_between = fields_.date.size() == 1 &&
                            fields_.date[0].digits <= 2 && rest_.size() >= 5 &&
                            IsDigits(rest_.substr(rest_.size() - 4));
    return is_between ? static_cast<int>(roman - kRomanMonths) + 1 : 0;
  }

  bool ScanWord() {
    const std::string word =
        absl::AsciiStrToLower(TakeWhile(absl::ascii_isalpha));
    if (word == "t") {
      follows_t_ = true;
      return !rest_.empty() && absl::ascii_isdigit(rest_[0]) && ScanClock();
    }
    if (const int month = MonthOf(word); month != 0) {
      fields_.numbers_before_month = fields_.date.size();
      mark_ = '\0';
      return std::exchange(fields_.named_month, month) == 0;
    }
    for (const auto& [name, minutes] : kZoneMinutes) {
      if (word != name) continue;
      // After an offset, as in "-0400 EDT", a name adds nothing.
      if (!fields_.utc_offset) fields_.utc_offset = 60 * minutes;
      return ScanOffset();
    }
    if (FindName(kWeekdays, word) != 0 ||
        std::ranges::count(kOrdinals, word) != 0) {
      return fields_.speaks_of_a_day = true;
    }
    return std::ranges::count(kFillers, word) != 0;
  }

  bool ScanSymbol() {
    const char symbol = rest_[0];
    if (symbol == '+')
      return DateIsWhole() && !fields_.utc_offset && ScanOffset() &&
             fields_.utc_offset;
    if (symbol == '(' && fields_.clock && absl::ConsumeSuffix(&rest_, ")")) {
      rest_.remove_prefix(1);  // As in a wiki's "10:00, 4 March 2024 (UTC)".
      return std::ranges::all_of(rest_, absl::ascii_isalpha);
    }
    if (absl::StrContains("-/._", symbol)) {
      rest_.remove_prefix(1);
      // Two may meet only after an abbreviation, as in "18-Apr.-2002".
      const char earlier = std::exchange(mark_, symbol);
      return earlier == '\0' || (earlier == '.' && symbol != '.');
    }
    if (absl::ascii_isspace(symbol) || symbol == ',') {
      rest_.remove_prefix(1);
      // A full stop before a space ends a word or a German date.
      if (mark_ == '.') mark_ = '\0';
      return true;
    }
    return std::ranges::any_of(kWideSeparators, [&](absl::string_view mark) {
      return absl::ConsumePrefix(&rest_, mark);
    });
  }

  absl::string_view rest_;
  TimeFields fields_;
  char mark_ = '\0';  // The punctuation since the last number or month.
  bool is_compact_ = false;
  bool follows_t_ = false;  // As ISO 8601's clock does.
};

}  // namespace

int EnglishMonth(absl::string_view word) { return FindName(kMonths, word); }

std::optional<TimeFields> ScanTimeFields(absl::string_view text) {
  std::optional<TimeFields> fields = ScanPlainIso(text);
  if (fields) return fields;
  return TimeScanner(text).Scan();
}

}  // namespace docdyn
