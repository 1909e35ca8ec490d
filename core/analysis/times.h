#ifndef DOCDYN_CORE_ANALYSIS_TIMES_H_
#define DOCDYN_CORE_ANALYSIS_TIMES_H_

#include <vector>

#include "absl/types/span.h"
#include "core/analysis/cluster_result.h"

namespace docdyn {

// For each document its place in time, counted from zero, or NaN if undated.
// Where one document is dated only to a day, month or year, all within that
// period share a place, since their order is not known.
std::vector<double> ComparableTimes(absl::Span<const DocumentResult> documents);

// Whether `time` lies wholly after the day, month or year `period`.
bool FollowsPeriod(const Timestamp& time, const Timestamp& period);

// The documents dated to a day, month or year that holds a more exact date.
std::vector<VagueDate> FindVagueDates(
    absl::Span<const DocumentResult> documents);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ANALYSIS_TIMES_H_
