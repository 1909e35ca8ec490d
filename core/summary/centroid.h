#ifndef DOCDYN_CORE_SUMMARY_CENTROID_H_
#define DOCDYN_CORE_SUMMARY_CENTROID_H_

// Extractive summaries of single documents, by MEAD's default rule.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "core/text/token_corpus.h"

namespace docdyn {

// A document as its sentences' words.
using Sentences = std::vector<TokenSpan>;

// For each token, ln((documents + 1) / documents that have it).
std::vector<double> InverseDocumentFrequencies(
    absl::Span<const Sentences> documents, Token vocabulary_size);

// The indices of up to `limit` sentences, best first, so that the first N make
// the summary of N sentences. A sentence scores for holding the document's
// weightiest words and for coming early; one that repeats a better one is left
// out. No sentence is empty, and `idf` is positive for each of their tokens.
// A long search asks `go_on` now and then, and stops short if it says no.
std::vector<uint32_t> ChooseSentences(const Sentences& sentences,
                                      absl::Span<const double> idf,
                                      size_t limit,
                                      absl::FunctionRef<bool()> go_on);

}  // namespace docdyn

#endif  // DOCDYN_CORE_SUMMARY_CENTROID_H_
