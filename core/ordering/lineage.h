#ifndef DOCDYN_CORE_ORDERING_LINEAGE_H_
#define DOCDYN_CORE_ORDERING_LINEAGE_H_

// Who copied whom, once the timeline is known.

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/time/time.h"
#include "absl/types/span.h"
#include "core/distance/matrix.h"
#include "core/ordering/chronology.h"
#include "core/text/token_corpus.h"

namespace docdyn {

// The earlier text from which one was most likely made.
struct Parent {
  uint32_t index = 0;
  uint32_t distance = 0;
};

// For each text its parent, or none where no earlier text is close. Equal texts
// descend from the first of them, if it is the root or its time sets it apart;
// otherwise only ids put it first, and they share its parent.
std::vector<std::optional<Parent>> FindParents(
    const TokenCorpus& texts, const DistanceMatrix& distances,
    absl::Span<const Placement> timeline,
    absl::Span<const std::optional<absl::Time>> times, size_t root);

// For each text, whether it is so much shorter than its neighbours in the
// timeline that its distances say little but that.
std::vector<bool> FindFragments(const TokenCorpus& texts,
                                absl::Span<const Placement> timeline);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_LINEAGE_H_
