#ifndef DOCDYN_CORE_OUTPUT_TRACE_SEARCH_H_
#define DOCDYN_CORE_OUTPUT_TRACE_SEARCH_H_

// Finds the facts and passages of a traced study that have some words.

#include <cstddef>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/analysis/trace_rows.h"
#include "core/output/results_file.h"
#include "core/trace/search.h"

namespace docdyn {

// All the rows of one fact or passage.
template <typename Row>
struct History {
  size_t cluster = 0;
  std::vector<Row> rows;
};

struct TraceMatches {
  std::vector<History<FactStatement>> facts;
  std::vector<History<PassageRecord>> passages;
};

// The first `most` facts and `most` passages that have a sentence which
// matches, in the order of their tables. It reads little but those.
absl::StatusOr<TraceMatches> SearchTrace(const ResultsFile& results,
                                         const WordQuery& query,
                                         std::optional<size_t> cluster,
                                         size_t most);

}  // namespace docdyn

#endif  // DOCDYN_CORE_OUTPUT_TRACE_SEARCH_H_
