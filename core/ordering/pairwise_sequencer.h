#ifndef DOCDYN_CORE_ORDERING_PAIRWISE_SEQUENCER_H_
#define DOCDYN_CORE_ORDERING_PAIRWISE_SEQUENCER_H_

#include <memory>

#include "absl/status/statusor.h"
#include "core/base/progress.h"
#include "core/ordering/evidence.h"
#include "core/ordering/sequencer.h"

namespace docdyn {

// Beyond this, comparing every two texts would cost more than the tree.
inline constexpr size_t kMostPairwiseTexts = 500;

// Compares every two texts, and averages the orders that keep like texts
// together. Its cost is quadratic. `evidence` must outlive it.
absl::StatusOr<std::unique_ptr<Sequencer>> MakePairwiseSequencer(
    const Evidence& evidence, const ProgressFn& progress);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_PAIRWISE_SEQUENCER_H_
