#include "engine/study_folder.h"

#include <memory>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/base/publish.h"
#include "core/base/status_macros.h"
#include "core/output/results_file.h"
#include "core/output/results_writer.h"
#include "core/output/table_files.h"
#include "core/report/report.h"

namespace docdyn {
namespace {

struct StudyFiles : ResultSink {
  absl::Status Add(const ClusterResult& result,
                   absl::Span<const NamedMatrix> matrices,
                   const OriginalFn& original) override {
    for (const auto& writer : writers)
      RETURN_IF_ERROR(writer->Add(result, matrices, original));
    return absl::OkStatus();
  }

  absl::Status Finish(const StudyResult& study) override {
    for (const auto& writer : writers) RETURN_IF_ERROR(writer->Finish(study));
    return SyncAll(folder);
  }

  Path folder;
  std::vector<std::unique_ptr<ResultSink>> writers;
};

}  // namespace

absl::StatusOr<std::unique_ptr<ResultSink>> MakeStudyFolder(
    const Path& folder, const StudyInfo& info) {
  RETURN_IF_ERROR(RemoveAll(folder));
  RETURN_IF_ERROR(MakeFolder(folder));
  auto files = std::make_unique<StudyFiles>();
  files->folder = folder;
  ASSIGN_OR_RETURN(files->writers.emplace_back(),
                   MakeResultsWriter(folder / kResultsFileName, info));
  if (info.options.distances_only()) return files;
  files->writers.push_back(MakeTableFiles(folder, info));
  ASSIGN_OR_RETURN(Report report, Report::Create(folder / kReportFileName, info,
                                                 Report::Scope::kStudy));
  files->writers.push_back(std::make_unique<Report>(std::move(report)));
  return files;
}

}  // namespace docdyn
