#ifndef DOCDYN_CORE_STATS_CORRELATION_H_
#define DOCDYN_CORE_STATS_CORRELATION_H_

#include <cstdint>
#include <limits>

#include "absl/types/span.h"

namespace docdyn {

// A value that is not defined is NaN.
struct Correlation {
  uint32_t count = 0;
  double tau = std::numeric_limits<double>::quiet_NaN();
  // One-sided: the chance of a tau this high from a random order.
  double p = std::numeric_limits<double>::quiet_NaN();
};

// Kendall's tau-b of two equally long lists without NaN, in O(n log n). The
// p-value is exact for up to 33 pairs without ties; otherwise it is the normal
// approximation, corrected for ties.
Correlation KendallTau(absl::Span<const double> x, absl::Span<const double> y);

}  // namespace docdyn

#endif  // DOCDYN_CORE_STATS_CORRELATION_H_
