#ifndef DOCDYN_CORE_ORDERING_GRAPH_SEQUENCER_H_
#define DOCDYN_CORE_ORDERING_GRAPH_SEQUENCER_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/base/progress.h"
#include "core/ordering/evidence.h"
#include "core/ordering/sequencer.h"
#include "core/text/token_corpus.h"

namespace docdyn {

// For any number of texts, in linear memory. It links each to its nearest, and
// ranks them by how long a random walk takes to reach the root. Unless they
// plainly form a chain, it then orders a sample pair by pair and places the
// rest among those. The first three arguments must outlive it.
absl::StatusOr<std::unique_ptr<Sequencer>> MakeGraphSequencer(
    absl::Span<const TokenSpan> texts, absl::Span<const std::string> words,
    const Evidence& evidence, const ProgressFn& progress);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_GRAPH_SEQUENCER_H_
