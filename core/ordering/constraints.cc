#include "core/ordering/constraints.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <queue>
#include <utility>

namespace docdyn {

std::vector<DateRank> RankDates(const Dates& dates) {
  std::vector<absl::Time> begins;
  std::vector<absl::Time> ends;
  for (const std::optional<Period>& date : dates) {
    if (!date) continue;
    begins.push_back(date->begin);
    ends.push_back(date->end);
  }
  std::ranges::sort(begins);
  std::ranges::sort(ends);
  std::vector<DateRank> ranks(dates.size(),
                              {0, static_cast<int>(begins.size())});
  for (size_t text = 0; text < dates.size(); ++text) {
    const std::optional<Period>& date = dates[text];
    if (!date) continue;
    ranks[text].first =
        std::ranges::upper_bound(ends, date->begin) - ends.begin();
    ranks[text].last =
        std::ranges::lower_bound(begins, date->end) - begins.begin() - 1;
  }
  return ranks;
}

std::vector<uint32_t> DatedInOrder(const Dates& dates,
                                   absl::Span<const Place> places) {
  std::vector<uint32_t> by_begin;
  for (uint32_t text = 0; text < dates.size(); ++text) {
    if (dates[text]) by_begin.push_back(text);
  }
  std::vector<uint32_t> by_end = by_begin;
  std::ranges::sort(by_begin, {}, [&](uint32_t i) { return dates[i]->begin; });
  std::ranges::sort(by_end, {}, [&](uint32_t i) { return dates[i]->end; });

  // A text is ready once no text that is left ends before it begins.
  using Entry = std::pair<double, uint32_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> ready;
  std::vector<bool> taken(dates.size());
  std::vector<uint32_t> order;
  auto next = by_begin.begin();
  for (const uint32_t most_urgent : by_end) {
    const absl::Time deadline = dates[most_urgent]->end;
    for (; next != by_begin.end() && dates[*next]->begin < deadline; ++next) {
      ready.emplace(places[*next].mean, *next);
    }
    for (; !taken[most_urgent]; ready.pop()) {
      order.push_back(ready.top().second);
      taken[order.back()] = true;
    }
  }
  return order;
}

std::vector<uint32_t> InOrder(absl::Span<const Place> places) {
  std::vector<uint32_t> order(places.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](uint32_t text) {
    return std::pair(places[text].mean, text);
  });
  return order;
}

size_t CountDated(const Dates& dates) {
  return std::ranges::count_if(dates, &std::optional<Period>::has_value);
}

double MedianSpread(absl::Span<const Place> places) {
  std::vector<Place> sorted(places.begin(), places.end());
  const auto median = sorted.begin() + sorted.size() / 2;
  std::ranges::nth_element(sorted, median, {}, &Place::spread);
  return median->spread;
}

}  // namespace docdyn
