#include "core/report/study_files.h"

#include <unistd.h>

#include <string>

#include "core/base/status_macros.h"
#include "core/output/cluster_keys.h"
#include "core/output/results_file.h"
#include "core/output/study_tables.h"
#include "core/report/report.h"

namespace docdyn {
namespace {

// Only results.h5 can tell a study's trees from any that the user saved there.
absl::Status RemoveTrees(const Path& folder) {
  const absl::StatusOr<ResultsFile> results = ResultsFile::Open(folder);
  if (!results.ok()) return absl::OkStatus();
  ClusterKeys keys;
  for (size_t cluster = 0; cluster < results->info().cluster_count; ++cluster) {
    const std::string key = keys.Next(results->ClusterName(cluster));
    for (const Method method : results->info().options.methods) {
      if (method.kind != Method::Kind::kTree) continue;
      RETURN_IF_ERROR(RemoveAll(folder / TreeFileName(key, method)));
    }
  }
  rmdir((folder / kTreesFolder).c_str());  // Fails unless it is empty.
  return absl::OkStatus();
}

}  // namespace

absl::Status RemoveStudyFiles(const Path& folder) {
  if (access((folder / kResultsFileName).c_str(), F_OK) != 0) {
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(RemoveTrees(folder));
  for (const std::string& name : TableFileNames()) {
    RETURN_IF_ERROR(RemoveAll(folder / name));
  }
  RETURN_IF_ERROR(RemoveAll(folder / kReportFileName));
  return RemoveAll(folder / kResultsFileName);
}

}  // namespace docdyn
