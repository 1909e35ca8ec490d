#ifndef DOCDYN_CORE_ANALYSIS_ANALYZE_H_
#define DOCDYN_CORE_ANALYSIS_ANALYZE_H_

#include <cstddef>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/analysis/cluster_result.h"
#include "core/analysis/options.h"
#include "core/base/progress.h"
#include "core/distance/matrix.h"
#include "core/document/document.h"
#include "core/text/token_corpus.h"

namespace docdyn {

// The matrix of the full texts. That of N-sentence summaries is
// "distances-summN".
inline constexpr char kFullTextMatrix[] = "distances";

// The name of the matrix that `method` uses.
std::string MatrixName(Method method);

// Texts whose distances the methods need: one for each document, in the order
// of ClusterResult::documents.
struct TextSet {
  std::string matrix_name;
  TokenCorpus texts;
};

// A cluster reduced to tokens. Analysis is in two steps so that the distances,
// which lie between them, can be computed here or on other machines.
class PreparedCluster {
 public:
  // Returns the matrix of text_sets()[index].
  using MatrixFn =
      absl::FunctionRef<absl::StatusOr<DistanceMatrix>(size_t index)>;

  // `cluster` has at least one document. Runs on AvailableThreads(). Two
  // documents with one id, or both marked as the root, are INVALID_ARGUMENT.
  static absl::StatusOr<PreparedCluster> Create(
      Cluster cluster, const AnalysisOptions& options,
      const ProgressFn& progress = IgnoreProgress);

  // The full texts first. Empty if no method needs distances.
  absl::Span<const TextSet> text_sets() const;

  // Runs the methods on AvailableThreads(), holding one matrix at a time. It
  // asks for each matrix at most once, and for none if only distances are
  // wanted.
  absl::StatusOr<ClusterResult> Analyze(MatrixFn matrix,
                                        const ProgressFn& progress) const;

  // What needs no method: the documents, the root, notes and summaries.
  const ClusterResult& known() const { return known_; }

  // The root's trigram model as an ARPA file. FAILED_PRECONDITION if there is
  // no root, as when only distances are wanted.
  absl::StatusOr<std::string> RootModelArpa() const;

 private:
  class Analysis;

  PreparedCluster() = default;

  AnalysisOptions options_;
  ClusterResult known_;
  bool root_is_named_ = false;
  std::vector<TextSet> text_sets_;  // The full texts are always there.
  std::vector<std::string> words_;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_ANALYSIS_ANALYZE_H_
