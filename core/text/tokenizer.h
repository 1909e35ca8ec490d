#ifndef DOCDYN_CORE_TEXT_TOKENIZER_H_
#define DOCDYN_CORE_TEXT_TOKENIZER_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/text/token_corpus.h"

namespace docdyn {

enum class Tokenizer {
  kWords,       // Case-folded, without markup or idle punctuation.
  kWhitespace,  // Split at white space and otherwise untouched.
};

// "words" or "whitespace".
absl::string_view TokenizerName(Tokenizer tokenizer);
absl::StatusOr<Tokenizer> ParseTokenizer(absl::string_view name);

// Texts in canonical form. `corpus` and `words` depend only on the words of the
// texts, not on the order in which they came, so nothing computed from them
// can.
struct TokenizedTexts {
  // From short to long, with equal texts together, in the order given.
  TokenCorpus corpus;
  // corpus[i] is the text that was given at source_index[i].
  std::vector<uint32_t> source_index;
  // The spelling of each token.
  std::vector<std::string> words;
};

// The words of each text's PlainText. Runs on AvailableThreads().
TokenizedTexts Tokenize(absl::Span<const absl::string_view> texts,
                        Tokenizer tokenizer);

// Names the Unicode data in use, on which tokens depend.
std::string UnicodeVersion();

}  // namespace docdyn

#endif  // DOCDYN_CORE_TEXT_TOKENIZER_H_
