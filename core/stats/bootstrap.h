#ifndef DOCDYN_CORE_STATS_BOOTSTRAP_H_
#define DOCDYN_CORE_STATS_BOOTSTRAP_H_

#include <cstddef>
#include <limits>
#include <vector>

#include "absl/types/span.h"

namespace docdyn {

// A statistic and its 95% percentile interval. What is not defined is NaN.
struct Estimate {
  double value = std::numeric_limits<double>::quiet_NaN();
  double low = std::numeric_limits<double>::quiet_NaN();
  double high = std::numeric_limits<double>::quiet_NaN();
};

// Resampling fewer observations gives intervals that are far too narrow.
inline constexpr size_t kFewestForInterval = 5;

// The median, with the interval that endless resampling would reach.
Estimate BootstrapMedian(std::vector<double> values);

// Means of several series that were measured on the same observations, which
// are resampled together. The same input always gives the same intervals.
class PairedBootstrap {
 public:
  // `table` has a row of `series` values for each observation.
  PairedBootstrap(absl::Span<const double> table, size_t series);

  // The mean of series `first` less that of series `second`.
  Estimate Difference(size_t first, size_t second) const;

 private:
  size_t series_;
  std::vector<double> means_;
  std::vector<double> resampled_means_;  // A row for each resample.
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_STATS_BOOTSTRAP_H_
