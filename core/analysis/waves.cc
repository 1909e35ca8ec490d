#include "core/analysis/waves.h"

#include <cstddef>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "core/base/parallel.h"
#include "core/base/progress.h"
#include "core/base/status_macros.h"

namespace docdyn {

absl::Status ParallelForInWaves(size_t count,
                                absl::FunctionRef<size_t(size_t)> size,
                                const ProgressFn& progress,
                                absl::FunctionRef<void(size_t)> body) {
  const size_t wave_size = size_t{1'000'000} * AvailableThreads();
  for (size_t begin = 0, end = 0; begin < count; begin = end) {
    for (size_t taken = 0; end < count && taken < wave_size; ++end) {
      taken += size(end);
    }
    ParallelFor(end - begin, [&](size_t i) { body(begin + i); });
    RETURN_IF_ERROR(
        progress(static_cast<double>(end) / static_cast<double>(count)));
  }
  return absl::OkStatus();
}

}  // namespace docdyn
