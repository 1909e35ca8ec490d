#include "core/ordering/hints.h"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace docdyn {

double MedianSpread(absl::Span<const Place> places) {
  std::vector<Place> sorted(places.begin(), places.end());
  const auto median = sorted.begin() + sorted.size() / 2;
  std::ranges::nth_element(sorted, median, {}, &Place::spread);
  return median->spread;
}

void FollowHints(const Clues& clues, absl::Span<const float> hints,
                 std::vector<Place>& places) {
  const double typical_spread = MedianSpread(places);
  std::vector<double> vacancies;
  std::vector<std::pair<double, uint32_t>> wishes;
  for (uint32_t text = 0; text < places.size(); ++text) {
    if (clues.Anchors(text)) continue;
    const auto [mean, spread] = places[text];
    // One text's spread is itself uncertain.
    const double doubt = (spread + typical_spread) / 2;
    vacancies.push_back(mean);
    wishes.emplace_back(mean + doubt * hints[text], text);
  }
  std::ranges::sort(vacancies);
  std::ranges::sort(wishes);
  for (size_t i = 0; i < wishes.size(); ++i) {
    places[wishes[i].second].mean = vacancies[i];
  }
}

}  // namespace docdyn
