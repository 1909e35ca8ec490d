#ifndef DOCDYN_CORE_ANALYSIS_STUDY_SUMMARY_H_
#define DOCDYN_CORE_ANALYSIS_STUDY_SUMMARY_H_

#include <cstddef>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "core/analysis/cluster_result.h"
#include "core/analysis/copying.h"
#include "core/analysis/method.h"
#include "core/analysis/study_result.h"

namespace docdyn {

// Is given each cluster's result in turn, and keeps a few numbers of it.
class StudySummary {
 public:
  struct Entry {
    std::string name;
    std::string group;
    size_t documents = 0;
    size_t sources = 0;
    double span_days = 0;
    std::vector<Evaluation> scores;  // One for each method.
  };

  // As in AnalysisOptions.
  explicit StudySummary(std::vector<Method> methods)
      : methods_(std::move(methods)) {}

  // Clusters come in the order of their names, failed ones too.
  void Add(const ClusterResult& result);

  const std::vector<Method>& methods() const { return methods_; }
  // The clusters that did not fail.
  const std::deque<Entry>& entries() const { return entries_; }
  size_t failed() const { return failed_; }

  // This resamples, so keep the result.
  StudyResult Summarize() const;

 private:
  std::vector<Method> methods_;
  std::deque<Entry> entries_;
  size_t failed_ = 0;
  CopyingTally copying_;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_ANALYSIS_STUDY_SUMMARY_H_
