#ifndef DOCDYN_CORE_DISTANCE_DISTINCT_TEXTS_H_
#define DOCDYN_CORE_DISTANCE_DISTINCT_TEXTS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/text/token_corpus.h"

namespace docdyn {

// The texts of a corpus from short to long, with neighbours that are equal
// taken once, and the way back to the corpus's order.
class DistinctTexts {
 public:
  // `corpus` must outlive this.
  explicit DistinctTexts(const TokenCorpus& corpus);

  size_t size() const { return texts_.size(); }
  TokenSpan operator[](size_t index) const { return texts_[index]; }

  // For each text of the corpus, its index here.
  const std::vector<uint32_t>& indices() const { return indices_; }

  // Given an entry for each text here, writes one for each of the corpus.
  template <typename T>
  void Expand(const T* from, T* to) const {
    constexpr size_t kShortestWorthCopying = 8;
    if (runs_.size() * kShortestWorthCopying > indices_.size()) {
      for (const uint32_t index : indices_) *to++ = from[index];
    } else {
      for (const Run run : runs_) {
        to = std::copy_n(from + run.first, run.size, to);
      }
    }
  }

 private:
  // Consecutive values in indices_.
  struct Run {
    uint32_t first = 0;
    uint32_t size = 0;
  };

  std::vector<TokenSpan> texts_;
  std::vector<uint32_t> indices_;
  std::vector<Run> runs_;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_DISTANCE_DISTINCT_TEXTS_H_
