#ifndef DOCDYN_CORE_LINEAGE_SUBJECTS_H_
#define DOCDYN_CORE_LINEAGE_SUBJECTS_H_

// Whether two texts are about the same thing. A revision keeps most of the
// names and figures that set its source apart in the cluster. Another text on
// the same template replaces just those.

#include <cstddef>
#include <vector>

#include "absl/types/span.h"
#include "core/text/token_corpus.h"

namespace docdyn::lineage {

// The share of one text's words that the other has, from 0 to 1, taken
// whichever way round is greater, and weighed in two ways.
struct SubjectOverlap {
  // A word counts more the fewer texts hold it.
  float rare_words = 0;
  // Also the more those texts repeat it, and the nearer to the start it is.
  float key_words = 0;
};

class Subjects {
 public:
  Subjects(absl::Span<const TokenSpan> texts, size_t vocabulary_size);

  // `marks` is working memory, which calls on one thread should share.
  SubjectOverlap Compare(TokenSpan text, TokenSpan other,
                         std::vector<char>& marks) const;

 private:
  SubjectOverlap ShareOf(TokenSpan part, TokenSpan whole,
                         std::vector<char>& marks) const;

  std::vector<SubjectOverlap> weights_;  // By word.
};

}  // namespace docdyn::lineage

#endif  // DOCDYN_CORE_LINEAGE_SUBJECTS_H_
