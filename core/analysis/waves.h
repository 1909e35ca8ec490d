#ifndef DOCDYN_CORE_ANALYSIS_WAVES_H_
#define DOCDYN_CORE_ANALYSIS_WAVES_H_

#include <cstddef>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "core/base/progress.h"

namespace docdyn {

// A ParallelFor over `count` texts that pauses every few million units of
// `size`, be they words or bytes, to report progress and to let it stop.
absl::Status ParallelForInWaves(size_t count,
                                absl::FunctionRef<size_t(size_t)> size,
                                const ProgressFn& progress,
                                absl::FunctionRef<void(size_t)> body);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ANALYSIS_WAVES_H_
