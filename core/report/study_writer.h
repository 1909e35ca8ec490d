#ifndef DOCDYN_CORE_REPORT_STUDY_WRITER_H_
#define DOCDYN_CORE_REPORT_STUDY_WRITER_H_

#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/analysis/cluster_result.h"
#include "core/base/file.h"
#include "core/output/cluster_keys.h"
#include "core/output/results_writer.h"
#include "core/output/study.h"

namespace docdyn {

// Writes every file of a study, one cluster at a time, holding none of them.
// A study of distances only gets results.h5 alone. The same results give the
// same bytes. A full disk is RESOURCE_EXHAUSTED, and after any error the writer
// can only be destroyed.
class StudyWriter {
 public:
  // `folder` exists and is empty. The caller syncs and publishes it.
  static absl::StatusOr<std::unique_ptr<StudyWriter>> Create(
      const Path& folder, const StudyInfo& info);

  // Clusters come in the order of their names, failed ones too.
  absl::Status Add(const ClusterResult& result,
                   absl::Span<const NamedMatrix> matrices,
                   const ClusterLoader& load_documents);

  // Completes the files, and returns the tables to show on a terminal.
  absl::StatusOr<std::string> Finish();

  ~StudyWriter();

 private:
  struct Analysis;
  explicit StudyWriter(ResultsWriter results);

  ClusterKeys keys_;
  ResultsWriter results_;
  std::unique_ptr<Analysis> analysis_;  // None for distances only.
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_REPORT_STUDY_WRITER_H_
