#include "core/analysis/estimate.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "core/analysis/method.h"
#include "core/analysis/options.h"
#include "core/distance/all_pairs.h"
#include "core/distance/matrix.h"
#include "core/ordering/chronology.h"
#include "core/text/token_corpus.h"
#include "core/tree/fit.h"

namespace docdyn {
namespace {

// Times assume English prose, and memory the denser Chinese.
constexpr uint64_t kTypicalWordBytes = 6;
constexpr uint64_t kShortWordBytes = 3;
constexpr uint64_t kSentenceBytes = 200;

// Peaks while tokenising and summarising, the texts themselves included.
constexpr uint64_t kTokenizeBytesPerByte = 6;
constexpr uint64_t kSummaryBytesPerByte = 6;
// The trigram model, for each word of the root.
constexpr uint64_t kModelBytesPerWord = 200;
// Metadata and results, which are held twice, and each method's share of them.
constexpr uint64_t kBytesPerDocument = 1500;
constexpr uint64_t kBytesPerRanking = 64;

}  // namespace

ClusterCost EstimateCost(size_t documents, uint64_t text_bytes,
                         const AnalysisOptions& options,
                         uint64_t longest_text_bytes) {
  if (documents == 0) return {};
  if (longest_text_bytes == 0) {
    longest_text_bytes = std::min(text_bytes, 8 * text_bytes / documents);
  }
  const uint64_t words = text_bytes / kTypicalWordBytes;
  const uint64_t longest_words = longest_text_bytes / kShortWordBytes;
  const uint64_t one_matrix =
      uint64_t{documents} * documents *
      (DistanceMatrix::NeedsWide(longest_words) ? 4 : 2);

  ClusterCost cost;
  const auto add_matrix = [&](uint64_t bytes) {
    cost.distance_seconds +=
        EstimateDistanceSeconds(documents, bytes / kTypicalWordBytes);
    cost.matrix_bytes += one_matrix;
  };
  double seconds_per_word = kTokenizeSecondsPerWord;
  // What lasts throughout, and the most that any one stage adds to it.
  uint64_t held = text_bytes / kShortWordBytes * sizeof(Token) +
                  documents * (kBytesPerDocument +
                               kBytesPerRanking * options.methods.size());
  uint64_t preparation = text_bytes * kTokenizeBytesPerByte;
  uint64_t stage = 0;
  const auto add_stage = [&](uint64_t bytes) {
    stage = std::max(stage, bytes);
  };

  if (options.needs_distances()) {
    add_matrix(text_bytes);
    add_stage(one_matrix);
  }
  if (!options.distances_only()) {
    cost.other_seconds += EstimateChronologySeconds(documents, words);
    add_stage(EstimateChronologyBytes(documents, text_bytes / kShortWordBytes));
  }
  if (std::ranges::any_of(options.methods, &Method::uses_model)) {
    seconds_per_word += kModelSecondsPerWord;
    add_stage(longest_words * kModelBytesPerWord);
  }
  uint64_t summary_bytes = 0;  // Of the longest summaries.
  for (const Method method : options.methods) {
    if (method.kind != Method::Kind::kTree) continue;
    cost.other_seconds += EstimateFitSeconds(documents, options.fit);
    add_stage(one_matrix + EstimateFitBytes(documents));
    if (method.sentences == 0) continue;
    summary_bytes =
        std::min(text_bytes, kSentenceBytes * method.sentences * documents);
    add_matrix(summary_bytes);
    held += summary_bytes / kShortWordBytes * sizeof(Token);
  }
  if (summary_bytes > 0) {
    seconds_per_word += kSummarySecondsPerWord;
    held += 2 * summary_bytes;
    preparation += text_bytes * kSummaryBytesPerByte;
  }
  cost.other_seconds += seconds_per_word * static_cast<double>(words);
  cost.preparation_bytes = held + preparation;
  cost.memory_bytes = held + std::max(preparation, stage);
  return cost;
}

}  // namespace docdyn
