#ifndef DOCDYN_CORE_ORDERING_DESCENT_H_
#define DOCDYN_CORE_ORDERING_DESCENT_H_

// Copies that branch lie along no one line, so an order that keeps like texts
// together lays the branches end to end, and may put a copy before its source.
// A rough family tree mends both.

#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "core/ordering/constraints.h"
#include "core/ordering/sparse_rows.h"
#include "core/text/token_corpus.h"

namespace docdyn {

struct Descent {
  struct Copy {
    uint32_t source = 0;
    uint32_t text = 0;
  };

  std::vector<Copy> copies;  // Near copies only, each source before its copies.
  // From 0, for a chain or for texts written afresh, to 1 for copies that were
  // often made from old texts, or that went on along several lines.
  double branching = 0;
};

// The median similarity of a text to its nearest.
double TypicalLikeness(const SparseRows& nearest);

// A cluster is not at all, or wholly, made of copies at these typical
// likenesses.
inline constexpr double kMostLikenessOfReports = 0.4;
inline constexpr double kLeastLikenessOfCopies = 0.6;

// Grows the tree with the fewest changes from `root`, along the links in
// `nearest`.
Descent TraceDescent(absl::Span<const TokenSpan> texts,
                     const SparseRows& nearest, uint32_t root);

// Moves undated texts until each copy follows its source, where the dates
// allow.
void PutSourcesFirst(const Descent& descent, const Constraints& constraints,
                     std::vector<Place>& places);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_DESCENT_H_
