#ifndef DOCDYN_CORE_TRACE_CLUSTER_TEXT_H_
#define DOCDYN_CORE_TRACE_CLUSTER_TEXT_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/base/progress.h"
#include "core/text/string_pool.h"
#include "core/trace/terms.h"
#include "core/trace/trace.h"

namespace docdyn::tracing {

// A cluster's texts as sentences and terms. Versions repeat most of their
// sentences, so each distinct one is kept, and later analysed, once.
struct ClusterText {
  // A sentence, or a clause of one that semicolons divide.
  struct Sentence {
    absl::string_view text;
    uint32_t first_term = 0;
    uint32_t term_count = 0;  // Not zero.
  };
  struct Occurrence {
    uint32_t sentence = 0;
    uint32_t offset = 0;  // In the document's text.
  };

  absl::Span<const Term> TermsOf(uint32_t sentence) const {
    return {&terms[sentences[sentence].first_term],
            sentences[sentence].term_count};
  }

  // The text of a sentence's terms from `begin` up to `end`.
  absl::string_view Slice(uint32_t sentence, size_t begin, size_t end) const {
    const absl::Span<const Term> all = TermsOf(sentence);
    return sentences[sentence].text.substr(all[begin].begin,
                                           all[end - 1].end - all[begin].begin);
  }

  std::vector<std::vector<Occurrence>> documents;
  std::vector<Sentence> sentences;
  std::vector<Term> terms;
  StringPool words{1024};             // The folded spelling of each Term::word.
  std::vector<uint32_t> word_counts;  // Over all the documents.
};

absl::StatusOr<ClusterText> ReadClusterText(
    absl::Span<const TracedDocument> timeline, const ProgressFn& progress);

}  // namespace docdyn::tracing

#endif  // DOCDYN_CORE_TRACE_CLUSTER_TEXT_H_
