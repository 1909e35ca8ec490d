#include "core/report/study_files.h"

#include <unistd.h>

#include <algorithm>
#include <string>

#include "core/base/status_macros.h"
#include "core/output/cluster_keys.h"
#include "core/output/results_file.h"
#include "core/output/study_tables.h"
#include "core/report/report.h"

namespace docdyn {
namespace {

bool HasGroups(const ResultsFile& results) {
  const absl::StatusOr<std::vector<std::string>> groups = results.ReadGroups();
  return groups.ok() && !std::ranges::all_of(*groups, &std::string::empty);
}

}  // namespace

std::vector<Path> ListStudyFiles(const Path& folder) {
  const absl::StatusOr<ResultsFile> results =
      ResultsFile::Open(folder / kResultsFileName);
  if (!results.ok()) return {};
  const StudyInfo& info = results->info();
  std::vector<Path> files;
  ClusterKeys keys;
  for (size_t cluster = 0; cluster < info.cluster_count; ++cluster) {
    const std::string key = keys.Next(results->ClusterName(cluster));
    for (const Method method : info.options.methods) {
      if (method.kind != Method::Kind::kTree) continue;
      files.push_back(folder / TreeFileName(key, method));
    }
  }
  if (!info.options.distances_only()) {
    for (const std::string& name :
         TableFileNames(info.options.methods, HasGroups(*results))) {
      files.push_back(folder / name);
    }
    files.push_back(folder / kReportFileName);
  }
  files.push_back(folder / kResultsFileName);
  return files;
}

absl::Status RemoveStudyFiles(const Path& folder) {
  for (const Path& file : ListStudyFiles(folder))
    RETURN_IF_ERROR(RemoveAll(file));
  rmdir((folder / kTreesFolder).c_str());  // Fails unless it is empty.
  return absl::OkStatus();
}

}  // namespace docdyn
