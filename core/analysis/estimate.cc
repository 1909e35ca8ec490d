#include "core/analysis/estimate.h"

#include <algorithm>
#include <cstdint>

#include "core/distance/all_pairs.h"
#include "core/distance/matrix.h"

namespace docdyn {
namespace {

constexpr double kTokenizeSecondsPerWord = 25e-9;
constexpr double kSummarySecondsPerWord = 80e-9;
constexpr uint64_t kSentenceBytes = 200;
// Peaks while tokenising and summarising, the texts themselves included.
constexpr uint64_t kTokenizeBytesPerByte = 6;
constexpr uint64_t kSummaryBytesPerByte = 6;
// A Document and its message, while they are read.
constexpr uint64_t kDocumentBytes = 600;

// The cost of making the text sets and their distances.
ClusterCost PreparationCost(const ClusterSize& size,
                            const AnalysisOptions& options,
                            uint64_t one_matrix) {
  ClusterCost cost = {
      .other_seconds = kTokenizeSecondsPerWord * size.typical_words(),
      .preparation_bytes = size.text_bytes * kTokenizeBytesPerByte +
                           size.documents * kDocumentBytes + size.label_bytes,
      .result_bytes = sizeof(ClusterResult) +
                      size.documents * sizeof(DocumentResult) +
                      size.label_bytes};
  const auto add_text_set = [&](const ClusterSize& set) {
    cost.prepared_bytes += set.most_words() * sizeof(Token);
    if (!NeedsDistances(options)) return;
    cost.distance_seconds +=
        EstimateDistanceSeconds(set.documents, set.typical_words());
    cost.matrix_bytes += one_matrix;
  };
  add_text_set(size);
  uint64_t summary_bytes = 0;  // Of the longest summaries, which come last.
  for (const Method method : options.methods) {
    if (method.sentences == 0) continue;
    summary_bytes = std::min(
        size.text_bytes, kSentenceBytes * method.sentences * size.documents);
    add_text_set({size.documents, summary_bytes,
                  static_cast<uint64_t>(1.0 * size.words * summary_bytes /
                                        (size.text_bytes + 1))});
  }
  if (summary_bytes > 0) {
    cost.other_seconds += kSummarySecondsPerWord * size.typical_words();
    cost.preparation_bytes += size.text_bytes * kSummaryBytesPerByte;
    cost.result_bytes += summary_bytes;
  }
  cost.prepared_bytes += cost.result_bytes;
  if (AnyStage(options, &Stage::reads_texts))
    cost.prepared_bytes += size.text_bytes;
  return cost;
}

}  // namespace

ClusterCost EstimateCost(const ClusterSize& size,
                         const AnalysisOptions& options) {
  const uint64_t one_matrix =
      uint64_t{size.documents} * size.documents *
      (DistanceMatrix::NeedsWide(size.most_words_in_a_text()) ? 4 : 2);
  ClusterCost cost = PreparationCost(size, options, one_matrix);
  uint64_t matrix_held = 0;  // From the first stage that reads one.
  for (const Stage* stage : Stages()) {
    if (!stage->RunsWith(options)) continue;
    if (stage->reads_distances) matrix_held = one_matrix;
    const StageCost own = stage->CostOf(size, options);
    cost.other_seconds += own.seconds;
    cost.distance_seconds += own.shared_seconds;
    cost.shared_bytes = std::max(cost.shared_bytes, own.shared_bytes);
    cost.result_bytes += own.result_bytes;
    cost.analysis_bytes =
        std::max(cost.analysis_bytes, matrix_held + own.working_bytes);
  }
  cost.analysis_bytes += cost.result_bytes;
  return cost;
}

}  // namespace docdyn
