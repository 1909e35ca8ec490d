#ifndef DOCDYN_CORE_OUTPUT_DISPLAY_H_
#define DOCDYN_CORE_OUTPUT_DISPLAY_H_

// What the drawings and the report share.

#include <cstddef>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "core/analysis/cluster_result.h"

namespace docdyn {

// `text` within about `bytes` bytes. It loses its middle, since long ids tend
// to differ at their ends.
std::string Shortened(absl::string_view text, size_t bytes);

// The viridis colour at `share`, in [0, 1], as "#rrggbb". The ramp reads in
// greyscale and with colour blindness.
std::string RampColor(double share);

// Colours by the rank of each date, so that a burst of documents stays legible.
// A cluster with fewer than two dates is coloured by its timeline, and without
// that in one colour.
struct TimeColors {
  explicit TimeColors(const ClusterResult& result);
  // For documents of which nothing is known: one colour, and no labels.
  explicit TimeColors(size_t documents);

  std::vector<std::string> of_document;  // Empty for one without a date.
  std::string first_label;               // What the ramp's ends stand for.
  std::string last_label;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_OUTPUT_DISPLAY_H_
