// Turns each method's scores into ranks, and compares those with the dates.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "core/analysis/stage.h"
#include "core/ordering/known_dates.h"
#include "core/stats/correlation.h"

namespace docdyn {
namespace {

// The root alone has rank 1. Among the others equal scores share the lowest of
// their places, and NaN comes last.
void AssignRanks(absl::Span<Rank> rows, uint32_t root, bool downwards) {
  std::vector<std::pair<double, uint32_t>> others;
  others.reserve(rows.size());
  for (const Rank& row : rows) {
    if (row.document == root) continue;
    const double key = downwards ? -row.score : row.score;
    others.emplace_back(
        std::isnan(key) ? std::numeric_limits<double>::infinity() : key,
        row.document);
  }
  std::ranges::sort(others);
  rows[root].rank = 1;
  for (uint32_t i = 0, rank = 0; i < others.size(); ++i) {
    if (i == 0 || others[i].first != others[i - 1].first) rank = i + 2;
    rows[others[i].second].rank = rank;
  }
}

// The dated documents, but for `left_out`, as their periods order them.
PartialOrder OrderOfDates(const Dates& dates,
                          std::optional<uint32_t> left_out) {
  std::vector<PartialOrder::Range<absl::Time>> periods;
  for (uint32_t i = 0; i < dates.size(); ++i) {
    if (!dates[i] || i == left_out) continue;
    periods.push_back(
        {i, dates[i]->begin, dates[i]->end - absl::Nanoseconds(1)});
  }
  return PartialOrder(std::move(periods));
}

PartialOrder OrderOfLengths(const ClusterResult& result) {
  std::vector<PartialOrder::Range<uint32_t>> lengths;
  for (uint32_t i = 0; i < result.size(); ++i) {
    const uint32_t words = result.documents[i].words;
    if (i != result.root) lengths.push_back({i, words, words});
  }
  return PartialOrder(std::move(lengths));
}

StageCost EvaluationCost(const ClusterSize& size,
                         const AnalysisOptions& options) {
  const uint64_t ranks = size.documents * options.methods.size();
  return {.seconds = 3e-7 * ranks,
          .working_bytes = 150 * size.documents,
          .result_bytes = ranks * sizeof(Rank) +
                          options.methods.size() * sizeof(Evaluation)};
}

absl::Status Evaluate(StageContext& cluster, const ProgressFn& /*progress*/) {
  ClusterResult& result = cluster.result;
  if (!result.root) return absl::OkStatus();
  const Dates dates = PeriodsOf(result.Times());
  const PartialOrder all_dates = OrderOfDates(dates, std::nullopt);
  const PartialOrder other_dates = OrderOfDates(dates, result.root);
  const PartialOrder lengths = OrderOfLengths(result);
  std::vector<uint32_t> ranks(result.size());
  for (uint32_t method = 0; method < result.methods.size(); ++method) {
    const absl::Span<Rank> rows =
        absl::MakeSpan(result.ranks)
            .subspan(method * result.size(), result.size());
    AssignRanks(rows, *result.root, result.methods[method].kind->downwards);
    std::ranges::transform(rows, ranks.begin(), &Rank::rank);
    const Correlation plain = other_dates.Correlate(ranks);
    const Correlation rooted = all_dates.Correlate(ranks);
    result.evaluations.push_back({method, plain.count, plain.tau, plain.p,
                                  rooted.count, rooted.tau, rooted.p,
                                  lengths.Correlate(ranks).tau});
  }
  return absl::OkStatus();
}

}  // namespace

extern const Stage kEvaluationStage = {
    .wanted = Always, .cost = EvaluationCost, .run = Evaluate};

}  // namespace docdyn
