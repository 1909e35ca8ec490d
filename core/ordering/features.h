#ifndef DOCDYN_CORE_ORDERING_FEATURES_H_
#define DOCDYN_CORE_ORDERING_FEATURES_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/base/progress.h"
#include "core/ordering/sparse_rows.h"
#include "core/text/token_corpus.h"

namespace docdyn {

// A feature is a word, or a pair of adjacent words.
struct Features {
  // A row for each feature that two or more texts hold, listing those texts in
  // order. The similarity of two texts is the dot product of their columns: the
  // mean of a cosine over words and a cosine over pairs. A feature weighs more
  // the rarer it is, and the nearer to the start of the text, where writers put
  // what is new.
  SparseRows shared;
  size_t first_pair = 0;  // The rows of words come before those of pairs.

  // How many different ones each text has, shared or not.
  std::vector<uint32_t> word_counts;
  std::vector<uint32_t> pair_counts;
};

absl::StatusOr<Features> FindFeatures(absl::Span<const TokenSpan> texts,
                                      size_t vocabulary_size,
                                      const ProgressFn& progress);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_FEATURES_H_
