#ifndef DOCDYN_CORE_ORDERING_CHRONOLOGY_H_
#define DOCDYN_CORE_ORDERING_CHRONOLOGY_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "core/base/progress.h"
#include "core/ordering/sequencer.h"
#include "core/text/token_corpus.h"

namespace docdyn {

// When an undated text probably appeared. The interval is meant to hold the
// true time nine times in ten.
struct TimeEstimate {
  absl::Time time;
  absl::Time earliest;
  absl::Time latest;
};

// A text's place in the timeline.
struct Placement {
  uint32_t position = 0;                 // From 1; no two texts share one.
  std::optional<TimeEstimate> estimate;  // If undated, given two dates.
  bool date_contradicted = false;        // The text speaks against its date.
};

// A text that is known only to be from `begin` up to `end`.
struct VagueDate {
  size_t text = 0;
  absl::Time begin;
  absl::Time end;
};

// Orders the texts of one cluster by what they share.
class Chronology {
 public:
  // `texts`, in canonical order, and `words`, the spelling of each token, must
  // outlive it. Runs on AvailableThreads().
  Chronology(const TokenCorpus& texts, absl::Span<const std::string> words);

  // The `walk` method: for each text, how many different texts probably
  // precede it, `root` being the first. Equal texts have equal scores.
  absl::StatusOr<std::vector<double>> WalkScores(size_t root,
                                                 const ProgressFn& progress);

  // Every text in its best place, given the `times` that are known. A root
  // that the user named comes first; one that is only the earliest dated text
  // may follow undated ones. Dated texts keep the order of their dates, even
  // contradicted ones. A text in `vague` has no time, and is placed by its
  // words within its period.
  absl::StatusOr<std::vector<Placement>> Timeline(
      size_t root, bool root_is_named,
      absl::Span<const std::optional<absl::Time>> times,
      absl::Span<const VagueDate> vague, const ProgressFn& progress);

 private:
  absl::Status PrepareSequencer(const ProgressFn& progress);
  // Remembers its last answer, which the walk and the timeline often share.
  absl::StatusOr<std::vector<Place>> Arrange(const Clues& clues,
                                             const ProgressFn& progress);

  size_t vocabulary_size_;
  absl::Span<const std::string> words_;
  // Equal texts are one version, and only versions are ordered.
  std::vector<TokenSpan> versions_;
  std::vector<uint32_t> version_of_;
  std::unique_ptr<Sequencer> sequencer_;
  Clues last_clues_;
  std::vector<Place> last_places_;
};

// The memory that a Chronology takes, and about how many seconds of one core,
// for texts that have `words` words in all.
uint64_t EstimateChronologyBytes(size_t texts, size_t words);
double EstimateChronologySeconds(size_t texts, size_t words);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_CHRONOLOGY_H_
