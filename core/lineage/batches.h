#ifndef DOCDYN_CORE_LINEAGE_BATCHES_H_
#define DOCDYN_CORE_LINEAGE_BATCHES_H_

#include <cstddef>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "core/base/progress.h"
#include "core/text/token_corpus.h"

namespace docdyn::lineage {

// Calls `body` with runs of `texts` that together cover them, on
// AvailableThreads(). A run has enough words to repay setting up
// `scratch_size` entries of working memory.
absl::Status ForEachBatch(
    absl::Span<const TokenSpan> texts, size_t scratch_size,
    const ProgressFn& progress,
    absl::FunctionRef<void(size_t begin, size_t end)> body);

}  // namespace docdyn::lineage

#endif  // DOCDYN_CORE_LINEAGE_BATCHES_H_
