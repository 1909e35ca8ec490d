#ifndef DOCDYN_CORE_ORDERING_ORIENTATION_H_
#define DOCDYN_CORE_ORDERING_ORIENTATION_H_

// Decides where an order starts, and so which way it runs.

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/progress.h"
#include "core/ordering/arranger.h"
#include "core/ordering/constraints.h"
#include "core/ordering/direction.h"
#include "core/ordering/weights.h"

namespace docdyn {

struct OrientedOrder {
  Arrangement arrangement;
  DirectionSigns signs;
  double confidence = 0;  // The probability that it does not run backwards.
  // Whether the signs alone would put it the other way from its root or dates.
  bool texts_run_backwards = false;
  // For each text, if neither a root nor dates say which is the first.
  std::vector<double> chances_of_first;
};

// No date precedes that of a `named_root`.
absl::StatusOr<OrientedOrder> FindOrientedOrder(
    Arranger& arranger, std::optional<uint32_t> named_root, const Dates& dates,
    const Weights& weights, const ProgressFn& progress);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_ORIENTATION_H_
