#ifndef DOCDYN_CORE_ORDERING_FRAGMENTS_H_
#define DOCDYN_CORE_ORDERING_FRAGMENTS_H_

#include <vector>

#include "absl/types/span.h"
#include "core/ordering/timeline.h"
#include "core/text/token_corpus.h"

namespace docdyn {

// For each text, whether it is so much shorter than its neighbours in the
// timeline that its distances say little but that.
std::vector<bool> FindFragments(const TokenCorpus& texts,
                                absl::Span<const Placement> timeline);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_FRAGMENTS_H_
