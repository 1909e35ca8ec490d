#ifndef DOCDYN_CORE_REPORT_STUDY_FILES_H_
#define DOCDYN_CORE_REPORT_STUDY_FILES_H_

#include <vector>

#include "absl/status/status.h"
#include "core/base/file.h"

namespace docdyn {

// What a StudyWriter wrote into `folder`, as its results.h5 tells; nothing if
// that cannot be read.
std::vector<Path> ListStudyFiles(const Path& folder);

// Removes those, so that none is taken for part of a later study.
absl::Status RemoveStudyFiles(const Path& folder);

}  // namespace docdyn

#endif  // DOCDYN_CORE_REPORT_STUDY_FILES_H_
