#ifndef DOCDYN_CORE_DISTANCE_PAIR_DISTANCE_H_
#define DOCDYN_CORE_DISTANCE_PAIR_DISTANCE_H_

#include <cstddef>
#include <cstdint>

#include "core/distance/kernels.h"
#include "core/text/token_corpus.h"

namespace docdyn {

// The exact word edit distance of one pair at a time, for when only a few
// scattered pairs are wanted. It is quickest on texts that differ little.
class PairDistance {
 public:
  explicit PairDistance(size_t vocabulary_size);

  uint32_t operator()(TokenSpan one, TokenSpan other);

 private:
  KernelMemory memory_;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_DISTANCE_PAIR_DISTANCE_H_
