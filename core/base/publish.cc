#include "core/base/publish.h"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "core/base/folder_walk.h"
#include "core/base/status_macros.h"

namespace docdyn {
namespace {

absl::Status SyncOne(const Path& path) {
  ASSIGN_OR_RETURN(const File file, File::Open(path, O_RDONLY));
  return file.Sync();
}

// Gives `path` the access control list of `model`, or none if that has none.
bool CopyAccessList(const Path& path, const Path& model) {
  constexpr char kAttribute[] = "system.posix_acl_access";
  std::array<char, XATTR_SIZE_MAX> list;
  const ssize_t size =
      getxattr(model.c_str(), kAttribute, list.data(), list.size());
  if (size >= 0) {
    return setxattr(path.c_str(), kAttribute, list.data(), size, 0) == 0;
  }
  return removexattr(path.c_str(), kAttribute) == 0 || errno == ENODATA ||
         errno == ENOTSUP;
}

}  // namespace

absl::Status SyncAll(const Path& path) {
  // Past this, it is quicker to sync the whole disk once, others' files too.
  constexpr size_t kMostSyncs = 500;
  std::vector<Path> paths;
  if (std::error_code error; std::filesystem::is_directory(path, error)) {
    RETURN_IF_ERROR(WalkFolder(path, [&](const Path& inner) {
      if (paths.size() <= kMostSyncs) paths.push_back(inner);
      return absl::OkStatus();
    }));
  }
  if (paths.size() > kMostSyncs) {
    ASSIGN_OR_RETURN(const File folder, File::Open(path, O_RDONLY));
    return FileError(syncfs(folder.descriptor()) == 0 ? 0 : errno, "sync",
                     path);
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

absl::Status LimitAccess(const Path& path, const Path& model) {
  struct stat facts{};
  struct stat limits{};
  if (stat(path.c_str(), &facts) != 0) return FileError(errno, "examine", path);
  if (stat(model.c_str(), &limits) != 0) {
    return FileError(errno, "examine", model);
  }
  mode_t mode = facts.st_mode & limits.st_mode & ACCESSPERMS;
  const bool same_group = facts.st_gid == limits.st_gid ||
                          chown(path.c_str(), -1, limits.st_gid) == 0;
  if (!same_group || !CopyAccessList(path, model)) mode &= S_IRWXU;
  // Some disks have one mode for all files, and refuse even to set that.
  if (chmod(path.c_str(), mode) == 0 || mode == (facts.st_mode & ACCESSPERMS)) {
    return absl::OkStatus();
  }
  return FileError(errno, "set the permissions of", path);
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
