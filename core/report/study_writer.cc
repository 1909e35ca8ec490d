#include "core/report/study_writer.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/memory/memory.h"
#include "core/analysis/analyze.h"
#include "core/analysis/study_summary.h"
#include "core/base/status_macros.h"
#include "core/output/results_file.h"
#include "core/output/study_tables.h"
#include "core/report/report.h"

namespace docdyn {

// What only a study with methods has.
struct StudyWriter::Analysis {
  Analysis(const Path& folder, const StudyInfo& info, Report report)
      : summary(info.options.methods),
        tables(folder, info),
        report(std::move(report)) {}

  StudySummary summary;
  StudyTables tables;
  Report report;
};

absl::StatusOr<std::unique_ptr<StudyWriter>> StudyWriter::Create(
    const Path& folder, const StudyInfo& info) {
  ASSIGN_OR_RETURN(ResultsWriter results,
                   ResultsWriter::Create(folder / kResultsFileName, info));
  auto writer = absl::WrapUnique(new StudyWriter(std::move(results)));
  if (!info.options.distances_only()) {
    ASSIGN_OR_RETURN(
        Report report,
        Report::Create(folder / kReportFileName, info, Report::Scope::kStudy));
    writer->analysis_ =
        std::make_unique<Analysis>(folder, info, std::move(report));
  }
  return writer;
}

StudyWriter::StudyWriter(ResultsWriter results)
    : results_(std::move(results)) {}

StudyWriter::~StudyWriter() = default;

absl::Status StudyWriter::Add(const ClusterResult& result,
                              absl::Span<const NamedMatrix> matrices,
                              const ClusterLoader& load_documents) {
  const std::string key = keys_.Next(result.name);
  RETURN_IF_ERROR(results_.Add(result, key, matrices));
  if (analysis_ == nullptr) return absl::OkStatus();
  analysis_->summary.Add(result);
  RETURN_IF_ERROR(analysis_->tables.Add(result, key));
  const auto full_texts =
      std::ranges::find(matrices, kFullTextMatrix, &NamedMatrix::name);
  return analysis_->report.Add(
      result, full_texts == matrices.end() ? nullptr : &full_texts->stream,
      load_documents);
}

absl::StatusOr<std::string> StudyWriter::Finish() {
  RETURN_IF_ERROR(results_.Finish());
  if (analysis_ == nullptr) return "";
  const std::vector<GroupSummary> groups = analysis_->summary.Summarize();
  RETURN_IF_ERROR(analysis_->tables.Finish(groups));
  RETURN_IF_ERROR(analysis_->report.Finish(groups));
  return FormatStudyTables(analysis_->summary, groups);
}

}  // namespace docdyn
