#ifndef DOCDYN_CORE_REPORT_FINDINGS_H_
#define DOCDYN_CORE_REPORT_FINDINGS_H_

#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "core/analysis/cluster_result.h"
#include "core/analysis/study_result.h"
#include "core/analysis/study_summary.h"

namespace docdyn {

// What a run tells a terminal. It is given each cluster's result in turn, and
// keeps a screenful.
class Findings {
 public:
  void Add(const ClusterResult& result);

  // What was found: the order of a lone small cluster, or a few lines on a
  // study. Then the scores. `result` is study.Summarize().
  std::string Summary(const StudySummary& study,
                      const StudyResult& result) const;

  // The first errors, then the notes and warnings. Like ones share a line.
  std::vector<std::string> Messages() const;

 private:
  struct Remark {
    std::string kind;
    std::string first;  // The first of this kind, with its cluster's name.
    size_t clusters = 0;
  };

  void AddRemark(const ClusterResult& result, const std::string& text);
  void AddWarnings(const ClusterResult& result);
  std::string Overview() const;

  size_t clusters_ = 0;
  size_t documents_ = 0;
  size_t undated_ = 0;
  size_t estimated_ = 0;
  std::map<std::string, size_t> relations_;
  std::string story_;  // Of the first cluster, if it is small.
  // The few largest, each with its line.
  std::vector<std::pair<size_t, std::vector<std::string>>> largest_;
  std::vector<std::string> errors_;
  std::vector<Remark> remarks_;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_REPORT_FINDINGS_H_
