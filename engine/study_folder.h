#ifndef DOCDYN_ENGINE_STUDY_FOLDER_H_
#define DOCDYN_ENGINE_STUDY_FOLDER_H_

#include <memory>

#include "absl/status/statusor.h"
#include "core/base/file.h"
#include "core/output/study.h"

namespace docdyn {

// Writes every file of a study into `folder`, which is emptied first and synced
// at the end. A study of distances only gets results.h5 alone. The same results
// give the same bytes. A full disk is RESOURCE_EXHAUSTED.
absl::StatusOr<std::unique_ptr<ResultSink>> MakeStudyFolder(
    const Path& folder, const StudyInfo& info);

}  // namespace docdyn

#endif  // DOCDYN_ENGINE_STUDY_FOLDER_H_
