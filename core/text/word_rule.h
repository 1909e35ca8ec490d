#ifndef DOCDYN_CORE_TEXT_WORD_RULE_H_
#define DOCDYN_CORE_TEXT_WORD_RULE_H_

#include <cstddef>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "core/text/tokenizer.h"

namespace docdyn {

using WordFn = absl::FunctionRef<void(absl::string_view)>;

// What a word is: calls `emit` with each word of `text`, which is a PlainText.
// No word spans white space, so a text may be cut there and split piece by
// piece.
void SplitWords(absl::string_view text, Tokenizer tokenizer, WordFn emit);

struct Word {
  std::string spelling;  // As in TokenizedTexts::words.
  // Its bytes in the text, without the punctuation around it.
  size_t begin = 0;
  size_t end = 0;
};

// The same words, with their places.
std::vector<Word> FindWords(absl::string_view text, Tokenizer tokenizer);

}  // namespace docdyn

#endif  // DOCDYN_CORE_TEXT_WORD_RULE_H_
