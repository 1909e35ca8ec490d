#ifndef DOCDYN_RPC_RESULT_VIEWS_H_
#define DOCDYN_RPC_RESULT_VIEWS_H_

// The API's typed messages, as views of a cluster's tables. They are complete
// as they stand: newer columns are read with ReadTable.

#include "core/analysis/cluster_result.h"
#include "core/table/tables.h"
#include "docdyn/v1/results.pb.h"

namespace docdyn {

v1::Cluster ClusterMessage(const ClusterResult& result);
v1::DocumentResult DocumentMessage(const ClusterResult& result,
                                   const DocumentResult& document,
                                   const Original& given);
// Without its nodes.
v1::Tree TreeMessage(const ClusterResult& result, const TreeFit& fit);

}  // namespace docdyn

#endif  // DOCDYN_RPC_RESULT_VIEWS_H_
