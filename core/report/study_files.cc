#include "core/report/study_files.h"

#include <unistd.h>

#include <vector>

#include "core/base/status_macros.h"
#include "core/output/results_file.h"
#include "core/report/report.h"

namespace docdyn {

absl::Status RemoveStudyFiles(const Path& folder) {
  if (access((folder / kResultsFileName).c_str(), F_OK) != 0) {
    return absl::OkStatus();
  }
  const Path trees = folder / "trees";
  for (const Path& path :
       ListFolderDeeply(trees).value_or(std::vector<Path>())) {
    if (path.extension() == ".nwk") RETURN_IF_ERROR(RemoveAll(path));
  }
  rmdir(trees.c_str());
  for (const char* name :
       {"clusters.tsv", "comparisons.tsv", "evaluation.tsv", "groups.tsv",
        "rankings.tsv", "sentences.tsv", "summary.tsv", "timeline.tsv",
        "trees.tsv", kReportFileName, kResultsFileName}) {
    RETURN_IF_ERROR(RemoveAll(folder / name));
  }
  return absl::OkStatus();
}

}  // namespace docdyn
