#ifndef DOCDYN_CORE_TRACE_VERSIONS_H_
#define DOCDYN_CORE_TRACE_VERSIONS_H_

// Which document each one replaces, and how their sentences correspond.

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/base/progress.h"
#include "core/trace/cluster_text.h"
#include "core/trace/trace.h"
#include "core/trace/word_pairs.h"

namespace docdyn::tracing {

// For each document, the version before it. Where a source mostly revises one
// text, that is its last document, even before a complete rewrite. Where it
// mostly publishes separate articles, only a close text of its own is.
absl::StatusOr<std::vector<std::optional<uint32_t>>> FindPreviousVersions(
    absl::Span<const TracedDocument> timeline, const ClusterText& text,
    const Wordings& wordings, const ProgressFn& progress);

// How the sentences that a version gained relate to those that it lost.
struct Revision {
  struct Gain {
    std::optional<uint32_t> origin;  // The index of a lost sentence.
    bool same_words = false;         // It was only split or joined.
  };
  std::vector<Gain> gains;
  std::vector<bool> removed;  // For each lost sentence: nothing came of it.
};

// `lost` and `gained` are sentences in the order of their texts, with no
// wording twice. `index` is scratch space.
Revision AlignRevision(const ClusterText& text, const Wordings& wordings,
                       absl::Span<const uint32_t> lost,
                       absl::Span<const uint32_t> gained, WordingIndex& index);

}  // namespace docdyn::tracing

#endif  // DOCDYN_CORE_TRACE_VERSIONS_H_
