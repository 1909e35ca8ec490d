#ifndef DOCDYN_CORE_DOCUMENT_DATE_WORDS_H_
#define DOCDYN_CORE_DOCUMENT_DATE_WORDS_H_

// The words of dates in other languages, from ICU. Nothing is loaded until a
// date needs it.

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace docdyn {

// Their abbreviations are read without being asked for. Those of all languages
// together would clash, and would make a month of many a stray word.
inline constexpr absl::string_view kWidespreadLanguages =
    "af ar ar_SY be bg bn ca cs cy da de de_AT el es et eu fa fi fr ga gl he "
    "hi hr hu "
    "id is it lt lv ms nl no pl pt ro ru sk sl sq sr sr_Latn sv sw th tr uk "
    "ur vi";

// `text` in lower case, with ASCII's digits, dashes and spaces.
std::string PlainDateText(absl::string_view text);

// The names in one of ICU's lists, such as "monthNames/format/wide", as
// PlainDateText. Empty if `locale` has no list of its own.
std::vector<std::string> CalendarNames(const std::string& locale,
                                       const std::string& list);

// An error unless ICU has the months of `locale`, such as "pl" or "pt_BR".
absl::Status CheckLocale(absl::string_view locale);

// A PlainDateText with its months in English, and without its weekday and words
// such as "de". With no `locale`, a name that means different months in
// different languages is an error.
absl::StatusOr<std::string> InEnglish(absl::string_view text,
                                      absl::string_view locale);

}  // namespace docdyn

#endif  // DOCDYN_CORE_DOCUMENT_DATE_WORDS_H_
