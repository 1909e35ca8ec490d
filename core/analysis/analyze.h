#ifndef DOCDYN_CORE_ANALYSIS_ANALYZE_H_
#define DOCDYN_CORE_ANALYSIS_ANALYZE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/analysis/cluster_result.h"
#include "core/analysis/options.h"
#include "core/analysis/stage.h"
#include "core/base/progress.h"
#include "core/document/document.h"
#include "core/text/token_corpus.h"

namespace docdyn {

// The matrix of the full texts.
inline constexpr char kFullTextMatrix[] = "distances";

// That name, or for summaries of N sentences "distances-summN".
std::string MatrixName(int sentences);

// The names of the matrices that a study has, in the order of its text sets.
std::vector<std::string> MatrixNames(const AnalysisOptions& options);

// Texts whose distances the methods need: one for each document, in the order
// of ClusterResult::documents.
struct TextSet {
  int sentences = 0;  // Of each summary, or zero for the full texts.
  TokenCorpus texts;
};

// A cluster reduced to tokens. Analysis is in two steps so that the distances,
// which lie between them, can be computed here or on other machines.
class PreparedCluster {
 public:
  // Returns the matrix of text_sets()[index].
  using MatrixFn =
      absl::FunctionRef<absl::StatusOr<StageContext::Distances>(size_t index)>;

  // `cluster` has at least one document. Runs on AvailableThreads(). Two
  // documents with one id, or both marked as the root, are INVALID_ARGUMENT.
  static absl::StatusOr<PreparedCluster> Create(
      Cluster cluster, const AnalysisOptions& options,
      const ProgressFn& progress = IgnoreProgress);

  // The full texts first. Empty if no method needs distances.
  absl::Span<const TextSet> text_sets() const;

  // Runs the stages on AvailableThreads(), holding one matrix at a time.
  absl::StatusOr<ClusterResult> Analyze(
      MatrixFn matrix, const ProgressFn& progress,
      StageContext::ReplicateFn replicates = nullptr) const;

  // The trigram model of one of the result's documents, as an ARPA file.
  absl::StatusOr<std::string> ModelArpa(uint32_t document) const;

 private:
  PreparedCluster() = default;

  AnalysisOptions options_;
  ClusterResult known_;  // What needs no stage.
  std::optional<uint32_t> marked_root_;
  std::vector<TextSet> text_sets_;  // The full texts are always there.
  std::vector<std::string> spellings_;
  std::vector<std::string> texts_;  // Kept only if a stage reads them.
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_ANALYSIS_ANALYZE_H_
