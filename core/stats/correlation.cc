#include "core/stats/correlation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "core/base/rounding.h"

namespace docdyn {
namespace {

constexpr size_t kLargestExact = 33;

// Counts the ranks added so far that lie below a given one, in O(log n): a
// Fenwick tree.
class RankCounter {
 public:
  explicit RankCounter(size_t highest) : sums_(highest + 1) {}

  void Add(size_t rank) {
    for (; rank < sums_.size(); rank += rank & -rank) ++sums_[rank];
  }
  int64_t CountUpTo(size_t rank) const {
    int64_t count = 0;
    for (; rank > 0; rank &= rank - 1) count += sums_[rank];
    return count;
  }

 private:
  std::vector<uint32_t> sums_;
};

// What the variance of tau needs to know of one of the two orders.
struct OrderSums {
  // For an item that so many others precede and follow.
  void Add(double earlier, double later) {
    pairs += earlier;
    triples += (earlier - later) * (earlier - later) - (earlier + later);
  }

  double pairs = 0;  // That are not tied.
  // Over the ordered triples (i, j, k), the sign of (i, j) times that of (i,
  // k).
  double triples = 0;
};

// [n][k] is the share of the orders of n items that have at most k inversions.
using InversionTable =
    std::array<std::array<double, kLargestExact*(kLargestExact - 1) / 2 + 1>,
               kLargestExact + 1>;

InversionTable MakeInversionTable() {
  InversionTable table = {};
  table[0].fill(1);
  for (size_t n = 1; n < table.size(); ++n) {
    for (size_t k = 0; k < table[n].size(); ++k) {
      // The last item adds from 0 to n - 1 inversions, each equally likely.
      const double* through = table[n - 1].data() + k + 1;
      table[n][k] =
          std::accumulate(through - std::min(n, k + 1), through, 0.0) /
          static_cast<double>(n);
    }
  }
  return table;
}

double ExactP(size_t count, uint64_t discordant) {
  static const InversionTable kTable = MakeInversionTable();
  return kTable[count][discordant];
}

// `excess` is the concordant pairs less the discordant ones; n is at least 3.
// Over all the ways to match the items, its mean is zero and its variance is
// Daniels's, which for tied values is the usual correction for ties.
double NormalP(double n, double excess, const OrderSums& x,
               const OrderSums& y) {
  const double variance = 2 * x.pairs * y.pairs / (n * (n - 1)) +
                          x.triples * y.triples / (n * (n - 1) * (n - 2));
  return DropLowBits(std::erfc(excess / std::sqrt(2 * variance)) / 2);
}

}  // namespace

Correlation PartialOrder::Correlate(absl::Span<const uint32_t> ranks) const {
  // Each item is compared at once with all that precede it.
  RankCounter counter(ranks.size());
  int64_t excess = 0;
  OrderSums own;
  size_t added = 0;
  for (const auto& [item, earlier, later] : by_start_) {
    for (; added < earlier; ++added) counter.Add(ranks[by_end_[added].item]);
    const int64_t concordant = counter.CountUpTo(ranks[item] - 1);
    const int64_t discordant = earlier - counter.CountUpTo(ranks[item]);
    excess += concordant - discordant;
    own.Add(earlier, later);
  }
  const auto count = static_cast<uint32_t>(by_end_.size());
  for (; added < count; ++added) counter.Add(ranks[by_end_[added].item]);
  OrderSums ranked;
  for (const Entry& entry : by_end_) {
    ranked.Add(counter.CountUpTo(ranks[entry.item] - 1),
               count - counter.CountUpTo(ranks[entry.item]));
  }

  if (own.pairs == 0 || ranked.pairs == 0) return {.count = count};
  const double pairs = count * (count - 1.0) / 2;
  const bool exact =
      count <= kLargestExact && own.pairs == pairs && ranked.pairs == pairs;
  return {count, excess / std::sqrt(own.pairs * ranked.pairs),
          exact ? ExactP(count, static_cast<uint64_t>(pairs - excess) / 2)
                : NormalP(count, excess, own, ranked)};
}

Correlation KendallTau(absl::Span<const double> x, absl::Span<const double> y) {
  std::vector<double> sorted(x.begin(), x.end());
  std::ranges::sort(sorted);
  std::vector<uint32_t> ranks;
  std::vector<PartialOrder::Range<double>> points;
  for (uint32_t i = 0; i < x.size(); ++i) {
    ranks.push_back(std::ranges::lower_bound(sorted, x[i]) - sorted.begin() +
                    1);
    points.push_back({i, y[i], y[i]});
  }
  return PartialOrder(std::move(points)).Correlate(ranks);
}

}  // namespace docdyn
