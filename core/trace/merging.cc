#include "core/trace/merging.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"

namespace docdyn::tracing {
namespace {

// The most by which rounding may have moved `number`, as a share of it.
double RoundingError(double number) {
  double unit = 5;
  while (unit > 1e-3 && std::abs(std::remainder(number, unit)) > 1e-6)
    unit /= unit == 5 ? 5 : 10;
  return unit / 2 / number;
}

// Whether `second` repeats `first` in another unit, as in "70 mph (110 km/h)":
// it stands just after it, and keeps in proportion as they change.
bool IsConversion(const Series& first, const Series& second,
                  absl::Span<const Value> figures) {
  std::vector<std::pair<double, double>> ratios;  // With their errors.
  absl::flat_hash_set<double> distinct;
  auto other = first.begin();
  for (const Mention& mention : second) {
    while (other != first.end() && other->document < mention.document) ++other;
    if (other == first.end() || other->value + 1 != mention.value) continue;
    const Value& from = figures[other->value];
    const Value& to = figures[mention.value];
    if (from.sentence != to.sentence || to.begin > from.end + 2 ||
        from.number <= 0 || to.number <= 0) {
      continue;
    }
    distinct.insert(*from.number);
    ratios.emplace_back(
        *to.number / *from.number,
        RoundingError(*to.number) + RoundingError(*from.number));
  }
  if (distinct.size() < 3 || 2 * ratios.size() < second.size()) return false;
  absl::c_sort(ratios);
  const auto [median, median_error] = ratios[ratios.size() / 2];
  return absl::c_all_of(ratios, [&](const std::pair<double, double>& ratio) {
    return std::abs(ratio.first / median - 1) <= ratio.second + median_error;
  });
}

// The evidence from two series both giving `number`, which grows with its
// significant digits: 1.2 for 3 or 10, and 3 for 317.
double CoincidenceEvidence(double number) {
  const double steps = number == 0 ? 0 : 0.5 / RoundingError(std::abs(number));
  return std::min(3.0, 1.2 + 0.4 * std::log(std::max(1.0, steps / 3)));
}

// Whether two series, read as one, agree wherever they meet: in one document,
// or where one takes over from the other.
bool IsRewording(const Series& first, const Series& second,
                 absl::Span<const Value> figures) {
  absl::flat_hash_set<double> agreed;  // A constant agrees only once.
  double support = 0;
  double conflict = 0;
  const auto meet = [&](const Mention& earlier, const Mention& later) {
    const double from = *figures[earlier.value].number;
    const double to = *figures[later.value].number;
    if (from == to) {
      if (agreed.insert(to).second) support += CoincidenceEvidence(to);
    } else if (earlier.document == later.document) {
      conflict += 1.5;
    } else if (to < from || to > 2 * from + 2) {
      conflict += 0.5;
    }
  };
  auto next = first.begin();  // The first that is not before the mention.
  for (size_t i = 0; i < second.size(); ++i) {
    const auto passed = next;
    while (next != first.end() && next->document < second[i].document) ++next;
    if (next != first.end() && next->document == second[i].document) {
      meet(*next++, second[i]);
    } else {
      if (next != passed) meet(next[-1], second[i]);
      if (next != first.end() && (i + 1 == second.size() ||
                                  next->document <= second[i + 1].document)) {
        meet(second[i], *next);
      }
    }
    if (conflict > support + 6) return false;
  }
  return support >= 2.4 + 3 * conflict;
}

}  // namespace

std::vector<ScoredSeries> MergeSeries(std::vector<ScoredSeries> all,
                                      absl::Span<const Value> figures) {
  std::vector<ScoredSeries> distinct;
  for (ScoredSeries& series : all) {
    const auto same = absl::c_find_if(distinct, [&](const ScoredSeries& other) {
      return IsRewording(other.mentions, series.mentions, figures);
    });
    if (same == distinct.end()) {
      distinct.push_back(std::move(series));
      continue;
    }
    Series both;
    std::ranges::set_union(same->mentions, series.mentions,
                           std::back_inserter(both), {}, &Mention::document,
                           &Mention::document);
    const size_t added = both.size() - same->mentions.size();
    same->evidence += series.evidence * added / series.mentions.size();
    same->restatements += series.mentions.size() - added;
    same->mentions = std::move(both);
  }
  std::vector<ScoredSeries> merged;
  absl::c_copy_if(
      distinct, std::back_inserter(merged), [&](const ScoredSeries& series) {
        return absl::c_none_of(distinct, [&](const ScoredSeries& other) {
          return IsConversion(other.mentions, series.mentions, figures);
        });
      });
  return merged;
}

}  // namespace docdyn::tracing
