#ifndef DOCDYN_CORE_ORDERING_GRAPH_SEQUENCER_H_
#define DOCDYN_CORE_ORDERING_GRAPH_SEQUENCER_H_

#include <cstddef>
#include <memory>

#include "absl/status/statusor.h"
#include "core/base/progress.h"
#include "core/ordering/sequencer.h"
#include "core/ordering/sparse_rows.h"

namespace docdyn {

// Links each of `size` texts to its nearest, orders them by how long a random
// walk takes to reach the root, and spreads the dates along the links. Its
// memory is linear in the texts.
absl::StatusOr<std::unique_ptr<Sequencer>> MakeGraphSequencer(
    size_t size, SparseRows features, const ProgressFn& progress);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_GRAPH_SEQUENCER_H_
