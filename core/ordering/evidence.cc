#include "core/ordering/evidence.h"

#include <algorithm>
#include <cmath>

#include "core/base/status_macros.h"
#include "core/ordering/standardize.h"

namespace docdyn {

absl::StatusOr<Evidence> GatherEvidence(absl::Span<const TokenSpan> texts,
                                        absl::Span<const std::string> words,
                                        const ProgressFn& progress) {
  Evidence evidence;
  ASSIGN_OR_RETURN(evidence.features,
                   FindFeatures(texts, words.size(), PartOf(progress, 0, 0.8)));
  ASSIGN_OR_RETURN(evidence.series,
                   FindSeries(texts, words, PartOf(progress, 0.8, 0.9)));
  ASSIGN_OR_RETURN(evidence.written,
                   FindWrittenDates(texts, words, PartOf(progress, 0.9, 1)));
  return evidence;
}

Departures MeasureDepartures(const Features& features, uint32_t root) {
  const size_t size = features.word_counts.size();
  std::vector<uint32_t> kept_words(size);
  std::vector<uint32_t> kept_pairs(size);
  for (size_t feature = 0; feature < features.shared.size(); ++feature) {
    const absl::Span<const Weighted> holders = features.shared[feature];
    if (!std::ranges::binary_search(holders, root, {}, &Weighted::index))
      continue;
    auto& kept = feature < features.first_pair ? kept_words : kept_pairs;
    for (const Weighted holder : holders) ++kept[holder.index];
  }
  kept_words[root] = features.word_counts[root];
  kept_pairs[root] = features.pair_counts[root];
  const auto rank_downwards = [size](auto likeness) {
    std::vector<double> values(size);
    for (size_t text = 0; text < size; ++text) values[text] = -likeness(text);
    return StandardRanks(values);
  };
  return {.lost_words =
              rank_downwards([&](size_t i) { return 1.0 * kept_words[i]; }),
          .new_pairs = rank_downwards([&](size_t i) {
            return kept_pairs[i] / std::max<double>(1, features.pair_counts[i]);
          }),
          .difference = rank_downwards([&](size_t i) {
            return kept_words[i] / std::sqrt(features.word_counts[i] + 1.0);
          })};
}

}  // namespace docdyn
