#ifndef DOCDYN_CORE_OUTPUT_STUDY_H_
#define DOCDYN_CORE_OUTPUT_STUDY_H_

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/analysis/cluster_result.h"
#include "core/analysis/options.h"
#include "core/distance/matrix.h"
#include "core/document/document.h"

namespace docdyn {

// What is known of a study before its first result.
struct StudyInfo {
  AnalysisOptions options;
  std::string input_digest;  // The same for any order of the documents.
  size_t cluster_count = 0;
  size_t document_count = 0;
  std::vector<std::string> extra_fields;  // Sorted keys of Metadata::extra.
};

struct NamedMatrix {
  std::string name;  // As in TextSet.
  MatrixStream stream;
};

// Reads one cluster's documents again, in any order, for their texts.
using ClusterLoader = std::function<absl::StatusOr<Cluster>()>;

// In the order of ClusterResult::documents.
std::vector<std::string> DocumentIds(const ClusterResult& result);

// The indexes of the documents, as the timeline orders them. Without one, and
// among equals, they go by id.
std::vector<uint32_t> TimelineOrder(const ClusterResult& result);

}  // namespace docdyn

#endif  // DOCDYN_CORE_OUTPUT_STUDY_H_
