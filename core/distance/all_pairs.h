#ifndef DOCDYN_CORE_DISTANCE_ALL_PAIRS_H_
#define DOCDYN_CORE_DISTANCE_ALL_PAIRS_H_

#include <cstddef>

#include "absl/status/statusor.h"
#include "core/base/progress.h"
#include "core/distance/matrix.h"
#include "core/text/token_corpus.h"

namespace docdyn {

// The exact word edit distance between every two of `texts`, in their order,
// on AvailableThreads(). TilePlan divides the same work among machines.
absl::StatusOr<DistanceMatrix> AllPairsDistances(const TokenCorpus& texts,
                                                 const ProgressFn& progress);
DistanceMatrix AllPairsDistances(const TokenCorpus& texts);

// About how many seconds of one core that takes, for unrelated texts that have
// `words` words in all.
double EstimateDistanceSeconds(size_t texts, size_t words);

}  // namespace docdyn

#endif  // DOCDYN_CORE_DISTANCE_ALL_PAIRS_H_
