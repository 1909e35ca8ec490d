#include "core/summary/sentences.h"

#include <unicode/ubrk.h>
#include <unicode/uchar.h>
#include <unicode/utext.h>
#include <unicode/utf8.h>
#include <unicode/utypes.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "core/base/stop.h"
#include "core/text/icu_support.h"

namespace docdyn {
namespace {

// Abbreviations that stand before a name, and so never end a sentence.
constexpr absl::string_view kTitles =
    "adm capt cf cmdr col cpl dr e.g gen gov hon i.e lt maj messrs mlle mme mr "
    "mrs ms mt pres prof pvt rep reps rev sen sens sgt supt v vs";
// Those that stand before a number, and may be whole words elsewhere.
constexpr absl::string_view kNumberLabels =
    "approx apr art aug ca ch dec eq feb fig jan jul jun mar no nos nov oct pp "
    "sec sep sept vol";
// Those that, like initials, end a sentence only before one of kOpeners.
constexpr absl::string_view kAbbreviations =
    "al assn ave blvd bros calif co corp dept etc fla ft inc jr ltd ph.d rd sr "
    "st univ";
constexpr absl::string_view kOpeners =
    "a after all also although an as at because before but he her here his "
    "however i if in it its many meanwhile most no now our she since so some "
    "that the their then there these they this those we what when while yet "
    "you";

class WordList {
 public:
  explicit WordList(absl::string_view words)
      : words_(absl::StrSplit(words, ' ')) {}

  bool Has(absl::string_view word) const {
    return words_.contains(absl::AsciiStrToLower(word));
  }

 private:
  absl::flat_hash_set<absl::string_view> words_;
};

bool HasCapitals(absl::string_view text) {
  while (!text.empty()) {
    if (u_isupper(TakeCharacter(text)) != 0) return true;
  }
  return false;
}

// Whether the lines of `text` are so short that they were wrapped to a width.
bool IsWrapped(absl::string_view text) {
  constexpr int kWidestWrappedLine = 120;
  int width = 0;
  for (const char c : text) {
    width = c == '\n' ? 0 : width + (U8_IS_TRAIL(c) ? 0 : 1);
    if (width > kWidestWrappedLine) return false;
  }
  return true;
}

// `text`, byte for byte, as Unicode's rules should see it. They end a sentence
// at every line end, and never at a full stop before a small letter, which
// would leave a text without capitals in one piece.
std::string ForUnicodeRules(absl::string_view text, bool has_capitals) {
  std::string result(text);
  if (IsWrapped(text)) {
    std::ranges::replace(result, '\r', ' ');
    for (size_t i = text.find('\n'); i < text.size();
         i = text.find('\n', i + 1)) {
      const size_t next = text.find_first_not_of(" \t\r", i + 1);
      if (next < text.size() && text[next] != '\n') result[i] = ' ';
    }
  }
  if (!has_capitals) std::ranges::replace(result, '.', '!');
  return result;
}

// The word, with any full stops inside it, at the end of `text`.
absl::string_view LastWord(absl::string_view text) {
  const auto before = std::find_if(text.rbegin(), text.rend(), [](char c) {
    const bool in_word = absl::ascii_isalnum(c) || !absl::ascii_isascii(c);
    return !in_word && c != '.' && c != '\'';
  });
  return text.substr(text.rend() - before);
}

// Such as "J", "U.S" or "p.m".
bool IsInitials(absl::string_view word) {
  for (size_t i = 0; i < word.size(); ++i) {
    if (i % 2 == 0 ? !absl::ascii_isalpha(word[i]) : word[i] != '.') {
      return false;
    }
  }
  return word.size() % 2 == 1;
}

bool StartsWithOpener(absl::string_view text) {
  static const auto& openers = *new WordList(kOpeners);
  const auto* begin = std::ranges::find_if_not(text, absl::ascii_ispunct);
  const auto* end = std::find_if_not(begin, text.end(), absl::ascii_isalpha);
  // In "J. A. Smith", the A is another initial.
  return (end == text.end() || *end != '.') &&
         openers.Has(absl::string_view(begin, end - begin));
}

// Whether the full stop between `before` and `after` belongs to a word.
bool IsAbbreviation(absl::string_view before, absl::string_view after) {
  static const auto& titles = *new WordList(kTitles);
  static const auto& labels = *new WordList(kNumberLabels);
  static const auto& others = *new WordList(kAbbreviations);
  const absl::string_view word = LastWord(before);
  if (titles.Has(word)) return true;
  if (absl::ascii_isdigit(after.front()) && labels.Has(word)) return true;
  return (IsInitials(word) || others.Has(word)) && !StartsWithOpener(after);
}

// Whether `piece` is the number of a list item, such as "2. " or "2.1. ".
bool IsItemNumber(absl::string_view piece) {
  return piece.find_first_not_of("0123456789. \t") == absl::string_view::npos;
}

// Whether a sentence that Unicode's rules end after `piece` does end there.
// `piece` includes the white space that follows it, and `rest` is not empty.
bool EndsSentence(absl::string_view piece, absl::string_view rest,
                  bool has_capitals, bool ends_paragraph) {
  // As in "winds...75 mph" and "page?id=1".
  if (absl::ascii_ispunct(piece.back())) return false;
  // As in '"Why?" she asked'.
  if (has_capitals && absl::ascii_islower(rest.front())) return false;
  absl::string_view words = absl::StripAsciiWhitespace(piece);
  return ends_paragraph || !absl::ConsumeSuffix(&words, ".") ||
         !IsAbbreviation(words, rest);
}

}  // namespace

absl::StatusOr<std::vector<absl::string_view>> SplitSentences(
    absl::string_view text) {
  const bool has_capitals = HasCapitals(text);
  const std::string prepared = ForUnicodeRules(text, has_capitals);

  UErrorCode error = U_ZERO_ERROR;
  thread_local icu::LocalUBreakIteratorPointer breaks;
  if (breaks.isNull()) {
    breaks.adoptInstead(ubrk_open(UBRK_SENTENCE, "", nullptr, 0, &error));
  }
  const icu::LocalUTextPointer view(utext_openUTF8(
      nullptr, prepared.data(), static_cast<int64_t>(prepared.size()), &error));
  if (U_SUCCESS(error))
    ubrk_setUText(breaks.getAlias(), view.getAlias(), &error);
  if (U_FAILURE(error)) {
    return absl::InternalError(
        absl::StrCat("ICU cannot split sentences: ", u_errorName(error)));
  }

  std::vector<absl::string_view> sentences;
  size_t start = 0;
  for (size_t begin = 0, end = 0; end < text.size(); begin = end) {
    StopIfRequested();
    end = ubrk_next(breaks.getAlias());
    if (end < text.size()) {
      const absl::string_view piece = text.substr(begin, end - begin);
      if (begin == start && IsItemNumber(piece)) continue;
      const bool ends_paragraph = prepared[end - 1] == '\n';
      if (!EndsSentence(piece, text.substr(end), has_capitals, ends_paragraph))
        continue;
    }
    const absl::string_view sentence =
        absl::StripAsciiWhitespace(text.substr(start, end - start));
    if (!sentence.empty()) sentences.push_back(sentence);
    start = end;
  }
  return sentences;
}

}  // namespace docdyn
