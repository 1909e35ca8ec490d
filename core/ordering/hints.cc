#include "core/ordering/hints.h"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace docdyn {

void TradePlaces(const Constraints& constraints, absl::Span<const float> shifts,
                 std::vector<Place>& places) {
  std::vector<double> vacancies;
  std::vector<std::pair<double, uint32_t>> wishes;
  for (uint32_t text = 0; text < places.size(); ++text) {
    if (constraints.IsAnchor(text)) continue;
    vacancies.push_back(places[text].mean);
    wishes.emplace_back(places[text].mean + shifts[text], text);
  }
  std::ranges::sort(vacancies);
  std::ranges::sort(wishes);
  for (size_t i = 0; i < wishes.size(); ++i) {
    places[wishes[i].second].mean = vacancies[i];
  }
}

void FollowHints(const Constraints& constraints, std::vector<float> hints,
                 std::vector<Place>& places) {
  // One text's spread is itself uncertain, so it is averaged with the median.
  const double median = MedianSpread(places);
  for (size_t text = 0; text < places.size(); ++text) {
    hints[text] *= (places[text].spread + median) / 2;
  }
  TradePlaces(constraints, hints, places);
}

}  // namespace docdyn
