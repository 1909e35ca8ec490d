#include "client/cli/staging.h"

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <utility>
#include <vector>

#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "core/base/message.h"
#include "core/base/publish.h"
#include "core/base/status_macros.h"
#include "core/output/results_file.h"
#include "core/report/study_files.h"

namespace docdyn::cli {
namespace {

constexpr char kScratchSuffix[] = ".docdyn-partial";

absl::Status CheckFolder(const Destination& destination) {
  const absl::StatusOr<std::vector<Path>> entries =
      ListFolder(destination.path);
  if (absl::IsNotFound(entries.status())) return absl::OkStatus();
  RETURN_IF_ERROR(entries.status());
  if (destination.overwrite) {
    const absl::Status status = ResultsFile::Open(destination.path).status();
    if (absl::IsNotFound(status)) return absl::OkStatus();
    return WithContext(
        status, "cannot tell which files to replace, so name another folder");
  }
  for (const Path& entry : *entries) {
    const Path name = entry.filename();
    if (name == kScratchSuffix || name == "lost+found") continue;
    return absl::AlreadyExistsError(absl::StrCat(
        Quoted(destination.path.string()), " already holds ",
        Quoted(name.string()), "; name another folder, or add --overwrite"));
  }
  return absl::OkStatus();
}

}  // namespace

Staging::Staging(Path destination, Kind kind)
    : destination_(std::move(destination)),
      kind_(kind),
      scratch_(kind == Kind::kFolder
                   ? destination_ / kScratchSuffix
                   : destination_.parent_path() /
                         absl::StrCat(".", destination_.filename().string(),
                                      kScratchSuffix)) {}

absl::StatusOr<std::unique_ptr<Staging>> Staging::Create(
    const Destination& destination, Kind kind) {
  RETURN_IF_ERROR(kind == Kind::kFolder ? CheckFolder(destination)
                                        : destination.CheckFile());
  auto staging = absl::WrapUnique(new Staging(destination.path, kind));
  RETURN_IF_ERROR(staging->Claim());
  return staging;
}

Staging::~Staging() {
  if (on_interrupt_) Discard();
}

absl::Status Staging::Claim() {
  made_destination_ =
      kind_ == Kind::kFolder && access(destination_.c_str(), F_OK) != 0;
  RETURN_IF_ERROR(MakeFolder(scratch_));
  ASSIGN_OR_RETURN(lock_, File::Open(scratch_ / "lock", O_RDWR | O_CREAT));
  // The lock only guards against a slip, so a disk without locks will do.
  if (absl::IsAborted(lock_->Lock())) {
    return absl::AbortedError(absl::StrCat("another command is writing ",
                                           Quoted(destination_.string())));
  }
  on_interrupt_.emplace([this] { Discard(); });
  ASSIGN_OR_RETURN(const std::vector<Path> leftovers, ListFolder(scratch_));
  for (const Path& path : leftovers) {
    if (path != lock_->path()) RETURN_IF_ERROR(RemoveAll(path));
  }
  return absl::OkStatus();
}

absl::Status Staging::Publish() const {
  return Uninterrupted([this] { return MoveResults(); });
}

absl::Status Staging::MoveResults() const {
  if (kind_ == Kind::kFile) {
    RETURN_IF_ERROR(Rename(results() / kResultsFileName, destination_));
    return SyncName(destination_);
  }
  RETURN_IF_ERROR(RemoveStudyFiles(destination_));
  ASSIGN_OR_RETURN(const std::vector<Path> paths, ListFolderDeeply(results()));
  for (const Path& path : paths) {
    const Path target = destination_ / path.lexically_relative(results());
    std::error_code error;
    RETURN_IF_ERROR(std::filesystem::is_directory(path, error)
                        ? MakeFolder(target)
                        : Rename(path, target));
  }
  return SyncName(scratch_);
}

void Staging::Discard() const {
  // After an interrupt, the command may still be adding files.
  constexpr int kAttempts = 5;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    if (RemoveAll(scratch_).ok()) break;
  }
  // This fails, as it should, if the results are in it.
  if (made_destination_) rmdir(destination_.c_str());
}

}  // namespace docdyn::cli
