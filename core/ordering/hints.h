#ifndef DOCDYN_CORE_ORDERING_HINTS_H_
#define DOCDYN_CORE_ORDERING_HINTS_H_

#include <vector>

#include "absl/types/span.h"
#include "core/ordering/sequencer.h"

namespace docdyn {

// The spread of a typical text.
double MedianSpread(absl::Span<const Place> places);

// Lets weak evidence settle what `places` leave in doubt. A text's hint is how
// many spreads later it seems to belong. The texts that `clues` leave free only
// trade places, so those stay spaced as they were among the dates.
void FollowHints(const Clues& clues, absl::Span<const float> hints,
                 std::vector<Place>& places);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_HINTS_H_
