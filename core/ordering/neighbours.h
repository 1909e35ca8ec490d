#ifndef DOCDYN_CORE_ORDERING_NEIGHBOURS_H_
#define DOCDYN_CORE_ORDERING_NEIGHBOURS_H_

#include <cstddef>

#include "absl/status/statusor.h"
#include "core/base/progress.h"
#include "core/ordering/sparse_rows.h"

namespace docdyn {

// Links each of `size` texts to the few that are most like it, as far as a
// search of bounded effort finds them, and adds links between groups until all
// texts that share anything are connected. A row lists a text's links with
// their similarities, from the greatest; a link is in the rows of both its
// ends. Runs on AvailableThreads().
absl::StatusOr<SparseRows> LinkNeighbours(size_t size,
                                          const SparseRows& features,
                                          const ProgressFn& progress);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_NEIGHBOURS_H_
