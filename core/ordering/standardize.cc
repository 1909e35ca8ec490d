#include "core/ordering/standardize.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>

namespace docdyn {

void Rescale(absl::Span<float> values) {
  constexpr double kLeastDeviation = 1e-6;
  double squares = 0;
  for (const double value : values) squares += value * value;
  const double deviation = std::sqrt(squares / values.size());
  const float scale = deviation > kLeastDeviation ? 1 / deviation : 0;
  for (float& value : values) value *= scale;
}

void Standardize(absl::Span<float> values) {
  const double mean =
      std::accumulate(values.begin(), values.end(), 0.0) / values.size();
  for (float& value : values) value -= mean;
  Rescale(values);
}

std::vector<float> StandardRanks(absl::Span<const double> values) {
  std::vector<std::pair<double, uint32_t>> sorted;
  for (uint32_t i = 0; i < values.size(); ++i) {
    if (!std::isnan(values[i])) sorted.emplace_back(values[i], i);
  }
  std::ranges::sort(sorted);
  const size_t count = sorted.size();
  std::vector<float> ranks(values.size());
  for (size_t begin = 0, end = 0; begin < count;) {
    while (end < count && sorted[end].first == sorted[begin].first) ++end;
    const double from_middle = (1.0 * begin + end - count) / 2;
    for (; begin < end; ++begin) {
      ranks[sorted[begin].second] = from_middle / DeviationOfPlaces(count);
    }
  }
  return ranks;
}

}  // namespace docdyn
