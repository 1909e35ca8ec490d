#ifndef DOCDYN_CORE_ORDERING_CHRONOLOGY_H_
#define DOCDYN_CORE_ORDERING_CHRONOLOGY_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/base/progress.h"
#include "core/document/timestamp.h"
#include "core/ordering/arranger.h"
#include "core/ordering/timeline.h"
#include "core/ordering/weights.h"
#include "core/text/token_corpus.h"

namespace docdyn {

// Orders the texts of one cluster by what they share.
class Chronology {
 public:
  // `texts`, in canonical order, and `words`, the spelling of each token, must
  // outlive it. Runs on AvailableThreads().
  Chronology(const TokenCorpus& texts, absl::Span<const std::string> words);

  // For refitting them.
  void set_weights(const Weights& weights) { weights_ = weights; }

  // The `walk` method: for each text, how many different texts probably
  // precede it, `root` being the first. Equal texts have equal scores.
  absl::StatusOr<std::vector<double>> WalkScores(size_t root,
                                                 const ProgressFn& progress);

  // Every text in its best place, given the `times` that are known. A
  // `named_root` comes first. Each time is a period that bounds its text, even
  // if the texts contradict it.
  absl::StatusOr<Timeline> FindTimeline(
      std::optional<uint32_t> named_root,
      absl::Span<const std::optional<Timestamp>> times,
      const ProgressFn& progress);

 private:
  absl::Status PrepareArranger(const ProgressFn& progress);

  absl::Span<const std::string> words_;
  // Equal texts are one version, and only versions are ordered.
  std::vector<TokenSpan> versions_;
  std::vector<uint32_t> version_of_;
  std::unique_ptr<Arranger> arranger_;
  Weights weights_;
};

// The memory that a Chronology takes, and about how many seconds of one core,
// for texts that have `words` words in all.
uint64_t EstimateChronologyBytes(size_t texts, size_t words);
double EstimateChronologySeconds(size_t texts, size_t words);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_CHRONOLOGY_H_
