#include "core/document/time_fields.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "absl/types/span.h"

namespace docdyn {
namespace {

constexpr absl::string_view kMonths[] = {
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};
constexpr absl::string_view kWeekdays[] = {"monday",   "tuesday", "wednesday",
                                           "thursday", "friday",  "saturday",
                                           "sunday"};
constexpr absl::string_view kFillers[] = {"st", "nd", "rd", "th",
                                          "of", "at", "on", "the"};
// Those of RFC 2822, and others that name one offset the world over.
constexpr std::pair<absl::string_view, int> kZoneHours[] = {
    {"z", 0},    {"ut", 0},   {"utc", 0},  {"gmt", 0},   {"est", -5},
    {"edt", -4}, {"cst", -6}, {"cdt", -5}, {"mst", -7},  {"mdt", -6},
    {"pst", -8}, {"pdt", -7}, {"cet", 1},  {"cest", 2},  {"eet", 2},
    {"eest", 3}, {"jst", 9},  {"kst", 9},  {"aest", 10}, {"aedt", 11}};
// Besides ASCII ones: no-break spaces, and East Asian year, month and day.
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

int ValueOf(absl::string_view digits) {
  int value = 0;
  for (const char digit : digits) value = 10 * value + (digit - '0');
  return value;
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

  bool ScanNumber() {
    const absl::string_view before = rest_;
    const absl::string_view digits = TakeDigits();
    const bool date_is_whole =
        fields_.date.size() + (fields_.named_month != 0 ? 1 : 0) >= 3;
    if (date_is_whole || absl::StartsWith(rest_, ":") ||
        (!absl::StartsWith(rest_, "-") && TakeHalfOfDay())) {
      rest_ = before;
      return ScanClock();
    }
    if (digits.size() >= 8 && fields_.date.empty()) {  // As in 20020418.
      fields_.date = {{ValueOf(digits.substr(0, 4)), 4},
                      {ValueOf(digits.substr(4, 2)), 2},
                      {ValueOf(digits.substr(6, 2)), 2}};
      rest_ = before.substr(8);
      return true;
    }
    if (digits.size() > 4) return false;
    fields_.date.push_back({ValueOf(digits), static_cast<int>(digits.size())});
    return true;
  }

  // Takes hours, minutes and seconds, written "9:05:30" or "090530", and
  // returns how many of the three there were; or 0 if they are malformed.
  int TakeSexagesimal(int (&parts)[3]) {
    absl::string_view digits = TakeDigits();
    int count = 0;
    if (digits.size() == 4 || digits.size() == 6) {
      for (; !digits.empty(); digits.remove_prefix(2)) {
        parts[count++] = ValueOf(digits.substr(0, 2));
      }
    } else if (digits.size() <= 2) {
      parts[count++] = ValueOf(digits);
      while (count < 3 && TakeBeforeDigit(":")) {
        digits = TakeDigits();
        if (digits.size() != 2) return 0;
        parts[count++] = ValueOf(digits);
      }
    }
    return parts[1] < 60 && parts[2] <= 60 ? count : 0;  // 60 is a leap second.
  }

  bool ScanClock() {
    int parts[3] = {};
    const int count = TakeSexagesimal(parts);
    if (count == 0 || fields_.clock) return false;
    int64_t nanoseconds = 0;
    if (count == 3 && TakeBeforeDigit(".,")) {
      std::string fraction(TakeDigits());
      fraction.resize(9, '0');
      nanoseconds = ValueOf(fraction);
    }
    if (const std::optional<int> half = TakeHalfOfDay()) {
      if (parts[0] > 12) return false;
      parts[0] = parts[0] % 12 + *half;
    }
    fields_.clock = absl::Seconds(3600 * parts[0] + 60 * parts[1] + parts[2]) +
                    absl::Nanoseconds(nanoseconds);
    TakeWhile(absl::ascii_isspace);
    return *fields_.clock <= absl::Hours(24) && ScanOffset();
  }

  // Scans an offset such as "-04:00", if one is next.
  bool ScanOffset() {
    const int sign = absl::StartsWith(rest_, "-") ? -1 : 1;
    if (!TakeBeforeDigit("+-")) return true;
    int parts[3] = {};
    if (TakeSexagesimal(parts) == 0 || parts[0] > 23 || parts[2] != 0 ||
        fields_.utc_offset.value_or(0) != 0) {
      return false;
    }
    fields_.utc_offset = sign * (3600 * parts[0] + 60 * parts[1]);
    // What follows in brackets only names the zone, as in "+0100 (BST)".
    TakeWhile(absl::ascii_isspace);
    if ((absl::StartsWith(rest_, "(") && absl::EndsWith(rest_, ")")) ||
        (absl::StartsWith(rest_, "[") && absl::EndsWith(rest_, "]"))) {
      rest_ = {};
    }
    return true;
  }

  bool ScanWord() {
    const std::string word =
        absl::AsciiStrToLower(TakeWhile(absl::ascii_isalpha));
    if (word == "t") {
      return !rest_.empty() && absl::ascii_isdigit(rest_[0]) && ScanClock();
    }
    for (const auto& [name, hours] : kZoneHours) {
      if (word != name) continue;
      // After an offset, as in "-0400 EDT", a name adds nothing.
      if (!fields_.utc_offset) fields_.utc_offset = 3600 * hours;
      return ScanOffset();
    }
    if (const int month = FindName(kMonths, word); month != 0) {
      return std::exchange(fields_.named_month, month) == 0;
    }
    return FindName(kWeekdays, word) != 0 ||
           std::ranges::count(kFillers, word) != 0;
  }

  bool ScanSymbol() {
    if (absl::ascii_isspace(rest_[0]) || absl::StrContains("-/.,_", rest_[0])) {
      rest_.remove_prefix(1);
      return true;
    }
    return std::ranges::any_of(kWideSeparators, [&](absl::string_view mark) {
      return absl::ConsumePrefix(&rest_, mark);
    });
  }

  absl::string_view rest_;
  TimeFields fields_;
};

}  // namespace

std::optional<TimeFields> ScanTimeFields(absl::string_view text) {
  return TimeScanner(text).Scan();
}

}  // namespace docdyn
