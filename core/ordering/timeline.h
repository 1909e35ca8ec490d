#ifndef DOCDYN_CORE_ORDERING_TIMELINE_H_
#define DOCDYN_CORE_ORDERING_TIMELINE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/base/progress.h"
#include "core/document/timestamp.h"
#include "core/ordering/arranger.h"
#include "core/ordering/direction.h"
#include "core/ordering/time_scale.h"
#include "core/ordering/weights.h"

namespace docdyn {

// A text's place in the timeline.
struct Placement {
  uint32_t position = 0;  // From 1; no two texts share one.
  // Meant to hold its true position nine times in ten.
  uint32_t position_low = 0;
  uint32_t position_high = 0;
  std::optional<TimeEstimate> estimate;  // If undated, given two dates.
  bool date_contradicted = false;        // The texts speak against its date.
  bool midnight_means_day = false;       // They put it later on that day.
  // If neither a root nor dates say which text is the first, the probability
  // that this one, or one equal to it, is.
  double chance_of_first = 0;
};

struct Timeline {
  std::vector<Placement> placements;  // For each text.

  // The named root; else, of the texts whose dates are believed, the first;
  // else the only text.
  std::optional<uint32_t> root;
  // Texts whose believed dates no other precedes.
  size_t earliest_count = 0;

  // The probability that it does not run backwards.
  double direction_confidence = 0;
  DirectionSigns signs;
  // Whether those alone would put it the other way round from its root or
  // dates.
  bool texts_run_backwards = false;
};

// Behind Chronology::FindTimeline. `version_of` gives each text's index in
// `arranger`.
absl::StatusOr<Timeline> BuildTimeline(
    Arranger& arranger, absl::Span<const uint32_t> version_of,
    std::optional<uint32_t> named_root,
    absl::Span<const std::optional<Timestamp>> times, const Weights& weights,
    const ProgressFn& progress);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_TIMELINE_H_
