#ifndef DOCDYN_CORE_REPORT_STUDY_FILES_H_
#define DOCDYN_CORE_REPORT_STUDY_FILES_H_

#include "absl/status/status.h"
#include "core/base/file.h"

namespace docdyn {

// Removes what a StudyWriter wrote into `folder`, so that none of it is taken
// for part of a later study. Other files stay.
absl::Status RemoveStudyFiles(const Path& folder);

}  // namespace docdyn

#endif  // DOCDYN_CORE_REPORT_STUDY_FILES_H_
