#include "core/analysis/ranking.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "core/analysis/cluster_result.h"
#include "core/analysis/method.h"
#include "core/stats/correlation.h"

namespace docdyn {
namespace {

std::vector<uint32_t> RanksOf(absl::Span<const double> scores, uint32_t root,
                              bool downwards) {
  std::vector<std::pair<double, uint32_t>> others;
  others.reserve(scores.size());
  for (uint32_t i = 0; i < scores.size(); ++i) {
    if (i == root) continue;
    const double key = downwards ? -scores[i] : scores[i];
    others.emplace_back(
        std::isnan(key) ? std::numeric_limits<double>::infinity() : key, i);
  }
  std::ranges::sort(others);
  std::vector<uint32_t> ranks(scores.size(), 1);
  for (uint32_t i = 0, rank = 0; i < others.size(); ++i) {
    if (i == 0 || others[i].first != others[i - 1].first) rank = i + 2;
    ranks[others[i].second] = rank;
  }
  return ranks;
}

// Over the documents from `first_rank` on whose value is not NaN.
template <typename Value>
Correlation CorrelateRanks(absl::Span<const uint32_t> ranks,
                           absl::Span<const Value> values,
                           uint32_t first_rank) {
  std::vector<double> x;
  std::vector<double> y;
  x.reserve(ranks.size());
  y.reserve(ranks.size());
  for (size_t i = 0; i < ranks.size(); ++i) {
    if (ranks[i] < first_rank || std::isnan(values[i])) continue;
    x.push_back(ranks[i]);
    y.push_back(values[i]);
  }
  return KendallTau(x, y);
}

}  // namespace

Ranking RankDocuments(Method method, std::vector<double> scores, uint32_t root,
                      absl::Span<const double> times,
                      absl::Span<const uint32_t> lengths) {
  Ranking ranking = {.method = method, .scores = std::move(scores)};
  // The more of the root's trigrams a text keeps, the earlier it is.
  ranking.ranks =
      RanksOf(ranking.scores, root, method.kind == Method::Kind::k3Gram);
  ranking.with_root = CorrelateRanks(ranking.ranks, times, 1);
  ranking.without_root = CorrelateRanks(ranking.ranks, times, 2);
  ranking.length_tau = CorrelateRanks(ranking.ranks, lengths, 2).tau;
  return ranking;
}

}  // namespace docdyn
