#ifndef DOCDYN_CORE_LINEAGE_FITTED_MODEL_H_
#define DOCDYN_CORE_LINEAGE_FITTED_MODEL_H_

#include "core/lineage/link_model.h"

namespace docdyn::lineage {

// bench/parents.py prints these weights.
inline constexpr LinkModel kFittedModel = {
    .choice = {1.36, -1.26, 0.48, -4.04, -0.46, 2.37},
    .kinship = {-4.13, 2.92, 3.96, 3.8, 0.38, -0.25, -3.52},
    .descent = {0.29, 2.03, 0.15, 2.48, 0.19, 1.21, 0.11, 0.34, -2.16},
    .copy_confidence = 0.9,
};

}  // namespace docdyn::lineage

#endif  // DOCDYN_CORE_LINEAGE_FITTED_MODEL_H_
