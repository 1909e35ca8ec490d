#ifndef DOCDYN_CORE_BASE_PARALLEL_H_
#define DOCDYN_CORE_BASE_PARALLEL_H_

#include <cstddef>

#include "absl/functional/function_ref.h"

namespace docdyn {

// Runs `work`, letting the ParallelFor calls that it makes use `threads`
// threads. Outside of it they use only the calling thread.
void WithThreads(int threads, absl::FunctionRef<void()> work);

// The most threads that a ParallelFor called from here may use. Results must
// never depend on it.
int AvailableThreads();

// Calls `body` once with each index in [0, count), in any order, and returns
// when all have. Each call is a task of its own, so it should take some
// microseconds at least. A ParallelFor inside `body` runs serially.
void ParallelFor(size_t count, absl::FunctionRef<void(size_t)> body);

}  // namespace docdyn

#endif  // DOCDYN_CORE_BASE_PARALLEL_H_
