#ifndef DOCDYN_CORE_ORDERING_STANDARDIZE_H_
#define DOCDYN_CORE_ORDERING_STANDARDIZE_H_

#include <cmath>
#include <cstddef>
#include <vector>

#include "absl/types/span.h"

namespace docdyn {

// Gives `values`, whose mean is 0, a deviation of 1. If they differ only by
// rounding, they become 0.
void Rescale(absl::Span<float> values);

// Gives `values` a mean of 0, and rescales them.
void Standardize(absl::Span<float> values);

// The standard deviation of the places 0 to `size` - 1, nearly.
inline double DeviationOfPlaces(size_t size) { return size / std::sqrt(12); }

// The ranks of `values`, scaled to a mean of 0 and a deviation of about 1, so
// that no outlier sets the scale. Ties share their mean rank. NaN becomes 0.
std::vector<float> StandardRanks(absl::Span<const double> values);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_STANDARDIZE_H_
