#ifndef DOCDYN_RPC_RESULT_MESSAGES_H_
#define DOCDYN_RPC_RESULT_MESSAGES_H_

// A cluster's results, as messages.

#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/analysis/cluster_result.h"
#include "core/distance/matrix.h"
#include "docdyn/v1/results.pb.h"

namespace docdyn {

v1::Cluster ClusterMessage(const ClusterResult& result);
v1::DocumentResult DocumentMessage(const ClusterResult& result, size_t index);
// Up to `node_count` nodes from `first_node`.
v1::Tree TreeMessage(const MethodTree& tree, size_t first_node,
                     size_t node_count);
v1::MatrixSlice MatrixMessage(const DistanceMatrix& rows, size_t first_row);

// All that a task finds about one cluster.
struct Analysis {
  struct Matrix {
    std::string name;
    DistanceMatrix distances;
  };

  ClusterResult result;
  std::vector<Matrix> matrices;
};

// That of a cluster that failed.
Analysis FailedAnalysis(std::string cluster, absl::Status status);

// DecodeAnalysis gives back exactly what was encoded. Bytes whose sizes or
// indexes disagree are DATA_LOSS.
std::string EncodeAnalysis(const Analysis& analysis);
absl::StatusOr<Analysis> DecodeAnalysis(absl::string_view bytes);

}  // namespace docdyn

#endif  // DOCDYN_RPC_RESULT_MESSAGES_H_
