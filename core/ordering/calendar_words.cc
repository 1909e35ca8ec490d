#include "core/ordering/calendar_words.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "core/document/date_words.h"
#include "core/ordering/figures.h"
#include "core/text/word_rule.h"

namespace docdyn {
namespace {

// The Thai calendar's years fit too.
constexpr int kLastYear = 2600;

struct CalendarName {
  uint8_t language = 0;
  int8_t month = 0;
  int8_t weekday = 0;
  bool abbreviated = false;
};

// The names that are one word, by that word.
class CalendarDictionary {
 public:
  CalendarDictionary() {
    const std::string locales = absl::StrCat("en ", kWidespreadLanguages);
    for (const auto piece : absl::StrSplit(locales, ' ')) {
      const std::string locale(piece);
      Learn(locale, "monthNames/format/wide", &CalendarName::month);
      Learn(locale, "monthNames/stand-alone/wide", &CalendarName::month);
      Learn(locale, "dayNames/format/wide", &CalendarName::weekday);
      Learn(locale, "monthNames/format/abbreviated", &CalendarName::month);
      ++languages_;
    }
  }

  size_t languages() const { return languages_; }

  absl::Span<const CalendarName> Find(absl::string_view word) const {
    const auto found = names_.find(word);
    if (found == names_.end()) return {};
    return found->second;
  }

 private:
  void Learn(const std::string& locale, const std::string& list,
             int8_t CalendarName::* counted) {
    CalendarName name = {.language = languages_,
                         .abbreviated = list.ends_with("abbreviated")};
    for (const std::string& written : CalendarNames(locale, list)) {
      ++(name.*counted);
      const std::vector<Word> words = FindWords(written, Tokenizer::kWords);
      if (words.size() != 1 || ReadLeadingNumber(words[0].spelling)) continue;
      std::vector<CalendarName>& meanings = names_[words[0].spelling];
      if (meanings.empty() || meanings.back().language != languages_) {
        meanings.push_back(name);
      }
    }
  }

  absl::flat_hash_map<std::string, std::vector<CalendarName>> names_;
  uint8_t languages_ = 0;
};

void ReadNames(absl::Span<const std::string> words,
               std::vector<CalendarWord>& read) {
  static const CalendarDictionary kDictionary;
  std::vector<std::pair<size_t, CalendarName>> found;
  std::vector<int> votes(kDictionary.languages());
  for (size_t word = 0; word < words.size(); ++word) {
    for (const CalendarName name : kDictionary.Find(words[word])) {
      found.emplace_back(word, name);
      // Short names are often ordinary words of another language.
      if (!name.abbreviated && words[word].size() > 3) ++votes[name.language];
    }
  }
  const auto language = std::ranges::max_element(votes) - votes.begin();
  for (const auto& [word, name] : found) {
    if (name.language != language) continue;
    read[word].month = name.month;
    read[word].weekday = name.weekday;
  }
}

// Chinese, Japanese and Korean number their months.
bool StartsWithMonthSign(absl::string_view word) {
  return absl::StartsWith(word, "月") || absl::StartsWith(word, "월");
}

CalendarWord ReadNumber(absl::string_view word) {
  CalendarWord read = {.makes_month = StartsWithMonthSign(word),
                       .is_short = word.size() <= 3};
  const std::optional<LeadingNumber> number = ReadLeadingNumber(word);
  if (!number || number->value < 1 || number->value > kLastYear ||
      number->value != std::floor(number->value) ||
      std::ranges::any_of(number->suffix, absl::ascii_isdigit)) {
    return read;
  }
  if (StartsWithMonthSign(number->suffix) && number->value <= 12) {
    return {.month = static_cast<int8_t>(number->value)};
  }
  return {.number = static_cast<int16_t>(number->value),
          .has_two_digits = word.size() == 2};
}

// The three numbers of a word such as "18.04.2002" or "2002/04/18".
std::optional<std::array<int, 3>> SplitWholeDate(absl::string_view word) {
  if (word.size() < 8 || word.size() > 10 || !absl::ascii_isdigit(word[0])) {
    return std::nullopt;
  }
  const std::vector<absl::string_view> parts =
      absl::StrSplit(word, absl::ByAnyChar("./-"));
  std::array<int, 3> numbers = {};
  if (parts.size() != numbers.size()) return std::nullopt;
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (!absl::SimpleAtoi(parts[i], &numbers[i])) return std::nullopt;
  }
  return numbers;
}

// The day comes before the month unless one of the words rules that out.
void ReadWholeDates(absl::Span<const std::string> words,
                    std::vector<CalendarWord>& read) {
  std::vector<std::pair<size_t, std::array<int, 3>>> found;
  bool month_first = false;
  for (size_t word = 0; word < words.size(); ++word) {
    const auto numbers = SplitWholeDate(words[word]);
    if (!numbers) continue;
    found.emplace_back(word, *numbers);
    month_first |= (*numbers)[0] <= 12 && (*numbers)[1] > 12;
  }
  for (const auto& [word, numbers] : found) {
    auto [day, month, year] = numbers;
    if (day > 31) {
      std::swap(day, year);
    } else if (month_first) {
      std::swap(day, month);
    }
    if (day < 1 || day > 31 || month < 1 || month > 12) continue;
    if (year < 1000 || year > kLastYear) continue;
    read[word] = {.number = static_cast<int16_t>(year),
                  .month = static_cast<int8_t>(month),
                  .day = static_cast<int8_t>(day)};
  }
}

}  // namespace

std::vector<CalendarWord> ReadCalendarWords(
    absl::Span<const std::string> words) {
  std::vector<CalendarWord> read(words.size());
  std::ranges::transform(words, read.begin(), ReadNumber);
  ReadNames(words, read);
  ReadWholeDates(words, read);
  return read;
}

}  // namespace docdyn
