#ifndef DOCDYN_CORE_ANALYSIS_STAGE_H_
#define DOCDYN_CORE_ANALYSIS_STAGE_H_

// A stage is one step in the analysis of a cluster. Each is defined in a file
// of its own, and listed in stage.cc.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/analysis/cluster_result.h"
#include "core/analysis/method.h"
#include "core/analysis/options.h"
#include "core/base/progress.h"
#include "core/distance/matrix.h"
#include "core/text/token_corpus.h"

namespace docdyn {

// What is known of a cluster before its texts are read.
struct ClusterSize {
  // About how many words `text` has, counted from its bytes alone: its spaces,
  // and its characters from scripts that may be written without any.
  static uint64_t CountWords(absl::string_view text);

  uint64_t typical_words() const { return words; }
  // Signs, dashes and markup part words too.
  uint64_t most_words() const { return words + words / 4; }
  uint64_t most_words_in_a_text() const {
    return longest_text_words + longest_text_words / 4;
  }

  size_t documents = 0;
  uint64_t text_bytes = 0;
  uint64_t words = 0;
  uint64_t longest_text_words = 0;
  uint64_t label_bytes = 0;  // Of the ids, times, sources and the like.
};

// Admits a job, bounds its memory and drives its progress bar.
struct StageCost {
  double seconds = 0;          // Of one core.
  uint64_t working_bytes = 0;  // At most, while it runs, besides its inputs.
  uint64_t result_bytes = 0;   // At most, of the rows that it adds.
  // Besides `seconds`, work that workers can share, and the memory of one task.
  double shared_seconds = 0;
  uint64_t shared_bytes = 0;
};

// What a stage reads and writes. Texts are in the order of `result.documents`.
struct StageContext {
  using Distances = std::shared_ptr<const DistanceMatrix>;
  using ReplicateFn = std::function<absl::StatusOr<std::vector<uint64_t>>(
      int sentences, uint32_t replicate)>;

  // The index in `result.methods` of each chosen method of this kind.
  std::vector<uint32_t> Chosen(const MethodKind& kind) const;

  // Scores each document under a method. Does nothing without a root.
  void Score(uint32_t method, absl::FunctionRef<double(size_t)> score);

  const AnalysisOptions& options;
  const TokenCorpus& tokens;
  absl::Span<const std::string> spellings;  // Of each token.
  std::optional<uint32_t> marked_root;      // The one that the user named.
  // For a stage that reads texts.
  absl::Span<const std::string> texts;
  // For a stage that reads distances: the tokens and the matrix of the
  // summaries of some number of sentences, or for zero of the full texts.
  std::function<const TokenCorpus&(int sentences)> summary_tokens;
  std::function<absl::StatusOr<Distances>(int sentences)> distances;
  // Set if workers have computed the ReplicateSplits of those tokens.
  ReplicateFn replicates;

  ClusterResult& result;  // With the rows of the earlier stages.
};

struct Stage {
  bool RunsWith(const AnalysisOptions& options) const;
  StageCost CostOf(const ClusterSize& size,
                   const AnalysisOptions& options) const {
    return cost == nullptr ? StageCost() : cost(size, options);
  }

  absl::Span<const MethodKind> methods;  // Those that it scores.
  // Whether it runs. If null, it does when one of its methods is chosen.
  bool (*wanted)(const AnalysisOptions&) = nullptr;

  // Its inputs besides the tokens, which also decide where it may run. A small
  // cluster goes through all its stages on one worker. A large one's distances
  // are shared among the workers, and its stages run where those are gathered.
  bool reads_texts = false;
  bool reads_distances = false;

  // If null, it costs next to nothing.
  StageCost (*cost)(const ClusterSize&, const AnalysisOptions&) = nullptr;
  // Runs on AvailableThreads().
  absl::Status (*run)(StageContext&, const ProgressFn&) = nullptr;
};

// For Stage::wanted.
inline bool Always(const AnalysisOptions& /*options*/) { return true; }

// All the stages, in the order in which they run.
absl::Span<const Stage* const> Stages();

// Whether a stage that runs with `options` has this input.
bool AnyStage(const AnalysisOptions& options, bool Stage::* reads);

inline bool NeedsDistances(const AnalysisOptions& options) {
  return options.distances_only() || AnyStage(options, &Stage::reads_distances);
}

}  // namespace docdyn

#endif  // DOCDYN_CORE_ANALYSIS_STAGE_H_
