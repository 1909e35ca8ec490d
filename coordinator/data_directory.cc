#include "coordinator/data_directory.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <stop_token>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"
#include "core/base/digest.h"
#include "core/base/message.h"
#include "core/base/publish.h"
#include "core/base/status_macros.h"

namespace docdyn {
namespace {

constexpr absl::string_view kFormat = "docdyn data directory 1\n";

// Many disks of large clusters have no locks. There, a coordinator holds a
// lease: it keeps setting FORMAT's time of modification to the present.
constexpr absl::Duration kLeaseRenewal = absl::Milliseconds(500);
constexpr absl::Duration kLeaseTerm = absl::Seconds(10);

absl::StatusOr<absl::Time> LastRenewal(const Path& format) {
  // Opening it anew gets past a network file system's cache.
  ASSIGN_OR_RETURN(const File file, File::Open(format, O_RDONLY));
  struct stat facts{};
  if (fstat(file.descriptor(), &facts) != 0) {
    return FileError(errno, "examine", format);
  }
  return absl::TimeFromTimespec(facts.st_mtim);
}

absl::Status AwaitEndOfLease(const Path& format) {
  ASSIGN_OR_RETURN(const absl::Time first, LastRenewal(format));
  const absl::Time end = std::min(first, absl::Now()) + kLeaseTerm;
  while (absl::Now() < end) {
    absl::SleepFor(kLeaseRenewal / 5);
    ASSIGN_OR_RETURN(const absl::Time latest, LastRenewal(format));
    if (latest < first) break;  // It was given up.
    if (latest > first) {
      return absl::AbortedError(Quoted(format.string()) +
                                " is in use by another process");
    }
  }
  return absl::OkStatus();
}

void HoldLease(const std::stop_token& stop, int descriptor) {
  const auto stamp = [descriptor](absl::Time time) {
    const std::array times = {absl::ToTimespec(time), absl::ToTimespec(time)};
    futimens(descriptor, times.data());
  };
  absl::Notification stopped;
  const std::stop_callback wake(stop, [&] { stopped.Notify(); });
  do {
    stamp(absl::Now());
  } while (!stopped.WaitForNotificationWithTimeout(kLeaseRenewal));
  stamp(absl::Now() - kLeaseTerm);
}

// A new volume holds only lost+found.
absl::Status CheckUnused(const Path& path) {
  ASSIGN_OR_RETURN(const std::vector<Path> entries, ListFolder(path));
  for (const Path& entry : entries) {
    if (entry.filename() == "lost+found") continue;
    return absl::FailedPreconditionError(absl::StrCat(
        Quoted(path.string()), " is not a docdyn data directory, and holds ",
        Quoted(entry.filename().string()), "; name a new or empty one"));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status JobFolder::Create() const {
  RETURN_IF_ERROR(MakePrivateFolder(path_));
  return WriteFile(unwanted(), "");
}

bool JobFolder::IsRubbish() const {
  std::error_code error;
  return absl::IsNotFound(Load().status()) &&
         (Exists(unwanted()) || std::filesystem::is_empty(path_, error));
}

absl::StatusOr<JobRecord> JobFolder::Load() const {
  constexpr size_t kChecksumFieldBytes = 9;
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(record()));
  JobRecord parsed;
  if (!parsed.ParseFromString(bytes) || !parsed.job().has_create_time() ||
      (parsed.has_checksum() &&
       parsed.checksum() !=
           Checksum(bytes.substr(0, bytes.size() - kChecksumFieldBytes)))) {
    return absl::DataLossError(absl::StrCat(record().string(), " is corrupt"));
  }
  parsed.clear_checksum();
  return parsed;
}

absl::Status JobFolder::Save(const JobRecord& record) const {
  const std::string bytes = record.SerializeAsString();
  JobRecord last_field;
  last_field.set_checksum(Checksum(bytes));
  RETURN_IF_ERROR(
      PublishFile(this->record(), bytes + last_field.SerializeAsString()));
  RemoveAll(unwanted()).IgnoreError();
  return absl::OkStatus();
}

absl::Status JobFolder::Tidy(v1::Job::State state) const {
  if (state == v1::Job::STATE_FAILED) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::vector<Path> entries, ListFolder(path_));
  for (const Path& entry : entries) {
    const bool needed =
        entry == record() || (state == v1::Job::STATE_SUCCEEDED &&
                              (entry == results() || entry == result_list()));
    if (!needed) RETURN_IF_ERROR(RemoveAll(entry));
  }
  return absl::OkStatus();
}

absl::Status JobFolder::Remove() const {
  // In this order, a crash leaves either a whole job or rubbish.
  if (Exists(record())) RETURN_IF_ERROR(Rename(record(), unwanted()));
  for (const Path& part : {results(), result_list(), documents(), journal()}) {
    RETURN_IF_ERROR(RemoveAll(part));
  }
  return RemoveAll(path_);
}

absl::StatusOr<DataDirectory> DataDirectory::Open(const Path& path) {
  const Path format = path / "FORMAT";
  if (std::error_code error; !std::filesystem::exists(format, error)) {
    RETURN_IF_ERROR(MakeFolder(path));
    RETURN_IF_ERROR(CheckUnused(path));
  }
  ASSIGN_OR_RETURN(File lock, File::Open(format, O_RDWR | O_CREAT));
  absl::Status locked = lock.Lock();
  if (absl::IsAborted(locked)) return locked;
  // On SMB a lock keeps out even this process's other descriptors.
  ASSIGN_OR_RETURN(const uint64_t size, lock.Size());
  std::string version(std::min<uint64_t>(size, 100), '\0');
  RETURN_IF_ERROR(lock.ReadAt(0, absl::MakeSpan(version)));
  if (!version.empty() && version != kFormat) {
    return absl::FailedPreconditionError(
        absl::StrCat(Quoted(path.string()), " has the format ", Quoted(version),
                     ", which needs a newer docdyn"));
  }
  std::jthread lease;
  if (!locked.ok()) {
    if (!version.empty()) RETURN_IF_ERROR(AwaitEndOfLease(format));
    lease = std::jthread(HoldLease, lock.descriptor());
  }
  const Path jobs = path / "jobs";
  if (mkdir(jobs.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
    return FileError(errno, "create", jobs);
  }
  if (version.empty()) {
    RETURN_IF_ERROR(lock.Write(kFormat));
    RETURN_IF_ERROR(lock.Sync());
    RETURN_IF_ERROR(SyncName(format));
  }
  return DataDirectory(jobs, std::move(lock), std::move(lease));
}

JobFolder DataDirectory::FolderOf(absl::string_view id) const {
  return JobFolder(jobs_ / std::string(id));
}

absl::StatusOr<std::vector<JobFolder>> DataDirectory::ListFolders() const {
  ASSIGN_OR_RETURN(const std::vector<Path> paths, ListFolder(jobs_));
  return std::vector<JobFolder>(paths.begin(), paths.end());
}

}  // namespace docdyn
