#ifndef DOCDYN_CORE_ANALYSIS_CLUSTER_RESULT_H_
#define DOCDYN_CORE_ANALYSIS_CLUSTER_RESULT_H_

// What analysing one cluster yields, its matrices apart. A number that is not
// defined is NaN.

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "core/analysis/method.h"
#include "core/document/document.h"
#include "core/ordering/chronology.h"
#include "core/ordering/lineage.h"
#include "core/stats/correlation.h"
#include "core/tree/fit.h"

namespace docdyn {

struct SummarySentence {
  uint32_t number = 0;  // Its place in the document, from 1.
  std::string text;
};

struct DocumentResult {
  Metadata metadata;
  uint32_t words = 0;
  Placement placement;  // Position 0 where the cluster has no timeline.
  std::optional<Parent> parent;
  bool fragment = false;
  // Under the root's trigram model. May be infinite.
  double perplexity = std::numeric_limits<double>::quiet_NaN();
  // In the order chosen: the first N make the N-sentence summary.
  std::vector<SummarySentence> summary;
};

struct Ranking {
  Method method;
  std::vector<double> scores;   // For each document.
  std::vector<uint32_t> ranks;  // The root alone has rank 1.
  // Against the known times.
  Correlation without_root;
  Correlation with_root;
  // Against word counts, without the root: near 1 or -1, the ranking reflects
  // little but length.
  double length_tau = std::numeric_limits<double>::quiet_NaN();
};

struct MethodTree {
  Method method;
  FittedTree fit;  // Rooted at the root, if there is one.
};

struct ClusterResult {
  std::string name;
  std::string group;
  // A cluster that failed has only its name and this.
  absl::Status status;
  // What the user should know, such as how the root was chosen.
  std::vector<std::string> notes;
  // In the order of the matrices' rows. Every index refers to this list.
  std::vector<DocumentResult> documents;
  std::optional<uint32_t> root;
  std::vector<Ranking>
      rankings;  // One for each method, or none without a root.
  std::vector<MethodTree> trees;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_ANALYSIS_CLUSTER_RESULT_H_
