#include "coordinator/data_directory.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>

#include "absl/strings/str_cat.h"
#include "core/base/message.h"
#include "core/base/publish.h"
#include "core/base/status_macros.h"

namespace docdyn {
namespace {

constexpr absl::string_view kFormat = "docdyn data directory 1\n";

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

absl::StatusOr<JobRecord> JobFolder::Load() const {
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(record()));
  JobRecord parsed;
  if (!parsed.ParseFromString(bytes) || !parsed.job().has_create_time()) {
    return absl::DataLossError(absl::StrCat(record().string(), " is corrupt"));
  }
  return parsed;
}

absl::Status JobFolder::Save(const JobRecord& record) const {
  return PublishFile(this->record(), record.SerializeAsString());
}

absl::Status JobFolder::Tidy(v1::Job::State state) const {
  ASSIGN_OR_RETURN(const std::vector<Path> entries, ListFolder(path_));
  for (const Path& entry : entries) {
    const bool needed =
        entry == record() ||
        (entry == results() && state == v1::Job::STATE_SUCCEEDED);
    if (!needed) RETURN_IF_ERROR(RemoveAll(entry));
  }
  return absl::OkStatus();
}

absl::Status JobFolder::Remove() const {
  // The record goes first, so that a crash leaves no job without its files.
  RETURN_IF_ERROR(RemoveAll(record()));
  return RemoveAll(path_);
}

absl::StatusOr<DataDirectory> DataDirectory::Open(const Path& path) {
  const Path format = path / "FORMAT";
  if (std::error_code error; !std::filesystem::exists(format, error)) {
    RETURN_IF_ERROR(MakeFolder(path));
    RETURN_IF_ERROR(CheckUnused(path));
  }
  ASSIGN_OR_RETURN(File lock, File::Open(format, O_RDWR | O_CREAT));
  RETURN_IF_ERROR(lock.Lock());
  ASSIGN_OR_RETURN(const std::string version, ReadFile(format));
  if (!version.empty() && version != kFormat) {
    return absl::FailedPreconditionError(
        absl::StrCat(Quoted(path.string()), " has the format ", Quoted(version),
                     ", which needs a newer docdyn"));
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
  return DataDirectory(jobs, std::move(lock));
}

JobFolder DataDirectory::FolderOf(absl::string_view id) const {
  return JobFolder(jobs_ / std::string(id));
}

absl::StatusOr<std::vector<JobFolder>> DataDirectory::ListFolders() const {
  ASSIGN_OR_RETURN(const std::vector<Path> paths, ListFolder(jobs_));
  return std::vector<JobFolder>(paths.begin(), paths.end());
}

}  // namespace docdyn
