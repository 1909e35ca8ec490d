#ifndef DOCDYN_CORE_TABLE_ENCODING_H_
#define DOCDYN_CORE_TABLE_ENCODING_H_

// A cluster's tables as bytes, for programs of one build to exchange.

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/analysis/cluster_result.h"
#include "core/analysis/method.h"

namespace docdyn {

std::string EncodeTables(const ClusterResult& result);

// Gives back what was encoded, with the study's `methods`. Bytes whose sizes or
// indexes disagree are DATA_LOSS.
absl::StatusOr<ClusterResult> DecodeTables(absl::string_view bytes,
                                           std::vector<Method> methods);

}  // namespace docdyn

#endif  // DOCDYN_CORE_TABLE_ENCODING_H_
