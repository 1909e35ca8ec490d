#ifndef DOCDYN_CORE_OUTPUT_STUDY_H_
#define DOCDYN_CORE_OUTPUT_STUDY_H_

#include <string>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "core/analysis/cluster_result.h"
#include "core/analysis/study_result.h"
#include "core/distance/matrix.h"
#include "core/table/tables.h"

namespace docdyn {

struct NamedMatrix {
  std::string name;  // From MatrixName.
  MatrixStream stream;
};

// Takes a study's results, one cluster at a time. After any error it can only
// be destroyed.
class ResultSink {
 public:
  virtual ~ResultSink() = default;

  // Clusters come in the order of their names, failed ones too. The arguments
  // last only for the call. The full texts' matrix is the first.
  virtual absl::Status Add(const ClusterResult& result,
                           absl::Span<const NamedMatrix> matrices,
                           const OriginalFn& original) = 0;
  virtual absl::Status Finish(const StudyResult& study) = 0;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_OUTPUT_STUDY_H_
