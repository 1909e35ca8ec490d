#ifndef DOCDYN_CORE_DISTANCE_ALL_PAIRS_H_
#define DOCDYN_CORE_DISTANCE_ALL_PAIRS_H_

#include <cstddef>

#include "core/distance/matrix.h"
#include "core/text/token_corpus.h"

namespace docdyn {

// The exact word edit distance between every two of `texts`, in their order,
// on the calling thread. TilePlan divides the same work among threads and
// machines.
DistanceMatrix AllPairsDistances(const TokenCorpus& texts);

// About how many seconds of one core that takes, for unrelated texts that have
// `words` words in all.
double EstimateDistanceSeconds(size_t texts, size_t words);

}  // namespace docdyn

#endif  // DOCDYN_CORE_DISTANCE_ALL_PAIRS_H_
