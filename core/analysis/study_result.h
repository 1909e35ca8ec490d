#ifndef DOCDYN_CORE_ANALYSIS_STUDY_RESULT_H_
#define DOCDYN_CORE_ANALYSIS_STUDY_RESULT_H_

// What a study's clusters show together, as tables that are declared like those
// of cluster_result.h. A number that is not defined is NaN.

#include <cstddef>
#include <string>
#include <vector>

#include "core/analysis/corpus_tables.h"
#include "core/analysis/method.h"
#include "core/stats/bootstrap.h"

namespace docdyn {

// The paper's threshold for a one-sided p-value.
inline constexpr double kSignificanceLevel = 0.10;

// One method's taus, over the clusters where they are defined.
struct TauSummary {
  size_t clusters = 0;
  Estimate median;
  size_t significant = 0;
};

struct MethodSummary {
  static void Declare(auto& table) {
    table.Named("summary", "Each method over the whole study");
    DeclareScores(table);
  }

  static void DeclareScores(auto& table) {
    const auto plain = [](auto... path) {
      return [=](const auto&, const MethodSummary& row) {
        return (row.without_root.*....*path);
      };
    };
    const auto rooted = [](auto... path) {
      return [=](const auto&, const MethodSummary& row) {
        return (row.with_root.*....*path);
      };
    };
    constexpr auto kMedian = &TauSummary::median;
    table.Shown("method", &MethodSummary::method, "The method");
    table.Shown("clusters", plain(&TauSummary::clusters),
                "Those that have a tau");
    table.Shown("median_tau", plain(kMedian, &Estimate::value), "Over those");
    table.Shown("significant", plain(&TauSummary::significant),
                "Those with p < 0.10");
    table.Shown("median_tau_with_root", rooted(kMedian, &Estimate::value),
                "The median, counting the root");
    table.Shown("significant_with_root", rooted(&TauSummary::significant),
                "Those with p < 0.10, counting the root");
    table.Shown("median_tau_low", plain(kMedian, &Estimate::low),
                "The start of the median's 95% bootstrap interval");
    table.Shown("median_tau_high", plain(kMedian, &Estimate::high), "Its end");
    table.Shown("clusters_with_root", rooted(&TauSummary::clusters),
                "Those that have a tau, counting the root");
    table.Shown("median_tau_with_root_low", rooted(kMedian, &Estimate::low),
                "The start of that median's interval");
    table.Shown("median_tau_with_root_high", rooted(kMedian, &Estimate::high),
                "Its end");
  }

  Method method;
  TauSummary without_root;
  TauSummary with_root;
};

struct GroupMethodSummary : MethodSummary {
  static void Declare(auto& table) {
    table.Named("groups", "Each method over each group of clusters");
    table.OmitIfEmpty();
    table.Shown("group", &GroupMethodSummary::group, "The clusters' label");
    DeclareScores(table);
  }

  std::string group;
};

// Two methods' taus without the root, paired over the clusters where any method
// has one. A method that ties all of a cluster's documents counts as zero.
struct MethodComparison {
  static void Declare(auto& table) {
    using Row = MethodComparison;
    const auto difference = [](double Estimate::* part) {
      return [part](const auto&, const Row& row) {
        return row.mean_difference.*part;
      };
    };
    table.Named("comparisons", "Each two methods, paired by cluster");
    table.Shown("group", &Row::group, "Empty for the whole study");
    table.Shown("first", &Row::first, "One method");
    table.Shown("second", &Row::second, "The other");
    table.Shown("clusters", &Row::clusters, "Those where any method has a tau");
    table.Shown("mean_difference", difference(&Estimate::value),
                "Tau of the first less that of the second");
    table.Shown("low", difference(&Estimate::low),
                "The start of its 95% bootstrap interval");
    table.Shown("high", difference(&Estimate::high), "Its end");
    table.Shown("first_better", &Row::first_better,
                "The clusters where the first has the higher tau");
    table.Shown("second_better", &Row::second_better,
                "Those where the second has");
  }

  std::string group;
  Method first;
  Method second;
  size_t clusters = 0;
  Estimate mean_difference;
  size_t first_better = 0;
  size_t second_better = 0;
};

// The rows of a StudyResult for the whole study, or for one group.
struct GroupSummary {
  std::string group;                          // Empty for the whole study.
  std::vector<MethodSummary> methods;         // In the order of the options.
  std::vector<MethodComparison> comparisons;  // Each pair once.
};

struct StudyResult {
  static void ForEachTable(auto visit) {
    visit(&StudyResult::summary);
    visit(&StudyResult::groups);
    visit(&StudyResult::comparisons);
    visit(&StudyResult::copying);
    visit(&StudyResult::unclustered);
  }

  // The whole study, then each labelled group by name.
  std::vector<GroupSummary> ByGroup() const;

  std::vector<MethodSummary> summary;
  std::vector<GroupMethodSummary> groups;     // By group.
  std::vector<MethodComparison> comparisons;  // Likewise.
  std::vector<SourceCopying> copying;
  std::vector<UnclusteredDocument> unclustered;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_ANALYSIS_STUDY_RESULT_H_
