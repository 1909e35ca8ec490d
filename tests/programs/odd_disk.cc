// Preloaded into a program, this makes its disk behave as others do. Variables
// of the environment choose how:
//
//   ODD_DISK_KILL_AT=N   the Nth rename is never made: the process is killed
//   ODD_DISK_FAIL_AT=N   the Nth rename fails
//   ODD_DISK_SYNCS=N     each fsync after the Nth fails
//   ODD_DISK_NO_LOCKS=E  flock fails with error number E
//   ODD_DISK_NFS=1       a removed file keeps a hidden name while it is open
//   ODD_DISK_SMB=1       a locked file can be read only through its lock

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <string>

namespace {

constexpr int kMostDescriptors = 64;

std::atomic<int> locked_descriptor = -1;

int Setting(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? 0 : std::stoi(value);
}

std::string PathOf(int descriptor) {
  std::array<char, PATH_MAX> path{};
  const std::string link = "/proc/self/fd/" + std::to_string(descriptor);
  return readlink(link.c_str(), path.data(), path.size()) < 0 ? ""
                                                              : path.data();
}

// The descriptor by which this process has a regular file open, or -1.
int DescriptorOf(int folder, const char* name) {
  struct stat wanted{};
  if (fstatat(folder, name, &wanted, 0) != 0 || !S_ISREG(wanted.st_mode)) {
    return -1;
  }
  for (int descriptor = 0; descriptor < kMostDescriptors; ++descriptor) {
    struct stat facts{};
    if (fstat(descriptor, &facts) == 0 && facts.st_dev == wanted.st_dev &&
        facts.st_ino == wanted.st_ino) {
      return descriptor;
    }
  }
  return -1;
}

int RealRename(const char* from, const char* to) {
  return syscall(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, 0);
}

}  // namespace

// NOLINTBEGIN(readability-*): the C library names these, and their arguments.
extern "C" {

int rename(const char* from, const char* to) noexcept {
  static std::atomic<int> count = 0;
  const int number = ++count;
  if (number == Setting("ODD_DISK_KILL_AT")) kill(getpid(), SIGKILL);
  if (number != Setting("ODD_DISK_FAIL_AT")) return RealRename(from, to);
  errno = EIO;
  return -1;
}

int fsync(int descriptor) {
  static std::atomic<int> count = 0;
  const int most = Setting("ODD_DISK_SYNCS");
  if (most == 0 || ++count <= most) return syscall(SYS_fsync, descriptor);
  errno = EIO;
  return -1;
}

// C++ cannot give a function the name of <fcntl.h>'s struct without hiding it.
int LockFile(int descriptor, int operation) __asm__("flock");
int LockFile(int descriptor, int operation) {
  locked_descriptor = descriptor;
  const int error = Setting("ODD_DISK_NO_LOCKS");
  if (error == 0) return syscall(SYS_flock, descriptor, operation);
  errno = error;
  return -1;
}

ssize_t read(int descriptor, void* buffer, size_t size) {
  if (Setting("ODD_DISK_SMB") && locked_descriptor >= 0 &&
      descriptor != locked_descriptor &&
      PathOf(descriptor) == PathOf(locked_descriptor)) {
    errno = EACCES;
    return -1;
  }
  return syscall(SYS_read, descriptor, buffer, size);
}

int unlinkat(int folder, const char* name, int flags) noexcept {
  const int held = Setting("ODD_DISK_NFS") ? DescriptorOf(folder, name) : -1;
  if (held < 0) return syscall(SYS_unlinkat, folder, name, flags);
  const std::string path = PathOf(held);
  if (!path.ends_with(".nfs")) {
    return RealRename(path.c_str(), (path + ".nfs").c_str());
  }
  errno = EBUSY;
  return -1;
}

int unlink(const char* path) noexcept { return unlinkat(AT_FDCWD, path, 0); }

int remove(const char* path) noexcept {
  const int result = unlink(path);
  return result != 0 && errno == EISDIR ? rmdir(path) : result;
}

int close(int descriptor) {
  if (Setting("ODD_DISK_NFS")) {
    const std::string path = PathOf(descriptor);
    if (path.ends_with(".nfs"))
      syscall(SYS_unlinkat, AT_FDCWD, path.c_str(), 0);
  }
  return syscall(SYS_close, descriptor);
}
}
// NOLINTEND(readability-*)
