#include "core/lineage/batches.h"

#include <algorithm>
#include <vector>

#include "core/base/parallel.h"
#include "core/base/status_macros.h"

namespace docdyn::lineage {

absl::Status ForEachBatch(
    absl::Span<const TokenSpan> texts, size_t scratch_size,
    const ProgressFn& progress,
    absl::FunctionRef<void(size_t begin, size_t end)> body) {
  const size_t batch_words = std::max<size_t>(30'000, scratch_size / 8);
  std::vector<size_t> starts = {0};
  for (size_t text = 0, words = 0; text < texts.size(); ++text) {
    words += texts[text].size() + 1;
    if (words < batch_words && text + 1 < texts.size()) continue;
    starts.push_back(text + 1);
    words = 0;
  }
  const size_t batches = starts.size() - 1;
  const size_t wave = size_t{8} * AvailableThreads();
  for (size_t first = 0; first < batches; first += wave) {
    RETURN_IF_ERROR(progress(static_cast<double>(first) / batches));
    ParallelFor(std::min(wave, batches - first), [&](size_t i) {
      body(starts[first + i], starts[first + i + 1]);
    });
  }
  return absl::OkStatus();
}

}  // namespace docdyn::lineage
