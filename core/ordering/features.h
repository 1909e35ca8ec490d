#ifndef DOCDYN_CORE_ORDERING_FEATURES_H_
#define DOCDYN_CORE_ORDERING_FEATURES_H_

#include <cstddef>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/base/progress.h"
#include "core/ordering/sparse_rows.h"
#include "core/text/token_corpus.h"

namespace docdyn {

// A row for each word, and each pair of adjacent words, that two or more of
// `texts` hold, listing those texts in order. The similarity of two texts is
// the dot product of their columns: the mean of a cosine over words and a
// cosine over pairs. A feature weighs more the rarer it is, and the nearer to
// the start of the text, where writers put what is new.
absl::StatusOr<SparseRows> FindSharedFeatures(absl::Span<const TokenSpan> texts,
                                              size_t vocabulary_size,
                                              const ProgressFn& progress);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_FEATURES_H_
