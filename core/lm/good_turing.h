#ifndef DOCDYN_CORE_LM_GOOD_TURING_H_
#define DOCDYN_CORE_LM_GOOD_TURING_H_

#include <array>
#include <cstdint>

#include "absl/types/span.h"

namespace docdyn {

// Katz's Good-Turing discounts for the n-grams of one order.
class GoodTuring {
 public:
  // `counts` says how often each distinct n-gram occurred.
  explicit GoodTuring(absl::Span<const uint32_t> counts);

  // Only counts up to a limit are discounted: the highest, from 7 down, that
  // gives valid factors. With a limit of 1, singletons are discounted to zero.
  bool Discounts(uint32_t count) const { return count <= limit_; }

  double Discounted(uint32_t count) const {
    return Discounts(count) ? count * factors_[count] : count;
  }

 private:
  static constexpr uint32_t kHighestLimit = 7;

  uint32_t limit_ = kHighestLimit;
  std::array<double, kHighestLimit + 1> factors_ = {};
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_LM_GOOD_TURING_H_
