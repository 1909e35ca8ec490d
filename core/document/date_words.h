#ifndef DOCDYN_CORE_DOCUMENT_DATE_WORDS_H_
#define DOCDYN_CORE_DOCUMENT_DATE_WORDS_H_

// The words of dates in other languages, from ICU. Nothing is loaded until a
// date needs it.

#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace docdyn {

// `text` in lower case, with ASCII's digits, dashes and spaces.
std::string PlainDateText(absl::string_view text);

// An error unless ICU has the months of `locale`, such as "pl" or "pt_BR".
absl::Status CheckLocale(absl::string_view locale);

// A PlainDateText with its months in English, and without its weekday and words
// such as "de". With no `locale`, a name that means different months in
// different languages is an error.
absl::StatusOr<std::string> InEnglish(absl::string_view text,
                                      absl::string_view locale);

}  // namespace docdyn

#endif  // DOCDYN_CORE_DOCUMENT_DATE_WORDS_H_
