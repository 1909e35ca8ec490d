#ifndef DOCDYN_CORE_BASE_FILE_H_
#define DOCDYN_CORE_BASE_FILE_H_

// Files whose every error is a status that names the path. A full disk is
// RESOURCE_EXHAUSTED.

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace docdyn {

using Path = std::filesystem::path;

// "cannot `action` `path`", with the system's reason. Error number 0 is OK.
absl::Status FileError(int error_number, absl::string_view action,
                       const Path& path);

// An open file. The calls that take an offset may run concurrently.
class File {
 public:
  // `flags` and `mode` are those of open(2).
  static absl::StatusOr<File> Open(const Path& path, int flags,
                                   int mode = 0666);

  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  const Path& path() const { return path_; }
  int descriptor() const { return descriptor_; }
  absl::StatusOr<uint64_t> Size() const;

  // Fills `buffer`; a file that ends sooner is DATA_LOSS.
  absl::Status ReadAt(uint64_t offset, absl::Span<char> buffer) const;
  absl::Status WriteAt(uint64_t offset, absl::string_view bytes) const;

  // Writes `pieces` one after another, in few system calls.
  absl::Status GatherAt(uint64_t offset,
                        absl::Span<const absl::string_view> pieces) const;
  // Writes at the file's own position.
  absl::Status Write(absl::string_view bytes) const;

  absl::Status Truncate(uint64_t size) const;

  // Starts writing to the disk, so that a later Sync has little to wait for.
  void StartSync() const;
  absl::Status Sync() const;

  // Keeps other holders out until the file is closed, or its process dies. One
  // that is locked already is ABORTED; on a disk without locks, UNIMPLEMENTED.
  absl::Status Lock() const;

 private:
  File(Path path, int descriptor);
  absl::Status Error(absl::string_view action) const;

  Path path_;
  int descriptor_;
};

absl::StatusOr<std::string> ReadFile(const Path& path);

// Creates or overwrites a file in place, without syncing it.
absl::Status WriteFile(const Path& path, absl::string_view contents);

// Creates a folder and any missing parents.
absl::Status MakeFolder(const Path& path);

// Creates a new folder that only its owner can enter.
absl::Status MakePrivateFolder(const Path& path);

// Whether anything has this name, even a link that leads nowhere.
bool Exists(const Path& path);

// What a folder holds, sorted.
absl::StatusOr<std::vector<Path>> ListFolder(const Path& path);

// The same with all that its folders hold, at any depth.
absl::StatusOr<std::vector<Path>> ListFolderDeeply(const Path& path);

// Removes a file, or a folder with all that it holds, if it is there.
absl::Status RemoveAll(const Path& path);

}  // namespace docdyn

#endif  // DOCDYN_CORE_BASE_FILE_H_
