#include "core/distance/pair_distance.h"

#include <algorithm>
#include <utility>

#include "core/distance/upper_bound.h"

namespace docdyn {

PairDistance::PairDistance(size_t vocabulary_size) {
  memory_.slots.resize(vocabulary_size + 1);
}

uint32_t PairDistance::operator()(TokenSpan one, TokenSpan other) {
  // With one lane the kernel is slow enough that a bound pays from here on.
  constexpr size_t kShortestPairToBound = 800;
  if (one.size() > other.size()) std::swap(one, other);
  const size_t head = std::ranges::mismatch(one, other).in1 - one.begin();
  one.remove_prefix(head);
  other.remove_prefix(head);
  const size_t tail =
      std::mismatch(one.rbegin(), one.rend(), other.rbegin()).first -
      one.rbegin();
  one.remove_suffix(tail);
  other.remove_suffix(tail);

  uint32_t distance = other.size();
  if (one.empty()) return distance;
  if (one.size() >= kShortestPairToBound) {
    distance = UpperBound(other).To(one, one.size());
  }
  CompareByMyers({one}, {{other, 0, 1, &distance}}, memory_);
  return distance;
}

}  // namespace docdyn
