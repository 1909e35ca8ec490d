#ifndef DOCDYN_CORE_ORDERING_SEQUENCER_H_
#define DOCDYN_CORE_ORDERING_SEQUENCER_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/progress.h"
#include "core/ordering/constraints.h"
#include "core/ordering/sparse_rows.h"
#include "core/ordering/weights.h"

namespace docdyn {

// A way to order texts that all differ.
class Sequencer {
 public:
  virtual ~Sequencer() = default;

  // A place for each text. A wholly later date never gets an earlier place.
  virtual absl::StatusOr<std::vector<Place>> Arrange(
      const Constraints& constraints, const OrderWeights& weights,
      const ProgressFn& progress) = 0;

  // The same for texts that run from about `start` to about `end`, though which
  // way time runs is not known.
  virtual absl::StatusOr<std::vector<Place>> LineUp(
      uint32_t start, uint32_t end, const ProgressFn& progress) = 0;

  // For each text, others that resemble it, from the nearest, each with its
  // similarity from 0 to 1.
  virtual const SparseRows& nearest() const = 0;

  // Links each text to its nearest few, both ways, by Conductance.
  virtual const SparseRows& graph() const = 0;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_SEQUENCER_H_
