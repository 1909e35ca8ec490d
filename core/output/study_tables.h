#ifndef DOCDYN_CORE_OUTPUT_STUDY_TABLES_H_
#define DOCDYN_CORE_OUTPUT_STUDY_TABLES_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "core/analysis/cluster_result.h"
#include "core/analysis/study_summary.h"
#include "core/base/file.h"
#include "core/output/study.h"
#include "core/output/tsv.h"

namespace docdyn {

inline constexpr char kTreesFolder[] = "trees";

// Within a study's folder: its tables, and one of its trees.
std::vector<std::string> TableFileNames(absl::Span<const Method> methods,
                                        bool has_groups);
std::string TreeFileName(const std::string& key, Method method);

// Writes a study's TSV files and trees/ into a folder.
class StudyTables {
 public:
  StudyTables(const Path& folder, StudyInfo info);

  // `key` is from ClusterKeys.
  absl::Status Add(const ClusterResult& result, const std::string& key);

  // `groups` is from StudySummary.
  absl::Status Finish(absl::Span<const GroupSummary> groups);

 private:
  void AddProfile(const ClusterResult& result);
  absl::Status AddDocuments(const ClusterResult& result);
  absl::Status AddRankings(const ClusterResult& result);
  absl::Status AddTrees(const ClusterResult& result, const std::string& key);

  Path folder_;
  StudyInfo info_;
  TsvFile clusters_;
  TsvFile timeline_;
  TsvFile rankings_;
  TsvFile evaluation_;
  std::optional<TsvFile> trees_;      // If a method fits trees.
  std::optional<TsvFile> sentences_;  // If a method uses summaries.
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_OUTPUT_STUDY_TABLES_H_
