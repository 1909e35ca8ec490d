#ifndef DOCDYN_TESTS_CORE_REPORT_SAMPLE_REPORT_H_
#define DOCDYN_TESTS_CORE_REPORT_SAMPLE_REPORT_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "core/report/study_writer.h"
#include "tests/core/output/sample_study.h"

namespace docdyn {

// Each text is `prefix`, then "v" and its index, then "w1 w2..." up to the
// document's word count.
inline Cluster SampleTexts(const ClusterResult& result,
                           const std::string& prefix = "") {
  Cluster cluster{.name = result.name};
  for (const DocumentResult& document : result.documents) {
    std::string text = absl::StrCat(prefix, "v", cluster.documents.size());
    for (uint32_t i = 1; i < document.words; ++i)
      absl::StrAppend(&text, " w", i);
    cluster.documents.push_back({.metadata = document.metadata, .text = text});
  }
  return cluster;
}

inline absl::StatusOr<std::string> WriteSampleStudy(
    const Path& folder, const std::vector<ClusterResult>& results,
    const std::string& text_prefix = "") {
  ASSIGN_OR_RETURN(const auto writer,
                   StudyWriter::Create(folder, SampleInfo(results.size())));
  for (const ClusterResult& result : results) {
    const DistanceMatrix matrix = SampleMatrix(result.documents.size());
    RETURN_IF_ERROR(
        writer->Add(result, {{"distances", InBands(matrix, 7)}},
                    [&] { return SampleTexts(result, text_prefix); }));
  }
  return writer->Finish();
}

}  // namespace docdyn

#endif  // DOCDYN_TESTS_CORE_REPORT_SAMPLE_REPORT_H_
