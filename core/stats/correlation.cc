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

// Sums over the sizes t of the runs of equal values.
struct Ties {
  double pairs = 0;     // t (t - 1) / 2
  double triples = 0;   // t (t - 1) (t - 2)
  double variance = 0;  // t (t - 1) (2 t + 5)
};

template <typename T>
Ties CountTies(const std::vector<T>& sorted) {
  Ties ties;
  for (size_t begin = 0, end = 0; begin < sorted.size(); begin = end) {
    ++end;
    while (end < sorted.size() && sorted[end] == sorted[begin]) ++end;
    const auto t = static_cast<double>(end - begin);
    ties.pairs += t * (t - 1) / 2;
    ties.triples += t * (t - 1) * (t - 2);
    ties.variance += t * (t - 1) * (2 * t + 5);
  }
  return ties;
}

// A merge sort that returns how many pairs were out of order.
uint64_t SortCountingInversions(std::vector<double>& values) {
  const size_t count = values.size();
  std::vector<double> merged(count);
  uint64_t inversions = 0;
  for (size_t width = 1; width < count; width *= 2) {
    for (size_t begin = 0; begin < count; begin += 2 * width) {
      const size_t middle = std::min(begin + width, count);
      const size_t end = std::min(middle + width, count);
      for (size_t left = begin, right = middle, out = begin; out < end; ++out) {
        if (left < middle && (right == end || values[left] <= values[right])) {
          merged[out] = values[left++];
        } else {
          merged[out] = values[right++];
          inversions += middle - left;
        }
      }
    }
    values.swap(merged);
  }
  return inversions;
}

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
double NormalP(double n, double excess, const Ties& x, const Ties& y) {
  const double m = n * (n - 1);
  const double variance = (m * (2 * n + 5) - x.variance - y.variance) / 18 +
                          2 * x.pairs * y.pairs / m +
                          x.triples * y.triples / (9 * m * (n - 2));
  return DropLowBits(std::erfc(excess / std::sqrt(2 * variance)) / 2);
}

}  // namespace

// Knight's method: once the points are sorted by x and then y, the discordant
// pairs are the inversions of y.
Correlation KendallTau(absl::Span<const double> x, absl::Span<const double> y) {
  const size_t count = x.size();
  std::vector<std::pair<double, double>> points(count);
  for (size_t i = 0; i < count; ++i) points[i] = {x[i], y[i]};
  std::sort(points.begin(), points.end());

  std::vector<double> column(count);
  for (size_t i = 0; i < count; ++i) column[i] = points[i].first;
  const Ties x_ties = CountTies(column);
  for (size_t i = 0; i < count; ++i) column[i] = points[i].second;
  const uint64_t discordant = SortCountingInversions(column);
  const Ties y_ties = CountTies(column);

  Correlation result = {.count = static_cast<uint32_t>(count)};
  const auto n = static_cast<double>(count);
  const double pairs = n * (n - 1) / 2;
  if (x_ties.pairs == pairs || y_ties.pairs == pairs) return result;

  const double untied =
      pairs - x_ties.pairs - y_ties.pairs + CountTies(points).pairs;
  const double excess = untied - 2 * static_cast<double>(discordant);
  result.tau =
      excess / std::sqrt((pairs - x_ties.pairs) * (pairs - y_ties.pairs));
  result.p = untied == pairs && count <= kLargestExact
                 ? ExactP(count, discordant)
                 : NormalP(n, excess, x_ties, y_ties);
  return result;
}

}  // namespace docdyn
