#ifndef DOCDYN_TESTS_CORE_DISTANCE_SAMPLE_TEXTS_H_
#define DOCDYN_TESTS_CORE_DISTANCE_SAMPLE_TEXTS_H_

#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include "core/text/token_corpus.h"

namespace docdyn {

using Text = std::vector<Token>;

// The textbook recurrence, which shares nothing with the kernels.
uint32_t NaiveDistance(TokenSpan a, TokenSpan b);

TokenCorpus CorpusOf(const std::vector<Text>& texts);

// Seeded random texts in which, as in real ones, a few words are common.
class SampleTexts {
 public:
  SampleTexts(uint32_t seed, Token vocabulary)
      : random_(seed), vocabulary_(vocabulary) {}

  // A number from `low` to `high`.
  size_t Between(size_t low, size_t high) {
    return std::uniform_int_distribution(low, high)(random_);
  }

  Text Fresh(size_t length);

  // `count` texts from short to long, with lengths from `shortest` to
  // `longest`.
  std::vector<Text> Unrelated(size_t count, size_t shortest, size_t longest);

  // `text` after `edits` insertions, deletions, replacements or moves, of up to
  // `reach` words each.
  Text Edited(Text text, size_t edits, size_t reach);

  // `count` texts from short to long, each edited from an earlier one.
  std::vector<Text> Versions(size_t count, size_t length, size_t edits,
                             size_t reach);

 private:
  std::mt19937 random_;
  Token vocabulary_;
};

}  // namespace docdyn

#endif  // DOCDYN_TESTS_CORE_DISTANCE_SAMPLE_TEXTS_H_
