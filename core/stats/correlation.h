#ifndef DOCDYN_CORE_STATS_CORRELATION_H_
#define DOCDYN_CORE_STATS_CORRELATION_H_

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "absl/types/span.h"

namespace docdyn {

// A value that is not defined is NaN.
struct Correlation {
  uint32_t count = 0;
  double tau = std::numeric_limits<double>::quiet_NaN();
  // One-sided: the chance of a tau this high from a random order.
  double p = std::numeric_limits<double>::quiet_NaN();
};

// Items that each cover a range, such as documents and the periods of their
// dates. Two items are tied if their ranges overlap, and otherwise in order.
class PartialOrder {
 public:
  template <typename Bound>
  struct Range {
    uint32_t item;
    Bound first;
    Bound last;  // Included.
  };

  template <typename Bound>
  explicit PartialOrder(std::vector<Range<Bound>> ranges) {
    std::ranges::sort(ranges, {}, &Range<Bound>::last);
    std::vector<Bound> firsts(ranges.size());
    std::ranges::transform(ranges, firsts.begin(), &Range<Bound>::first);
    std::ranges::sort(firsts);
    for (const auto& [item, first, last] : ranges) {
      const auto earlier =
          std::ranges::lower_bound(ranges, first, {}, &Range<Bound>::last);
      const auto later = std::ranges::upper_bound(firsts, last);
      by_end_.push_back({item, static_cast<uint32_t>(earlier - ranges.begin()),
                         static_cast<uint32_t>(firsts.end() - later)});
    }
    by_start_ = by_end_;
    std::ranges::sort(by_start_, {}, &Entry::earlier);
  }

  // Kendall's tau-b against `ranks`, in O(n log n). They are indexed by item,
  // and lie from 1 to their number. The p-value is exact for up to 33 items
  // without ties; otherwise it is the normal approximation, with the exact
  // variance for these ties.
  Correlation Correlate(absl::Span<const uint32_t> ranks) const;

 private:
  struct Entry {
    uint32_t item;
    uint32_t earlier;  // How many precede it: the first so many of `by_end_`.
    uint32_t later;    // How many follow it.
  };

  std::vector<Entry> by_end_;
  std::vector<Entry> by_start_;
};

// The same for two equally long lists without NaN.
Correlation KendallTau(absl::Span<const double> x, absl::Span<const double> y);

}  // namespace docdyn

#endif  // DOCDYN_CORE_STATS_CORRELATION_H_
