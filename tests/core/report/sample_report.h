#ifndef DOCDYN_TESTS_CORE_REPORT_SAMPLE_REPORT_H_
#define DOCDYN_TESTS_CORE_REPORT_SAMPLE_REPORT_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "core/analysis/study_summary.h"
#include "core/base/status_macros.h"
#include "core/output/cluster_keys.h"
#include "engine/study_folder.h"
#include "tests/core/output/sample_study.h"

namespace docdyn {

inline OriginalFn SampleTexts(const std::string& prefix = "") {
  return [prefix](const DocumentResult& document) {
    return SampleOriginal(document, prefix);
  };
}

inline absl::Status WriteSampleStudy(
    const Path& folder, std::vector<ClusterResult> results,
    const OriginalFn& original = SampleTexts()) {
  const StudyInfo info = SampleInfo(results.size());
  ASSIGN_OR_RETURN(const auto writer, MakeStudyFolder(folder, info));
  StudySummary summary(info.options.methods);
  ClusterKeys keys;
  for (ClusterResult& result : results) {
    result.key = keys.Next(result.name);
    const DistanceMatrix matrix = SampleMatrix(result.size());
    RETURN_IF_ERROR(
        writer->Add(result, {{"distances", InBands(matrix, 7)}}, original));
    summary.Add(result);
  }
  return writer->Finish(summary.Summarize());
}

}  // namespace docdyn

#endif  // DOCDYN_TESTS_CORE_REPORT_SAMPLE_REPORT_H_
