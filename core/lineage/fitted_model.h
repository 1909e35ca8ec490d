#ifndef DOCDYN_CORE_LINEAGE_FITTED_MODEL_H_
#define DOCDYN_CORE_LINEAGE_FITTED_MODEL_H_

#include "core/lineage/link_model.h"

namespace docdyn::lineage {

// bench/parents.py prints these weights.
inline constexpr LinkModel kFittedModel = {
    .choice = {1.44, -1.02, 0.08, -3.97, -0.48, 2.25},
    .kinship = {-3.57, 2.51, 3.95, 3.94, 0.42, -0.26, -3.41},
    .descent = {0.24, 2.44, 0.46, 2.13, 0.22, 1.0, 0.13, 0.28, -2.19},
    .copy_confidence = 0.9,
};

}  // namespace docdyn::lineage

#endif  // DOCDYN_CORE_LINEAGE_FITTED_MODEL_H_
