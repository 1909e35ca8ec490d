#include "core/report/study_writer.h"

#include <utility>
#include <vector>

#include "absl/memory/memory.h"
#include "core/analysis/study_summary.h"
#include "core/base/status_macros.h"
#include "core/output/results_file.h"
#include "core/output/study_tables.h"

namespace docdyn {

// What only a study with methods has.
struct StudyWriter::Analysis {
  Analysis(const Path& folder, const StudyInfo& info)
      : summary(info.options.methods), tables(folder, info) {}

  StudySummary summary;
  StudyTables tables;
};

absl::StatusOr<std::unique_ptr<StudyWriter>> StudyWriter::Create(
    const Path& folder, const StudyInfo& info) {
  ASSIGN_OR_RETURN(ResultsWriter results,
                   ResultsWriter::Create(folder / kResultsFileName, info));
  auto writer = absl::WrapUnique(new StudyWriter(std::move(results)));
  if (!info.options.distances_only()) {
    writer->analysis_ = std::make_unique<Analysis>(folder, info);
  }
  return writer;
}

StudyWriter::StudyWriter(ResultsWriter results)
    : results_(std::move(results)) {}

StudyWriter::~StudyWriter() = default;

absl::Status StudyWriter::Add(const ClusterResult& result,
                              absl::Span<const NamedMatrix> matrices,
                              const ClusterLoader& /*load_documents*/) {
  const std::string key = keys_.Next(result.name);
  RETURN_IF_ERROR(results_.Add(result, key, matrices));
  if (analysis_ == nullptr) return absl::OkStatus();
  analysis_->summary.Add(result);
  return analysis_->tables.Add(result, key);
}

absl::StatusOr<std::string> StudyWriter::Finish() {
  RETURN_IF_ERROR(results_.Finish());
  if (analysis_ == nullptr) return "";
  const std::vector<GroupSummary> groups = analysis_->summary.Summarize();
  RETURN_IF_ERROR(analysis_->tables.Finish(groups));
  return FormatStudyTables(analysis_->summary, groups);
}

}  // namespace docdyn
