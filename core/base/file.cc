#include "core/base/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"

namespace docdyn {
namespace {

template <typename Iterator>
absl::StatusOr<std::vector<Path>> ListEntries(const Path& folder) {
  std::vector<Path> paths;
  std::error_code error;
  for (Iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    paths.push_back(entry->path());
  }
  if (error) return FileError(error.value(), "list", folder);
  std::ranges::sort(paths, {}, &Path::native);
  return paths;
}

}  // namespace

absl::Status FileError(int error_number, absl::string_view action,
                       const Path& path) {
  if (error_number == 0) return absl::OkStatus();
  const absl::Status status = absl::ErrnoToStatus(
      error_number,
      absl::StrCat("cannot ", action, " ", Quoted(path.string())));
  // A limit on file size is a quota like any other.
  return error_number == EFBIG ? absl::ResourceExhaustedError(status.message())
                               : status;
}

absl::StatusOr<File> File::Open(const Path& path, int flags, int mode) {
  const int descriptor =
      TEMP_FAILURE_RETRY(open(path.c_str(), flags | O_CLOEXEC, mode));
  if (descriptor < 0) return FileError(errno, "open", path);
  return File(path, descriptor);
}

File::File(Path path, int descriptor)
    : path_(std::move(path)), descriptor_(descriptor) {}

File::File(File&& other) noexcept
    : path_(std::move(other.path_)),
      descriptor_(std::exchange(other.descriptor_, -1)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(path_, other.path_);
  std::swap(descriptor_, other.descriptor_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

absl::Status File::Error(absl::string_view action) const {
  return FileError(errno, action, path_);
}

absl::StatusOr<uint64_t> File::Size() const {
  struct stat facts{};
  if (fstat(descriptor_, &facts) != 0) return Error("examine");
  return facts.st_size;
}

absl::Status File::ReadAt(uint64_t offset, absl::Span<char> buffer) const {
  while (!buffer.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(
        pread(descriptor_, buffer.data(), buffer.size(), offset));
    if (count < 0) return Error("read");
    if (count == 0) {
      return absl::DataLossError(
          absl::StrCat(Quoted(path_.string()), " ends too soon"));
    }
    buffer.remove_prefix(count);
    offset += count;
  }
  return absl::OkStatus();
}

absl::Status File::WriteAt(uint64_t offset, absl::string_view bytes) const {
  return GatherAt(offset, {bytes});
}

absl::Status File::GatherAt(uint64_t offset,
                            absl::Span<const absl::string_view> pieces) const {
  std::vector<iovec> vectors;
  for (const absl::string_view piece : pieces) {
    if (piece.empty()) continue;
    vectors.push_back({const_cast<char*>(piece.data()), piece.size()});
  }
  for (absl::Span<iovec> rest = absl::MakeSpan(vectors); !rest.empty();) {
    ssize_t count = TEMP_FAILURE_RETRY(
        pwritev(descriptor_, rest.data(),
                std::min<size_t>(rest.size(), IOV_MAX), offset));
    if (count < 0) return Error("write");
    offset += count;
    while (count > 0) {
      iovec& first = rest.front();
      const size_t done = std::min<size_t>(count, first.iov_len);
      first = {static_cast<char*>(first.iov_base) + done, first.iov_len - done};
      count -= done;
      if (first.iov_len == 0) rest.remove_prefix(1);
    }
  }
  return absl::OkStatus();
}

absl::Status File::Write(absl::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count =
        TEMP_FAILURE_RETRY(write(descriptor_, bytes.data(), bytes.size()));
    if (count < 0) return Error("write");
    bytes.remove_prefix(count);
  }
  return absl::OkStatus();
}

absl::Status File::Truncate(uint64_t size) const {
  return ftruncate(descriptor_, size) == 0 ? absl::OkStatus()
                                           : Error("truncate");
}

void File::StartSync() const {
  sync_file_range(descriptor_, 0, 0, SYNC_FILE_RANGE_WRITE);
}

absl::Status File::Sync() const {
  return fsync(descriptor_) == 0 ? absl::OkStatus() : Error("sync");
}

absl::Status File::Lock() const {
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return absl::OkStatus();
  // Each such file system has its own error number.
  if (errno != EWOULDBLOCK)
    return absl::UnimplementedError(Error("lock").message());
  return absl::AbortedError(
      absl::StrCat(Quoted(path_.string()), " is in use by another process"));
}

absl::StatusOr<std::string> ReadFile(const Path& path) {
  ASSIGN_OR_RETURN(const File file, File::Open(path, O_RDONLY));
  ASSIGN_OR_RETURN(const uint64_t size, file.Size());
  std::string contents;
  contents.reserve(size);  // Only a hint: pipes and /proc report no size.
  std::array<char, size_t{1} << 16> buffer;
  while (true) {
    const ssize_t count = TEMP_FAILURE_RETRY(
        read(file.descriptor(), buffer.data(), buffer.size()));
    if (count < 0) return FileError(errno, "read", path);
    if (count == 0) return contents;
    contents.append(buffer.data(), count);
  }
}

absl::Status WriteFile(const Path& path, absl::string_view contents) {
  ASSIGN_OR_RETURN(const File file,
                   File::Open(path, O_WRONLY | O_CREAT | O_TRUNC));
  return file.Write(contents);
}

absl::Status MakeFolder(const Path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  return FileError(error.value(), "create the folder", path);
}

absl::Status MakePrivateFolder(const Path& path) {
  return FileError(mkdir(path.c_str(), 0700) == 0 ? 0 : errno,
                   "create the folder", path);
}

bool Exists(const Path& path) {
  struct stat facts{};
  return lstat(path.c_str(), &facts) == 0;
}

absl::StatusOr<std::vector<Path>> ListFolder(const Path& path) {
  return ListEntries<std::filesystem::directory_iterator>(path);
}

absl::StatusOr<std::vector<Path>> ListFolderDeeply(const Path& path) {
  return ListEntries<std::filesystem::recursive_directory_iterator>(path);
}

absl::Status RemoveAll(const Path& path) {
  std::error_code error;
  std::filesystem::remove_all(path, error);
  return FileError(error.value(), "remove", path);
}

}  // namespace docdyn
