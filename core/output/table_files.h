#ifndef DOCDYN_CORE_OUTPUT_TABLE_FILES_H_
#define DOCDYN_CORE_OUTPUT_TABLE_FILES_H_

#include <memory>

#include "core/base/file.h"
#include "core/output/study.h"

namespace docdyn {

// Writes a study's TSV files and trees/ into `folder`.
std::unique_ptr<ResultSink> MakeTableFiles(const Path& folder, StudyInfo info);

}  // namespace docdyn

#endif  // DOCDYN_CORE_OUTPUT_TABLE_FILES_H_
