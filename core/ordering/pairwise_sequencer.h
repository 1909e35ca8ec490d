#ifndef DOCDYN_CORE_ORDERING_PAIRWISE_SEQUENCER_H_
#define DOCDYN_CORE_ORDERING_PAIRWISE_SEQUENCER_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/base/progress.h"
#include "core/ordering/sequencer.h"
#include "core/ordering/sparse_rows.h"
#include "core/text/token_corpus.h"

namespace docdyn {

// Compares every two texts, and averages the orders that keep like texts
// together. The more accurate sequencer, but of quadratic cost.
absl::StatusOr<std::unique_ptr<Sequencer>> MakePairwiseSequencer(
    absl::Span<const TokenSpan> texts, absl::Span<const std::string> words,
    const SparseRows& features, const ProgressFn& progress);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_PAIRWISE_SEQUENCER_H_
