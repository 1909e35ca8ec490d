#ifndef DOCDYN_CORE_ORDERING_STANDARDIZE_H_
#define DOCDYN_CORE_ORDERING_STANDARDIZE_H_

#include "absl/types/span.h"

namespace docdyn {

// Gives `values`, whose mean is 0, a deviation of 1. If they differ only by
// rounding, they become 0.
void Rescale(absl::Span<float> values);

// Gives `values` a mean of 0, and rescales them.
void Standardize(absl::Span<float> values);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_STANDARDIZE_H_
