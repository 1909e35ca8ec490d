#ifndef DOCDYN_CORE_LINEAGE_PARENTS_H_
#define DOCDYN_CORE_LINEAGE_PARENTS_H_

// Who copied whom, once the timeline is known. docs/parents.md has the method.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/base/progress.h"
#include "core/document/timestamp.h"
#include "core/lineage/fitted_model.h"
#include "core/lineage/link_model.h"
#include "core/text/token_corpus.h"

namespace docdyn {

// What a text is of its parent.
enum class Relation {
  kCopy,      // The same words, though passages may have moved.
  kRevision,  // Half of the shorter text's wording is in both.
  kExcerpt,   // A part of it, with little else.
  kRewrite,   // Less than half of the wording is kept.
};

// "copy", "revision", "excerpt" or "rewrite".
absl::string_view RelationName(Relation relation);

// The earlier text from which one was most likely made.
struct Parent {
  uint32_t index = 0;
  uint32_t distance = 0;  // In word edits.
  Relation relation = Relation::kCopy;
  // The probability that it was, directly or by way of texts that are lost.
  double confidence = 0;
};

// When a text appeared.
struct Appearance {
  uint32_t position = 0;  // In the timeline, from 1; no two texts share one.
  std::optional<Timestamp> time;
  bool root = false;
};

// For each of `texts`, in canonical order, its parent, or none if no earlier
// text is akin to it. Time and memory follow the words, and not the pairs of
// texts. Runs on AvailableThreads().
//
// Equal texts descend from the first of them, if it is the root or a date sets
// it apart. Otherwise only ids put it first, and they share its parent.
//
// To fit a `model`, ask for the `evidence` about each text, in which sources
// are named by their first copies.
absl::StatusOr<std::vector<std::optional<Parent>>> FindParents(
    const TokenCorpus& texts, absl::Span<const Appearance> appearances,
    const ProgressFn& progress,
    const lineage::LinkModel& model = lineage::kFittedModel,
    std::vector<lineage::LinkEvidence>* evidence = nullptr);

// The memory that FindParents takes, and about how many seconds of one core,
// for texts that have `words` words in all.
uint64_t EstimateParentsBytes(size_t texts, size_t words);
double EstimateParentsSeconds(size_t texts, size_t words);

}  // namespace docdyn

#endif  // DOCDYN_CORE_LINEAGE_PARENTS_H_
