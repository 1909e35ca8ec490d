#ifndef DOCDYN_TESTS_CORE_LINEAGE_FAMILIES_H_
#define DOCDYN_TESTS_CORE_LINEAGE_FAMILIES_H_

#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include "core/text/token_corpus.h"

namespace docdyn {

using Words = std::vector<Token>;

// Texts in the order in which they were made.
struct Descendants {
  std::vector<Words> texts;
  std::vector<size_t> sources;  // The first text is its own.
};

// Writes seeded random texts in which, as in real ones, a few words are common.
class Scribe {
 public:
  explicit Scribe(uint32_t seed) : random_(seed) {}

  size_t Below(size_t limit) { return random_() % limit; }

  Words Write(size_t length);

  // `text` after `edits` insertions, deletions or replacements, each of up to
  // `span` words.
  Words Revise(Words text, size_t edits, size_t span = 1);

  // Each text is a revision of one of the `reach` before it.
  Descendants Family(size_t size, size_t reach, size_t edits, size_t span = 1);

 private:
  std::mt19937 random_;
};

}  // namespace docdyn

#endif  // DOCDYN_TESTS_CORE_LINEAGE_FAMILIES_H_
