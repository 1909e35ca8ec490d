#ifndef DOCDYN_CORE_ANALYSIS_ROOT_H_
#define DOCDYN_CORE_ANALYSIS_ROOT_H_

#include <cstdint>
#include <optional>

#include "core/analysis/cluster_result.h"

namespace docdyn {

// Sets `result.root` from `result.documents`: the `named` one, else the
// earliest dated, else the only one. Whatever about the choice may surprise the
// user goes into `result.notes`.
void ChooseRoot(std::optional<uint32_t> named, ClusterResult& result);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ANALYSIS_ROOT_H_
