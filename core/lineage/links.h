#ifndef DOCDYN_CORE_LINEAGE_LINKS_H_
#define DOCDYN_CORE_LINEAGE_LINKS_H_

// Weighs the sources of each text, and links it to one of them or to none.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/base/progress.h"
#include "core/lineage/link_model.h"
#include "core/text/token_corpus.h"

namespace docdyn::lineage {

struct Link {
  uint32_t source = 0;
  float confidence = 0;
  // The phrases that the two share, over those of the shorter.
  float overlap = 0;
};

// Whether dates, and not only their words, put two texts in their order.
using DatedApartFn = absl::FunctionRef<bool(uint32_t earlier, uint32_t later)>;

// `texts` are all different, not empty, and go from early to late. Unless it is
// null, `evidence` gets an entry for each. Runs on AvailableThreads().
absl::StatusOr<std::vector<std::optional<Link>>> LinkTexts(
    absl::Span<const TokenSpan> texts, size_t vocabulary_size,
    DatedApartFn dated_apart, const LinkModel& model,
    const ProgressFn& progress, std::vector<LinkEvidence>* evidence);

}  // namespace docdyn::lineage

#endif  // DOCDYN_CORE_LINEAGE_LINKS_H_
