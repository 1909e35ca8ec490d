#ifndef DOCDYN_CORE_LINEAGE_PHRASES_H_
#define DOCDYN_CORE_LINEAGE_PHRASES_H_

// A phrase is three words in a row. A text has one that ends at each word, and
// two more that run past its end, so that every word is in three.

#include <cstddef>
#include <cstdint>

#include "core/text/token_corpus.h"

namespace docdyn::lineage {

// A phrase is known by its hash. The rare collision adds one to a count.
using Phrase = uint64_t;

inline size_t PhraseCount(TokenSpan text) { return text.size() + 2; }

// The phrase that ends at `place`.
inline Phrase PhraseAt(TokenSpan text, size_t place) {
  // A place before the start wraps round, and so is also past the end.
  const auto word = [&](size_t at) -> uint64_t {
    return at < text.size() ? text[at] + 1 : 0;
  };
  const uint64_t sum =
      (word(place - 2) << 32 | word(place - 1)) * 0x9E3779B97F4A7C15 +
      word(place);
  return (sum ^ (sum >> 32)) * 0xC2B2AE3D27D4EB4F;
}

// How many earlier texts hold a phrase of a text, or kRepeated if it has come
// before in the same text.
using HolderCount = uint16_t;
inline constexpr HolderCount kRepeated = UINT16_MAX;

}  // namespace docdyn::lineage

#endif  // DOCDYN_CORE_LINEAGE_PHRASES_H_
