#ifndef DOCDYN_CORE_REPORT_SCORE_TABLES_H_
#define DOCDYN_CORE_REPORT_SCORE_TABLES_H_

#include <string>

#include "core/analysis/study_result.h"
#include "core/analysis/study_summary.h"

namespace docdyn {

// How well the methods did, for a terminal; `result` is study.Summarize(). The
// default methods get two lines, or none if nothing was scored. Chosen ones get
// tables, which for all of the paper's and a small study also show each
// cluster, as the paper does.
std::string FormatScores(const StudySummary& study, const StudyResult& result);

}  // namespace docdyn

#endif  // DOCDYN_CORE_REPORT_SCORE_TABLES_H_
