#include "core/ordering/standardize.h"

#include <cmath>
#include <numeric>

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

}  // namespace docdyn
