#ifndef DOCDYN_CORE_INPUT_FILE_SCOPE_H_
#define DOCDYN_CORE_INPUT_FILE_SCOPE_H_

#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/base/file.h"

namespace docdyn {

// The files that an input may refer to. An input may come from a stranger, and
// must not be able to pull the user's other files into a report.
class FileScope {
 public:
  // `folder` is the input's own, or empty if it has none, as a pipe does not.
  FileScope(const Path& folder, absl::Span<const Path> allowed_folders);

  // The real path of the regular file that `path` leads to, from `from`.
  absl::StatusOr<Path> Resolve(const Path& from, const Path& path) const;

 private:
  std::vector<Path> folders_;  // With no links in them.
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_FILE_SCOPE_H_
