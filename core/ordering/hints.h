#ifndef DOCDYN_CORE_ORDERING_HINTS_H_
#define DOCDYN_CORE_ORDERING_HINTS_H_

#include <vector>

#include "absl/types/span.h"
#include "core/ordering/constraints.h"

namespace docdyn {

// Moves each text that is no anchor by about its shift, in places. Those texts
// only trade places, so they stay spaced as they were among the dates.
void TradePlaces(const Constraints& constraints, absl::Span<const float> shifts,
                 std::vector<Place>& places);

// Lets weak evidence settle what `places` leave in doubt. A text's hint is how
// many spreads later it seems to belong.
void FollowHints(const Constraints& constraints, std::vector<float> hints,
                 std::vector<Place>& places);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_HINTS_H_
