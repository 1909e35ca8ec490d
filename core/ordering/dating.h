#ifndef DOCDYN_CORE_ORDERING_DATING_H_
#define DOCDYN_CORE_ORDERING_DATING_H_

#include <optional>
#include <vector>

#include "absl/time/time.h"
#include "core/ordering/chronology.h"
#include "core/ordering/sequencer.h"

namespace docdyn {

// For each text, whether the dated texts most like it all lie far from its
// date, in a cluster where like texts are otherwise close in time.
std::vector<bool> FindContradictedDates(const Sequencer& sequencer,
                                        const Dates& dates);

// Turns places into times: linearly between the dated texts, and at their mean
// pace beyond them.
class TimeScale {
 public:
  TimeScale(const Dates& dates, const std::vector<Place>& places);

  // Never earlier for a later place. With no dates, the same for every place.
  absl::Time At(double place) const;

  // With an interval meant to hold the true time nine times in ten. None
  // without two different dates to set the pace.
  std::optional<TimeEstimate> Estimate(Place place) const;

 private:
  // Of the dated texts, in order.
  std::vector<double> places_;
  std::vector<absl::Time> times_;
  absl::Duration pace_;  // For each place.
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_DATING_H_
