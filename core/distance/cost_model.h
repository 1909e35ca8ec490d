#ifndef DOCDYN_CORE_DISTANCE_COST_MODEL_H_
#define DOCDYN_CORE_DISTANCE_COST_MODEL_H_

// What the kernels cost, in seconds of one core with AVX-512, as measured by
// bench/distance_sweep.cc. They decide speed, never a distance.

#include <algorithm>
#include <cstddef>

namespace docdyn {

// The most lanes in a panel: the bits of the widest vector.
inline constexpr size_t kPanelLanes = 512;

// Per cell of the whole table, of which the band computes a part.
inline constexpr double kMyersCellSeconds = 2.0e-12;
// The sliced kernel takes as long with any number of lanes as Myers' does with
// this share of a full vector.
inline constexpr double kSlicedBreakEven = 0.45;
// Putting a word into a SlicedTable takes as long as this many cells of Myers'.
inline constexpr double kSlicedTableWordCells = 1200;
// Per pair, whatever the lengths.
inline constexpr double kPairSeconds = 2e-9;

// The time for a text of `text_words` against `lanes` lanes of `lane_words` in
// all, the longest of which has `longest`.
inline double ComparisonSeconds(size_t text_words, size_t lanes,
                                double lane_words, double longest) {
  constexpr double kMyersLanes = kPanelLanes / 64.0;
  const double myers_rows = std::max(lane_words, kMyersLanes * longest);
  const double sliced_rows = kSlicedBreakEven * kPanelLanes * longest;
  return kMyersCellSeconds * text_words * std::min(myers_rows, sliced_rows) +
         kPairSeconds * lanes;
}

}  // namespace docdyn

#endif  // DOCDYN_CORE_DISTANCE_COST_MODEL_H_
