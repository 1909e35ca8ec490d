#ifndef DOCDYN_CORE_ANALYSIS_OPTIONS_H_
#define DOCDYN_CORE_ANALYSIS_OPTIONS_H_

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/analysis/method.h"
#include "core/text/tokenizer.h"
#include "core/tree/fit.h"

namespace docdyn {

// Everything that decides a study's results, besides its documents.
struct AnalysisOptions {
  // Sorted and without repeats. With none, only the distances are computed.
  std::vector<Method> methods;
  Tokenizer tokenizer = Tokenizer::kWords;
  // Whether trees and the `distance` method divide each distance by the longer
  // text's length. Stored matrices are always raw.
  bool normalize = false;
  FitOptions fit;
  bool trace = false;  // Whether to follow facts and passages.
  // Whether the clusters are found from the texts, within each that is given.
  bool find_clusters = false;
  double granularity = 1;  // Above 1 they are finer, and below it coarser.
  // How many resamplings measure the support of each tree's branches.
  uint32_t support = 0;
  static constexpr uint32_t kMostSupport = 10'000;

  bool distances_only() const { return methods.empty(); }
  bool traces() const { return trace && !distances_only(); }
  bool fits_trees() const {
    return std::ranges::any_of(methods, &MethodKind::fits_tree, &Method::kind);
  }
  bool uses_summaries() const {
    return std::ranges::any_of(methods, &Method::sentences);
  }

  friend bool operator==(const AnalysisOptions&,
                         const AnalysisOptions&) = default;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_ANALYSIS_OPTIONS_H_
