#ifndef DOCDYN_CORE_ANALYSIS_SUMMARIZE_H_
#define DOCDYN_CORE_ANALYSIS_SUMMARIZE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/analysis/cluster_result.h"
#include "core/base/progress.h"
#include "core/summary/centroid.h"
#include "core/text/plain_text.h"
#include "core/text/token_corpus.h"
#include "core/text/tokenizer.h"

namespace docdyn {

// The summaries of one cluster's texts, up to some number of sentences. Words
// are weighted by how rare they are in that cluster, so no other affects them.
class ClusterSummaries {
 public:
  // `texts` must outlive the result. Runs on AvailableThreads().
  static absl::StatusOr<ClusterSummaries> Create(
      absl::Span<const absl::string_view> texts, Tokenizer tokenizer,
      size_t limit, const ProgressFn& progress);

  // The sentences taken from each text, best first.
  std::vector<SummarySentence> Chosen() const;

  // For each text, the words of its best `length` sentences, in its own order.
  TokenCorpus Words(size_t length) const;

 private:
  std::vector<std::optional<PlainText>> plain_texts_;
  // What is known of each text's sentences. Those without words are left out.
  std::vector<std::vector<absl::string_view>> spellings_;
  std::vector<Sentences> words_;  // Parts of `corpus_`.
  std::vector<std::vector<uint32_t>> chosen_;
  std::unique_ptr<const TokenCorpus> corpus_;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_ANALYSIS_SUMMARIZE_H_
