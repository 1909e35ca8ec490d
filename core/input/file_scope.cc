#include "core/input/file_scope.h"

#include <algorithm>
#include <filesystem>
#include <system_error>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"

namespace docdyn {

FileScope::FileScope(const Path& folder,
                     absl::Span<const Path> allowed_folders) {
  folders_.assign(allowed_folders.begin(), allowed_folders.end());
  folders_.push_back(folder);
  for (Path& allowed : folders_) {
    std::error_code ignored;
    allowed = std::filesystem::canonical(allowed, ignored);
  }
  std::erase(folders_, Path());  // Those that do not exist.
}

absl::StatusOr<Path> FileScope::Resolve(const Path& from,
                                        const Path& path) const {
  if (absl::StrContains(path.native(), '\0')) {
    return absl::InvalidArgumentError(
        absl::StrCat(Quoted(path.native()), " is not a path"));
  }
  std::error_code error;
  Path real = std::filesystem::canonical(from / path, error);
  RETURN_IF_ERROR(FileError(error.value(), "open", from / path));
  if (std::ranges::none_of(folders_, [&](const Path& folder) {
        return std::mismatch(folder.begin(), folder.end(), real.begin(),
                             real.end())
                   .first == folder.end();
      })) {
    return absl::PermissionDeniedError(
        absl::StrCat(Quoted(path.native()),
                     " leads outside the input's folder; if you trust it, say "
                     "--allow-folder ",
                     Quoted(real.parent_path().native())));
  }
  if (!std::filesystem::is_regular_file(real, error)) {
    return absl::InvalidArgumentError(
        absl::StrCat(Quoted(path.native()), " is not a regular file"));
  }
  return real;
}

}  // namespace docdyn
