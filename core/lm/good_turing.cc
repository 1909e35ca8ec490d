#include "core/lm/good_turing.h"

#include <array>
#include <cstdint>

#include "absl/types/span.h"

namespace docdyn {

GoodTuring::GoodTuring(absl::Span<const uint32_t> counts) {
  // mass[r] is r times the number of n-grams that occurred r times.
  std::array<double, kHighestLimit + 2> mass = {};
  for (const uint32_t count : counts) {
    if (count < mass.size()) mass[count] += count;
  }
  for (; limit_ > 0; --limit_) {
    bool valid = mass[limit_ + 1] > 0 && mass[limit_ + 1] < mass[1];
    // A valid factor implies that the next mass is positive.
    for (uint32_t r = 1; valid && r <= limit_; ++r) {
      const double kept = mass[limit_ + 1] / mass[1];
      factors_[r] = (mass[r + 1] / mass[r] - kept) / (1 - kept);
      valid = factors_[r] >= 0 && factors_[r] <= 1;
    }
    if (valid) return;
  }
}

}  // namespace docdyn
