#ifndef DOCDYN_CORE_ORDERING_TIME_SCALE_H_
#define DOCDYN_CORE_ORDERING_TIME_SCALE_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "absl/time/time.h"
#include "absl/types/span.h"
#include "core/document/timestamp.h"
#include "core/ordering/constraints.h"

namespace docdyn {

// When an undated text probably appeared. The interval is meant to hold the
// true time nine times in ten. An end that nothing bounds is absent.
struct TimeEstimate {
  Timestamp time;
  std::optional<Timestamp> earliest;
  std::optional<Timestamp> latest;
};

// Turns places into times: linearly between the dated texts, and at their mean
// pace beyond them.
class TimeScale {
 public:
  // `written` has each of the `dates` as it was given. No time precedes
  // `floor`.
  TimeScale(const Dates& dates, absl::Span<const Timestamp* const> written,
            absl::Span<const Place> places,
            absl::Time floor = absl::InfinitePast());

  // Never earlier for a later place. With no dates, the same for every place.
  absl::Time At(double place) const;

  // For a text that lies within `reach` of `place`. It has the zone of the date
  // before it, and the precision of the coarser of the two around it. There is
  // none without two different dates to set the pace. If the dates may be
  // `lopsided`, their pace is not trusted, and nothing bounds a text that may
  // lie beyond them.
  std::optional<TimeEstimate> Estimate(double place, double reach,
                                       bool lopsided) const;

 private:
  // A dated text.
  struct Knot {
    double place = 0;
    absl::Time time;  // The middle of its period.
    Period period;
    const Timestamp* written = nullptr;
  };

  std::vector<Knot> knots_;  // In order.
  absl::Duration pace_;      // For each place.
  absl::Time floor_;
  size_t size_;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_TIME_SCALE_H_
