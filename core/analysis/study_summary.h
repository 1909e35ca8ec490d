#ifndef DOCDYN_CORE_ANALYSIS_STUDY_SUMMARY_H_
#define DOCDYN_CORE_ANALYSIS_STUDY_SUMMARY_H_

// What a study's clusters show together. A number that is not defined is NaN.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/analysis/cluster_result.h"
#include "core/analysis/method.h"
#include "core/document/timestamp.h"
#include "core/stats/bootstrap.h"
#include "core/stats/correlation.h"

namespace docdyn {

// The paper's threshold for a one-sided p-value.
inline constexpr double kSignificanceLevel = 0.10;

// A row of the paper's Table 1.
struct ClusterProfile {
  std::string name;
  std::string group;
  size_t documents = 0;
  size_t dated = 0;
  size_t sources = 0;  // Distinct and not empty.
  std::optional<Timestamp> first;
  std::optional<Timestamp> last;

  // From `first` to `last`.
  double SpanDays() const;
};

ClusterProfile ProfileOf(const ClusterResult& result);

// One method's taus, over the clusters where they are defined.
struct TauSummary {
  size_t clusters = 0;
  Estimate median;
  size_t significant = 0;
};

// A row of summary.tsv.
struct MethodSummary {
  Method method;
  TauSummary without_root;
  TauSummary with_root;
};

// Two methods' taus without the root, paired over the clusters where any method
// has one. A method that ties all of a cluster's documents counts as zero.
struct MethodComparison {
  Method first;
  Method second;
  size_t clusters = 0;
  Estimate mean_difference;  // First less second.
  size_t first_better = 0;
  size_t second_better = 0;
};

struct GroupSummary {
  std::string group;                          // Empty for the whole study.
  std::vector<MethodSummary> methods;         // In the order of the options.
  std::vector<MethodComparison> comparisons;  // Each pair once.
};

// Is given each cluster's result in turn, and keeps a few numbers of it.
class StudySummary {
 public:
  struct Score {
    Correlation without_root;
    Correlation with_root;
  };
  struct Entry {
    ClusterProfile profile;
    std::vector<Score> scores;  // One for each method.
  };

  // As in AnalysisOptions.
  explicit StudySummary(std::vector<Method> methods);

  // Clusters come in the order of their names, failed ones too.
  void Add(const ClusterResult& result);

  const std::vector<Method>& methods() const { return methods_; }
  // The clusters that did not fail.
  const std::vector<Entry>& entries() const { return entries_; }
  size_t failed() const { return failed_; }

  // The whole study, then each labelled group by name. This resamples, so keep
  // the result.
  std::vector<GroupSummary> Summarize() const;

 private:
  std::vector<Method> methods_;
  std::vector<Entry> entries_;
  size_t failed_ = 0;
};

// Tables for a terminal; `groups` is study.Summarize(). They are short unless
// the methods include all of the paper's and the study is small: then they also
// show each cluster, as the paper does.
std::string FormatStudyTables(const StudySummary& study,
                              const std::vector<GroupSummary>& groups);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ANALYSIS_STUDY_SUMMARY_H_
