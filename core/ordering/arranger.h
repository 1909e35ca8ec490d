#ifndef DOCDYN_CORE_ORDERING_ARRANGER_H_
#define DOCDYN_CORE_ORDERING_ARRANGER_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/base/progress.h"
#include "core/ordering/constraints.h"
#include "core/ordering/descent.h"
#include "core/ordering/direction.h"
#include "core/ordering/evidence.h"
#include "core/ordering/sequencer.h"
#include "core/ordering/weights.h"
#include "core/text/token_corpus.h"

namespace docdyn {

struct Arrangement {
  std::vector<Place> places;
  double branching = 0;  // As in Descent.
};

// Orders texts that all differ, with the sequencer that suits their number.
class Arranger {
 public:
  // `texts` and `words`, the spelling of each token, must outlive it.
  static absl::StatusOr<std::unique_ptr<Arranger>> Create(
      absl::Span<const TokenSpan> texts, absl::Span<const std::string> words,
      const ProgressFn& progress);

  // Remembers its last answer, which the walk and the timeline often share.
  absl::StatusOr<Arrangement> Arrange(Constraints constraints,
                                      const OrderWeights& weights,
                                      const ProgressFn& progress);

  // Lays the texts out from one extreme to the other, which may be backwards.
  absl::StatusOr<std::vector<Place>> LineUp(const ProgressFn& progress);

  // The one of `candidates` from which a random walk takes longest to `target`.
  absl::StatusOr<uint32_t> FarthestFrom(uint32_t target,
                                        absl::Span<const uint32_t> candidates,
                                        const ProgressFn& progress) const;

  DirectionSigns SignsAlong(absl::Span<const Place> places) const;

  const SparseRows& nearest() const { return sequencer_->nearest(); }

 private:
  Arranger(absl::Span<const TokenSpan> texts, Evidence evidence);

  void InterleaveBranches(const Constraints& constraints,
                          const OrderWeights& weights,
                          Arrangement& arrangement) const;

  absl::Span<const TokenSpan> texts_;
  Evidence evidence_;
  std::unique_ptr<Sequencer> sequencer_;

  Constraints last_constraints_;
  OrderWeights last_weights_;
  Arrangement last_arrangement_;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_ARRANGER_H_
