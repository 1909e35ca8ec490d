#ifndef DOCDYN_CORE_BASE_FOLDER_WALK_H_
#define DOCDYN_CORE_BASE_FOLDER_WALK_H_

#include <filesystem>
#include <system_error>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "core/base/file.h"
#include "core/base/status_macros.h"
#include "core/base/stop.h"

namespace docdyn {

// Visits all that a folder holds, at any depth and in no set order, until an
// error. Unlike a list, it takes no memory for each entry.
inline absl::Status WalkFolder(
    const Path& folder, absl::FunctionRef<absl::Status(const Path&)> visit) {
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator entry(folder, error), end;
       !error && entry != end; entry.increment(error)) {
    StopIfRequested();
    RETURN_IF_ERROR(visit(entry->path()));
  }
  return FileError(error.value(), "list", folder);
}

}  // namespace docdyn

#endif  // DOCDYN_CORE_BASE_FOLDER_WALK_H_
