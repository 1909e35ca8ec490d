#include "core/base/publish.h"

#include <fcntl.h>
#include <unistd.h>

#include <system_error>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"

namespace docdyn {
namespace {

absl::Status SyncOne(const Path& path) {
  ASSIGN_OR_RETURN(const File file, File::Open(path, O_RDONLY));
  return file.Sync();
}

}  // namespace

absl::Status SyncAll(const Path& path) {
  std::vector<Path> paths;
  if (std::error_code error; std::filesystem::is_directory(path, error)) {
    ASSIGN_OR_RETURN(paths, ListFolderDeeply(path));
  }
  // With every write under way first, the files share one journal commit.
  for (const Path& inner : paths) {
    ASSIGN_OR_RETURN(const File file, File::Open(inner, O_RDONLY));
    file.StartSync();
  }
  for (const Path& inner : paths) RETURN_IF_ERROR(SyncOne(inner));
  return SyncOne(path);
}

absl::Status SyncName(const Path& path) {
  return SyncOne(path.has_parent_path() ? path.parent_path() : ".");
}

absl::Status Rename(const Path& from, const Path& to) {
  std::error_code error;
  std::filesystem::rename(from, to, error);
  return FileError(error.value(), "create", to);
}

absl::Status PublishFile(const Path& path,
                         absl::FunctionRef<absl::Status(const Path&)> write) {
  const Path partial = absl::StrCat(path.string(), ".partial-", getpid());
  const absl::Cleanup remove_partial = [&] { unlink(partial.c_str()); };
  RETURN_IF_ERROR(write(partial));
  RETURN_IF_ERROR(SyncOne(partial));
  RETURN_IF_ERROR(Rename(partial, path));
  return SyncName(path);
}

absl::Status PublishFile(const Path& path, absl::string_view contents) {
  return PublishFile(
      path, [&](const Path& partial) { return WriteFile(partial, contents); });
}

}  // namespace docdyn
