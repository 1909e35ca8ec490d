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

// A day that is given with no zone is taken to be a day where most of the
// cluster's clock times were written.
absl::Duration UsualOffset(const ClusterResult& result) {
  std::vector<int> offsets;
  for (const DocumentResult& document : result.documents) {
    if (document.time && document.time->precision == Precision::kInstant) {
      offsets.push_back(document.time->utc_offset);
    }
  }
  std::ranges::sort(offsets);
  return absl::Seconds(offsets.empty() ? 0 : offsets[offsets.size() / 2]);
}

// The dated documents, but for `left_out`, as their periods order them.
PartialOrder OrderOfDates(const ClusterResult& result,
                          std::optional<uint32_t> left_out) {
  const absl::Duration usual_offset = UsualOffset(result);
  std::vector<PartialOrder::Range<absl::Time>> periods;
  for (uint32_t i = 0; i < result.size(); ++i) {
    const std::optional<Timestamp>& time = result.documents[i].time;
    if (!time || i == left_out) continue;
    const bool zoned =
        time->precision == Precision::kInstant || time->utc_offset != 0;
    const absl::Duration shift = zoned ? absl::ZeroDuration() : usual_offset;
    periods.push_back(
        {i, time->begin() - shift, time->end() - absl::Nanoseconds(1) - shift});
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
          .working_bytes = 120 * size.documents,
          .result_bytes = ranks * sizeof(Rank) +
                          options.methods.size() * sizeof(Evaluation)};
}

absl::Status Evaluate(StageContext& cluster, const ProgressFn& /*progress*/) {
  ClusterResult& result = cluster.result;
  if (!result.root) return absl::OkStatus();
  const PartialOrder all_dates = OrderOfDates(result, std::nullopt);
  const PartialOrder other_dates = OrderOfDates(result, result.root);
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
