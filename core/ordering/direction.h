#ifndef DOCDYN_CORE_ORDERING_DIRECTION_H_
#define DOCDYN_CORE_ORDERING_DIRECTION_H_

#include "absl/types/span.h"
#include "core/ordering/constraints.h"
#include "core/ordering/evidence.h"
#include "core/ordering/weights.h"

namespace docdyn {

// Signs that time runs along an order. Each changes its sign if the order is
// reversed, and is 0 where the texts say nothing.
struct DirectionSigns {
  double growth = 0;  // Copies gain more passages than they lose.
  double rising_figures = 0;
  double later_dates = 0;  // Among those that are written in the texts.
  double later_years = 0;
  double next_names =
      0;  // One text names March or Monday, the next April or Tuesday.
};

// `likeness` is the texts' TypicalLikeness.
DirectionSigns ReadDirectionSigns(const Evidence& evidence, double likeness,
                                  absl::Span<const Place> places);

double LogOddsOfForwards(const DirectionSigns& signs,
                         const DirectionWeights& weights);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_DIRECTION_H_
