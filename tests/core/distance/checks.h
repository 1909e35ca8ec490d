#ifndef DOCDYN_TESTS_CORE_DISTANCE_CHECKS_H_
#define DOCDYN_TESTS_CORE_DISTANCE_CHECKS_H_

#include <gtest/gtest.h>

#include <cstdint>

#include "core/distance/matrix.h"
#include "hwy/targets.h"

namespace docdyn {

// Calls `check` once for each instruction set that this processor has.
template <typename Check>
void OnEveryTarget(Check check) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

inline bool SameMatrix(const DistanceMatrix& a, const DistanceMatrix& b) {
  return a.rows() == b.rows() && a.bytes() == b.bytes();
}

}  // namespace docdyn

#endif  // DOCDYN_TESTS_CORE_DISTANCE_CHECKS_H_
