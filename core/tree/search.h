#ifndef DOCDYN_CORE_TREE_SEARCH_H_
#define DOCDYN_CORE_TREE_SEARCH_H_

#include <cstddef>

#include "core/tree/fit.h"
#include "core/tree/length_solver.h"
#include "core/tree/problem.h"
#include "core/tree/topology.h"
#include "core/tree/work_meter.h"

namespace docdyn::fit {

// The best topology that the search finds for two or more leaves, with lengths
// that are close to their optimum.
Topology SearchTopologies(const Problem& problem, const FitOptions& options,
                          LengthSolver& solver, WorkMeter& meter);

// About how much the search adds to a WorkMeter.
double SearchWork(size_t leaves, const FitOptions& options);

}  // namespace docdyn::fit

#endif  // DOCDYN_CORE_TREE_SEARCH_H_
