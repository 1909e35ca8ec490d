#include "core/document/date_words.h"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uloc.h>
#include <unicode/unistr.h>
#include <unicode/ures.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/base/message.h"
#include "core/document/calendar.h"
#include "core/document/time_fields.h"

namespace docdyn {
namespace {

// What stands between the parts of a date, or after them, and adds nothing.
constexpr absl::string_view kJoiningWords =
    " de del d el le den dem er o a las la à às alle ore um uhr om kl klo m "
    "г года р року ngày năm ";

bool IsWordByte(char byte) {
  return absl::ascii_isalpha(byte) || !absl::ascii_isascii(byte);
}

std::string PlainText(const icu::UnicodeString& text) {
  UErrorCode error = U_ZERO_ERROR;
  const icu::Normalizer2* folder =
      icu::Normalizer2::getNFKCCasefoldInstance(error);
  if (folder == nullptr) return "";
  const icu::UnicodeString folded = folder->normalize(text, error);
  icu::UnicodeString plain;
  for (int32_t i = 0; i < folded.length(); i = folded.moveIndex32(i, 1)) {
    const UChar32 c = folded.char32At(i);
    if (u_isdigit(c)) {
      plain += u'0' + u_charDigitValue(c);
    } else if (c == u'–' || c == u'—' || c == u'〜') {
      plain += u"--";  // It marks a range, which a hyphen may not.
    } else if (u_hasBinaryProperty(c, UCHAR_DASH)) {
      plain += u'-';
    } else if (c != u'\u0307') {  // Left by folding the Turkish İ.
      plain += c == u'،' ? u',' : c == u'ı' ? u'i' : c;
    }
  }
  std::string bytes;
  return plain.toUTF8String(bytes);
}

// Rewrites an East Asian clock, such as "午後3時30分", as "3:30 pm".
std::string WithWesternClock(std::string text) {
  if (absl::StrReplaceAll({{"上午", " "}, {"午前", " "}, {"오전", " "}},
                          &text) > 0) {
    text += " am";
  } else if (absl::StrReplaceAll({{"下午", " "}, {"午後", " "}, {"오후", " "}},
                                 &text) > 0) {
    text += " pm";
  }
  const int units = absl::StrReplaceAll({{"時", ":"},
                                         {"时", ":"},
                                         {"시 ", ":"},
                                         {"分", ":"},
                                         {"분 ", ":"},
                                         {"분", ":"},
                                         {"秒", ":"},
                                         {"초", ":"}},
                                        &text);
  if (units > 0) text.erase(text.rfind(':'), 1);
  return text;
}

// Thailand counts its years from 543 BC.
std::string WithGregorianYear(absl::string_view rest) {
  const size_t at = rest.find("25");
  std::string text(rest);
  if (at < rest.size() && LeadingDigits(rest.substr(at)).size() == 4) {
    text.replace(at, 4, absl::StrCat(ValueOfDigits(rest.substr(at, 4)) - 543));
  }
  return text;
}

class DateWords {
 public:
  // What a name means, with a language for each meaning.
  using Meanings = std::map<int, std::string>;

  void Learn(const std::string& locale, bool with_abbreviations) {
    for (const char* use : {"format/", "stand-alone/"}) {
      Learn(locale, absl::StrCat(use, "wide"));
      if (with_abbreviations) Learn(locale, absl::StrCat(use, "abbreviated"));
    }
  }

  bool empty() const { return months_.empty(); }

  const Meanings* FindMonth(absl::string_view name) const {
    const auto found = months_.find(name);
    return found == months_.end() ? nullptr : &found->second;
  }

  bool IsWeekday(absl::string_view name) const {
    return weekdays_.contains(name);
  }

 private:
  void Learn(const std::string& locale, const std::string& list) {
    int month = 0;
    for (const std::string& name :
         CalendarNames(locale, "monthNames/" + list)) {
      ++month;
      // ICU's stand-in for a missing name is "M01".
      if (name.size() > 2 && IsWordByte(name[0]) && IsWordByte(name[1])) {
        months_[name].emplace(month, locale);
      }
    }
    for (std::string& name : CalendarNames(locale, "dayNames/" + list)) {
      weekdays_.insert(std::move(name));
    }
  }

  absl::flat_hash_map<std::string, Meanings> months_;
  absl::flat_hash_set<std::string> weekdays_;
};

const DateWords& WidespreadWords() {
  static const DateWords kWords = [] {
    DateWords words;
    for (const auto locale : absl::StrSplit(kWidespreadLanguages, ' ')) {
      words.Learn(std::string(locale), /*with_abbreviations=*/true);
    }
    return words;
  }();
  return kWords;
}

const DateWords& AllFullWords() {
  static const DateWords kWords = [] {
    DateWords words;
    for (int i = 0; i < uloc_countAvailable(); ++i) {
      words.Learn(uloc_getAvailable(i), /*with_abbreviations=*/false);
    }
    return words;
  }();
  return kWords;
}

const DateWords& WordsOfLocale(absl::string_view locale) {
  static std::mutex mutex;
  static std::map<std::string, DateWords> cache;
  const std::lock_guard lock(mutex);
  const auto [entry, is_new] = cache.try_emplace(std::string(locale));
  if (is_new) {
    // "de-AT" inherits what it lacks from "de".
    std::string name = entry->first.substr(0, entry->first.find('.'));
    std::ranges::replace(name, '-', '_');
    // ICU keeps both written forms of Norwegian under "no".
    if (name.substr(0, name.find('_')) == "nb" ||
        name.substr(0, name.find('_')) == "nn")
      name = "no";
    for (size_t end = name.size(); end != std::string::npos && end > 0;
         end = name.rfind('_', end - 1)) {
      entry->second.Learn(name.substr(0, end), /*with_abbreviations=*/true);
    }
  }
  return entry->second;
}

// The longest start of `text` that ends with a word and is a name; or empty.
absl::string_view LongestName(absl::string_view text, auto is_name) {
  for (size_t size = text.size(); size > 0; --size) {
    const bool ends_word =
        size == text.size() ||
        (absl::ascii_isdigit(text[size - 1]) ? !absl::ascii_isdigit(text[size])
                                             : !IsWordByte(text[size]));
    if (ends_word && is_name(text.substr(0, size))) return text.substr(0, size);
  }
  return "";
}

// Empty if `text` names no month that `words` has.
std::optional<absl::StatusOr<std::string>> Translate(absl::string_view text,
                                                     const DateWords& words) {
  constexpr absl::string_view kEnglish = "janfebmaraprmayjunjulaugsepoctnovdec";
  std::string english;
  bool has_month = false;
  while (!text.empty()) {
    const absl::string_view word = text.substr(
        0, std::ranges::find_if_not(text, IsWordByte) - text.begin());
    if (word.empty()) {
      english += text[0];
      text.remove_prefix(1);
      continue;
    }
    const absl::string_view name = LongestName(
        text, [&](absl::string_view start) { return words.FindMonth(start); });
    if (name.empty()) {
      const bool only_joins =
          absl::StrContains(kJoiningWords, absl::StrCat(" ", word, " ")) &&
          !absl::StartsWith(text, "a.m") && !absl::EndsWith(english, ".");
      text.remove_prefix(word.size());
      if (only_joins) absl::ConsumePrefix(&text, ".");
      absl::StrAppend(&english, only_joins ? " " : word);
      has_month |= EnglishMonth(word) != 0;
      continue;
    }
    const DateWords::Meanings& meanings = *words.FindMonth(name);
    if (meanings.size() > 1) {
      return absl::InvalidArgumentError(absl::StrCat(
          "languages differ on which month ", Quoted(name),
          " is; say which, as with --locale ", meanings.begin()->second,
          " or --locale ", meanings.rbegin()->second));
    }
    const size_t month = meanings.begin()->first - 1;
    absl::StrAppend(&english, kEnglish.substr(3 * month, 3));
    text.remove_prefix(name.size());
    if (meanings.begin()->second == "th")
      return english + WithGregorianYear(text);
    has_month = true;
  }
  if (!has_month) return std::nullopt;
  return std::string(absl::StripAsciiWhitespace(english));
}

// A first word such as the Spanish "mar" is a weekday if a month follows.
std::optional<absl::StatusOr<std::string>> TranslateAfterWeekday(
    absl::string_view text, const DateWords& words) {
  const absl::string_view weekday = LongestName(
      text, [&](absl::string_view start) { return words.IsWeekday(start); });
  if (!weekday.empty()) {
    absl::string_view rest = text.substr(weekday.size());
    absl::ConsumePrefix(&rest, ".");
    if (auto english = Translate(rest, words)) return english;
  }
  return Translate(text, words);
}

}  // namespace

std::string PlainDateText(absl::string_view text) {
  const std::string plain =
      std::ranges::all_of(text, absl::ascii_isascii)
          ? absl::AsciiStrToLower(text)
          : WithWesternClock(PlainText(icu::UnicodeString::fromUTF8(
                {text.data(), static_cast<int32_t>(text.size())})));
  return absl::StrReplaceAll(absl::StripAsciiWhitespace(plain),
                             {{"a. m.", "am"}, {"p. m.", "pm"}});
}

std::vector<std::string> CalendarNames(const std::string& locale,
                                       const std::string& list) {
  UErrorCode error = U_ZERO_ERROR;
  icu::LocalUResourceBundlePointer names(
      ures_openDirect(nullptr, locale.c_str(), &error));
  const std::string path = "calendar/gregorian/" + list;
  for (const absl::string_view key : absl::StrSplit(path, '/')) {
    names.adoptInstead(ures_getByKey(names.getAlias(), std::string(key).c_str(),
                                     nullptr, &error));
  }
  std::vector<std::string> found;
  for (int i = 0; U_SUCCESS(error) && i < ures_getSize(names.getAlias()); ++i) {
    const std::string name = PlainText(
        icu::ures_getUnicodeStringByIndex(names.getAlias(), i, &error));
    found.emplace_back(absl::StripSuffix(name, "."));
  }
  return found;
}

absl::Status CheckLocale(absl::string_view locale) {
  // Chinese, Japanese and Korean number their months.
  if (!WordsOfLocale(locale).empty() || locale == "zh" || locale == "ja" ||
      locale == "ko") {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrCat("no months are known for ", Quoted(locale),
                   "; give a language's code, such as de, pl or pt_BR"));
}

absl::StatusOr<std::string> InEnglish(absl::string_view text,
                                      absl::string_view locale) {
  if (std::ranges::none_of(text, IsWordByte)) return std::string(text);
  auto english = TranslateAfterWeekday(
      text, locale.empty() ? WidespreadWords() : WordsOfLocale(locale));
  if (!english && locale.empty()) {
    english = TranslateAfterWeekday(text, AllFullWords());
  }
  return english.value_or(std::string(text));
}

}  // namespace docdyn
