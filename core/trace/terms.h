#ifndef DOCDYN_CORE_TRACE_TERMS_H_
#define DOCDYN_CORE_TRACE_TERMS_H_

// Terms are finer than the tokenizer's words, because a figure must come apart
// from its unit: "30-story", "$15" and "19.3N" are two terms each. In Chinese
// and Japanese they are a dictionary's words, and not single characters.

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace docdyn::tracing {

enum class TermKind : uint8_t {
  kWord,
  kCapitalised,
  kNumeral,  // Digits, with any of . , : / ' between them; or such as ½.
  kSign,     // A currency, percent or degree sign.
};

struct Term {
  uint32_t begin = 0;  // In bytes.
  uint32_t end = 0;
  uint32_t word = 0;  // For the caller to number its spelling.
  TermKind kind = TermKind::kWord;
  bool after_pause = false;  // A comma, bracket or the like comes before it.
};

// How to divide scripts that are written without spaces.
enum class Unspaced { kByDictionary, kByCharacter };

// Appends the terms of `text`, which is UTF-8.
void AppendTerms(absl::string_view text, std::vector<Term>& terms,
                 Unspaced unspaced = Unspaced::kByDictionary);

// The one spelling of a term, whatever its case or apostrophe.
std::string FoldTerm(absl::string_view term);

}  // namespace docdyn::tracing

#endif  // DOCDYN_CORE_TRACE_TERMS_H_
