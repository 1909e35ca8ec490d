#ifndef DOCDYN_CORE_ORDERING_DOUBT_H_
#define DOCDYN_CORE_ORDERING_DOUBT_H_

// How sure the timeline is of each place.

#include <vector>

#include "absl/types/span.h"
#include "core/ordering/arranger.h"
#include "core/ordering/constraints.h"
#include "core/ordering/sparse_rows.h"
#include "core/ordering/weights.h"

namespace docdyn {

// For each text, how far from its mean its true place may lie, nine times in
// ten. `likeness` is the texts' TypicalLikeness.
std::vector<double> Reaches(const Arrangement& arrangement, double likeness,
                            const IntervalWeights& weights);

// Whether the undated texts may well be of another time than the dated ones, as
// when only the early ones are dated. `nearest` lists, for each text, others
// that resemble it, from the nearest.
bool DatesMayBeLopsided(const SparseRows& nearest, const Dates& dates);

// For each text, the probability that it is the first, if the order of `places`
// runs forwards with the probability `forwards`.
std::vector<double> ChancesOfBeingFirst(absl::Span<const Place> places,
                                        double forwards);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ORDERING_DOUBT_H_
