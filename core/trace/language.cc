#include "core/trace/language.h"

#include <unicode/dcfmtsym.h>
#include <unicode/locid.h>
#include <unicode/rbnf.h>
#include <unicode/uenum.h>
#include <unicode/ures.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/text/icu_support.h"
#include "core/trace/terms.h"

namespace docdyn::tracing {
namespace {

constexpr char kMonthNames[] = "calendar/gregorian/monthNames/format/wide";
constexpr char kAndPattern[] = "listPattern/standard/2";
constexpr char kOrPattern[] = "listPattern/or/2";

void AppendWords(const icu::UnicodeString& phrase,
                 std::vector<std::string>& words) {
  std::string text;
  phrase.toUTF8String(text);
  std::vector<Term> terms;
  AppendTerms(text, terms);
  for (const Term& term : terms) {
    if (term.kind == TermKind::kNumeral) continue;
    words.push_back(FoldTerm(text.substr(term.begin, term.end - term.begin)));
  }
}

void AppendWords(const UResourceBundle* data, std::vector<std::string>& words) {
  UErrorCode error = U_ZERO_ERROR;
  if (ures_getType(data) == URES_STRING) {
    return AppendWords(icu::ures_getUnicodeString(data, &error), words);
  }
  for (int i = 0; i < ures_getSize(data); ++i) {
    const icu::LocalUResourceBundlePointer item(
        ures_getByIndex(data, i, nullptr, &error));
    if (U_SUCCESS(error)) AppendWords(item.getAlias(), words);
  }
}

// The words of all the phrases under `path` in a locale's data. It is opened
// directly, so that the machine's own locale never stands in for it.
std::vector<std::string> WordsAt(const char* locale, absl::string_view path) {
  UErrorCode error = U_ZERO_ERROR;
  icu::LocalUResourceBundlePointer data(
      ures_openDirect(nullptr, locale, &error));
  for (const absl::string_view key : absl::StrSplit(path, '/')) {
    data.adoptInstead(ures_getByKey(data.getAlias(), std::string(key).c_str(),
                                    nullptr, &error));
  }
  std::vector<std::string> words;
  if (U_SUCCESS(error)) AppendWords(data.getAlias(), words);
  return words;
}

// The languages in which ICU spells numbers, and the words that betray them.
class LanguageIndex {
 public:
  LanguageIndex() {
    Add("en");  // First, so that it wins a tie.
    UErrorCode error = U_ZERO_ERROR;
    const icu::LocalUEnumerationPointer locales(
        ures_openAvailableLocales("ICUDATA-rbnf", &error));
    CheckIcu(error);
    while (const char* name = uenum_next(locales.getAlias(), nullptr, &error)) {
      const icu::Locale locale(name);
      if (*locale.getCountry() == '\0' && locale != "en") Add(name);
    }
  }

  const Language& Identify(const StringPool& words) const {
    std::vector<double> votes(entries_.size());
    for (uint32_t word = 0; word < words.size(); ++word) {
      const auto found = users_.find(words[word]);
      if (found == users_.end()) continue;
      // A short word is more often shared by chance.
      const double weight = std::min<size_t>(words[word].size(), 5);
      for (const int language : found->second) votes[language] += weight;
    }
    Entry& entry = *entries_[std::ranges::max_element(votes) - votes.begin()];
    std::call_once(entry.loaded,
                   [&] { entry.language.emplace(entry.locale.c_str()); });
    return *entry.language;
  }

 private:
  struct Entry {
    std::string locale;
    std::once_flag loaded;
    std::optional<Language> language;
  };

  void Add(const char* locale) {
    const int number = entries_.size();
    entries_.push_back(std::make_unique<Entry>());
    entries_.back()->locale = locale;
    for (const char* path :
         {kMonthNames, kAndPattern, kOrPattern, "fields/year", "fields/month",
          "fields/week", "fields/day", "fields/hour", "fields/minute",
          "fields/second", "calendar/gregorian/dayNames/format/wide"}) {
      for (const std::string& word : WordsAt(locale, path)) {
        std::vector<int>& users = users_[word];
        if (users.empty() || users.back() != number) users.push_back(number);
      }
    }
  }

  std::vector<std::unique_ptr<Entry>> entries_;
  absl::flat_hash_map<std::string, std::vector<int>> users_;
};

// The place value of the last digit that is not zero: 10 for 340.
double LastPlace(double number) {
  double place = 1;
  while (number > 0 && std::fmod(number, place * 10) == 0) place *= 10;
  return place;
}

// Adds up the parts of a spelled-out number, such as two, hundred, six.
class NumberSum {
 public:
  // False if `part` cannot continue the number.
  bool Add(double part) {
    if (IsScale(part) && open_ < part && (!last_ || open_ > 0)) {
      open_ = (last_ ? open_ : 1) * part;
      if (part >= 1000) finished_ += std::exchange(open_, 0);
    } else if (!last_ || (part > 0 && part < LastPlace(*last_))) {
      open_ += part;
    } else {
      return false;
    }
    last_ = part;
    return true;
  }

  double value() const { return finished_ + open_; }

 private:
  double finished_ = 0;  // The thousands and above.
  double open_ = 0;
  std::optional<double> last_;
};

}  // namespace

bool IsScale(double number) {
  return number >= 100 && LastPlace(number) == number;
}

const Language& Language::Of(const ClusterText& text) {
  static const auto& index = *new LanguageIndex;
  return index.Identify(text.words);
}

Language::Language(const char* locale) {
  for (const std::string& month : WordsAt(locale, kMonthNames)) {
    if (month.size() < 3) continue;
    months_.insert(month);
    // Such as "Sep" and "Sept".
    if (month.size() > 4 &&
        std::all_of(&month[0], &month[4], absl::ascii_isalpha)) {
      months_.insert({month.substr(0, 3), month.substr(0, 4)});
    }
  }
  for (const char* unit : {"year", "month", "week", "day", "hour", "minute"}) {
    std::ranges::move(WordsAt(locale, absl::StrCat("fields/", unit, "/dn")),
                      std::back_inserter(units_of_time_));
  }
  for (const std::string& word : WordsAt(locale, kAndPattern)) {
    ands_.insert(word);
  }
  for (const std::string& word : WordsAt(locale, kOrPattern)) ors_.insert(word);
  UErrorCode error = U_ZERO_ERROR;
  const icu::DecimalFormatSymbols symbols(locale, error);
  has_decimal_comma_ =
      symbols.getSymbol(icu::DecimalFormatSymbols::kDecimalSeparatorSymbol) ==
      u",";
  LearnNumbers(locale);
}

bool Language::IsUnitOfTime(absl::string_view word) const {
  return std::ranges::any_of(units_of_time_, [&](const std::string& unit) {
    return absl::StartsWith(word, unit) && word.size() <= unit.size() + 2;
  });
}

// ICU's own parser takes tens of microseconds a word, so it only spells the
// parts from which numbers are made, in each gender and case.
void Language::LearnNumbers(const char* locale) {
  UErrorCode error = U_ZERO_ERROR;
  const icu::RuleBasedNumberFormat format(icu::URBNF_SPELLOUT, locale, error);
  CheckIcu(error);
  for (int i = 0; i < format.getNumberOfRuleSetNames(); ++i) {
    const icu::UnicodeString rules = format.getRuleSetName(i);
    if (rules.indexOf(u"cardinal") < 0) continue;
    const auto spell = [&](int64_t number) {
      icu::UnicodeString spelled;
      icu::FieldPosition unused;
      std::vector<std::string> words;
      AppendWords(format.format(number, rules, spelled, unused, error), words);
      return absl::StrJoin(words, "");
    };
    for (int number = 0; number < 1000; number += number < 100 ? 1 : 100) {
      AddNumberPart(spell(number), number);
    }
    for (const int64_t scale : {1e2, 1e3, 1e4, 1e6, 1e8, 1e9, 1e12}) {
      if (!NumberOf(spell(scale))) AddNumberPart(spell(scale), scale);
      for (const int count : {1, 3, 5}) {
        // The name of a scale is what follows the count, as in "five million".
        const std::string whole = spell(count * scale);
        absl::string_view name = whole;
        if (absl::ConsumePrefix(&name, spell(count)))
          AddNumberPart(name, scale);
      }
    }
  }
}

void Language::AddNumberPart(absl::string_view spelling, double value) {
  if (spelling.empty()) return;
  number_parts_.try_emplace(spelling, value);
  for (size_t size = 1; size <= spelling.size(); ++size) {
    number_starts_.emplace(spelling.substr(0, size));
  }
}

std::optional<double> Language::NumberOf(absl::string_view word) const {
  NumberSum sum;
  do {
    size_t size = 0;  // Of the longest part with which the word begins.
    for (size_t tried = 1;
         tried <= word.size() && number_starts_.contains(word.substr(0, tried));
         ++tried) {
      if (number_parts_.contains(word.substr(0, tried))) size = tried;
    }
    if (size == 0 || !sum.Add(number_parts_.at(word.substr(0, size)))) {
      return std::nullopt;
    }
    word.remove_prefix(size);
  } while (!word.empty());
  return sum.value();
}

}  // namespace docdyn::tracing
