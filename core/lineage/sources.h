#ifndef DOCDYN_CORE_LINEAGE_SOURCES_H_
#define DOCDYN_CORE_LINEAGE_SOURCES_H_

// The few earlier texts from which each text may have been made, found through
// the phrases that they share. A phrase counts once in a text.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/base/progress.h"
#include "core/text/token_corpus.h"

namespace docdyn::lineage {

// An earlier text, and what a later one has of it.
struct Source {
  uint32_t text = 0;
  // The phrases that both hold.
  uint32_t shared = 0;
  // Those of them that the source was the first to hold.
  uint32_t inherited = 0;
  // The shared phrases, each divided among all earlier texts that hold it.
  float credit = 0;
};

struct Origins {
  uint32_t phrases = 0;
  // The phrases that no earlier text holds.
  uint32_t introduced = 0;
  // None shares only a trifle, or far less than another does.
  std::vector<Source> sources;
};

// `texts` go from early to late. Takes time and memory in proportion to their
// words, however many texts hold a phrase. Runs on AvailableThreads().
absl::StatusOr<std::vector<Origins>> FindSources(
    absl::Span<const TokenSpan> texts, const ProgressFn& progress);

}  // namespace docdyn::lineage

#endif  // DOCDYN_CORE_LINEAGE_SOURCES_H_
