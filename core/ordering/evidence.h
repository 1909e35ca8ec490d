#ifndef DOCDYN_CORE_ORDERING_EVIDENCE_H_
#define DOCDYN_CORE_ORDERING_EVIDENCE_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/base/progress.h"
#include "core/ordering/features.h"
#include "core/ordering/figures.h"
#include "core/ordering/written_dates.h"
#include "core/text/token_corpus.h"

namespace docdyn {

// What is read from the texts, in time and memory proportional to their words.
struct Evidence {
  size_t size() const { return features.word_counts.size(); }

  Features features;
  std::vector<Series> series;
  WrittenDates written;
};

// `words` is the spelling of each token.
absl::StatusOr<Evidence> GatherEvidence(absl::Span<const TokenSpan> texts,
                                        absl::Span<const std::string> words,
                                        const ProgressFn& progress);

// How far each text has moved from the root, as StandardRanks.
struct Departures {
  std::vector<float> lost_words;  // The root's words that it lacks.
  std::vector<float> new_pairs;   // The share of its pairs that the root lacks.
  std::vector<float> difference;  // One less the cosine of their sets of words.
};

Departures MeasureDepartures(const Features& features, uint32_t root);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_EVIDENCE_H_
