#include "client/cli/staging.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <iostream>
#include <string>
#include <system_error>

#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "core/base/message.h"
#include "core/base/publish.h"
#include "core/base/status_macros.h"
#include "core/output/results_file.h"
#include "rpc/token.h"

namespace docdyn::cli {
namespace {

constexpr char kHiddenSuffix[] = ".docdyn-partial";

bool IsFolder(const Destination& destination) {
  return destination.kind == Destination::Kind::kFolder;
}

Path FolderOf(const Destination& destination) {
  return IsFolder(destination) ? destination.path
                               : destination.path.parent_path();
}

Path HiddenFolderOf(const Destination& destination) {
  const Path& path = destination.path;
  if (IsFolder(destination)) return path / kHiddenSuffix;
  return path.parent_path() / ("." + path.filename().string() + kHiddenSuffix);
}

Path NoticeOf(const Destination& destination) {
  return IsFolder(destination) ? destination.path / "RESULTS-INCOMPLETE"
                               : Path(destination.path) += "-INCOMPLETE";
}

absl::StatusOr<Inventory> FindEarlierInFolder(const Destination& destination) {
  const absl::StatusOr<std::vector<Path>> entries =
      ListFolder(destination.path);
  if (absl::IsNotFound(entries.status())) return Inventory();
  RETURN_IF_ERROR(entries.status());
  if (destination.overwrite) return FindOwnFiles(destination.path);
  for (const Path& entry : *entries) {
    const Path name = entry.filename();
    // `rm DIR/*` leaves the inventory behind.
    if (name == kHiddenSuffix || name == kInventoryName ||
        name == "lost+found") {
      continue;
    }
    return absl::AlreadyExistsError(absl::StrCat(
        Quoted(destination.path.string()), " already holds ",
        Quoted(name.string()), "; name another folder, or add --overwrite"));
  }
  return Inventory();
}

absl::Status CheckReplaceable(const Path& path, bool overwrite) {
  std::error_code ignored;
  const char* problem = nullptr;
  if (!is_regular_file(std::filesystem::symlink_status(path, ignored))) {
    problem = " is not a plain file; name one with --out";
  } else if (!IsOwnKindOfFile(path)) {
    problem = " is not a file that docdyn wrote; move it, or name another";
  } else if (!overwrite) {
    problem = " already exists; name another file, or add --overwrite";
  }
  if (problem == nullptr) return absl::OkStatus();
  return absl::AlreadyExistsError(Quoted(path.string()) + problem);
}

// What the command is to replace. Lone files come without their checksums.
absl::StatusOr<Inventory> FindEarlier(const Destination& destination) {
  if (IsFolder(destination)) return FindEarlierInFolder(destination);
  Inventory earlier;
  for (const Path& path : {destination.path, destination.companion}) {
    if (!Exists(path)) continue;
    RETURN_IF_ERROR(CheckReplaceable(path, destination.overwrite));
    earlier[path.filename()] = 0;
  }
  return earlier;
}

// The same for all the names and links of one file.
std::optional<std::pair<dev_t, ino_t>> IdentityOf(const Path& path) {
  struct stat facts{};
  if ((path == "-" ? fstat(STDIN_FILENO, &facts)
                   : stat(path.c_str(), &facts)) != 0) {
    return std::nullopt;
  }
  return std::pair(facts.st_dev, facts.st_ino);
}

}  // namespace

Staging::Staging(Destination destination)
    : destination_(std::move(destination)),
      folder_(FolderOf(destination_)),
      hidden_(HiddenFolderOf(destination_)),
      draft_(hidden_ / RandomName()),
      scratch_(hidden_ / RandomName()),
      replacement_(folder_, NoticeOf(destination_), draft_) {}

absl::StatusOr<std::unique_ptr<Staging>> Staging::Create(
    const Destination& destination) {
  auto staging = absl::WrapUnique(new Staging(destination));
  RETURN_IF_ERROR(staging->Lock());
  RETURN_IF_ERROR(Uninterrupted([&] { return staging->Prepare(); }));
  return staging;
}

absl::Status Staging::Check(const Destination& destination) {
  return FindEarlier(destination).status();
}

Staging::~Staging() {
  if (!on_interrupt_) return;
  Uninterrupted([this] {
    Discard();
    return absl::OkStatus();
  }).IgnoreError();
}

absl::Status Staging::Lock() {
  if (IsFolder(destination_)) {
    for (Path path = folder_; path.has_relative_path() && !Exists(path);
         path = path.parent_path()) {
      made_.push_back(path);
    }
    RETURN_IF_ERROR(MakeFolder(folder_));
  }
  if (mkdir(hidden_.c_str(), 0777) != 0 && errno != EEXIST) {
    const int error = errno;
    RETURN_IF_ERROR(Check(destination_));
    return FileError(error, "write into", folder_.empty() ? "." : folder_);
  }
  // All else in it is about to be removed.
  if (std::error_code ignored; std::filesystem::is_symlink(hidden_, ignored)) {
    return FileError(ENOTDIR, "write into", hidden_);
  }
  ASSIGN_OR_RETURN(lock_, File::Open(hidden_ / "lock", O_RDWR | O_CREAT));
  if (absl::IsAborted(lock_->Lock())) {
    return absl::AbortedError(absl::StrCat("another command is writing ",
                                           Quoted(destination_.path.string())));
  }
  on_interrupt_.emplace([this] { Discard(); });
  return absl::OkStatus();
}

absl::Status Staging::Prepare() {
  RETURN_IF_ERROR(replacement_.Undo());
  if (Exists(draft_)) {
    std::cerr << "docdyn: " << Quoted(destination_.path.string())
              << " was left incomplete, and has been put back as it was\n";
  }
  ASSIGN_OR_RETURN(const Inventory earlier, FindEarlier(destination_));
  for (const auto& [name, checksum] : earlier) {
    if (const auto identity = IdentityOf(folder_ / "." / name)) {
      to_replace_.insert(*identity);
    }
  }
  ASSIGN_OR_RETURN(const std::vector<Path> leftovers, ListFolder(hidden_));
  for (const Path& path : leftovers) {
    if (path != lock_->path()) RETURN_IF_ERROR(RemoveAll(path));
  }
  RETURN_IF_ERROR(MakePrivateFolder(scratch_));
  return replacement_.Prepare();
}

absl::Status Staging::CheckInput(const Path& input) const {
  if (to_replace_.empty()) return absl::OkStatus();
  std::error_code ignored;
  const Path file = std::filesystem::is_directory(input, ignored)
                        ? input / kResultsFileName
                        : input;
  const auto identity = IdentityOf(file);
  if (!identity || !to_replace_.contains(*identity)) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      Quoted(file.string()), " is an input; give --out another name"));
}

InputOptions Staging::Guard(InputOptions options) const {
  options.before_reading = [this](const Path& path) {
    return CheckInput(path);
  };
  return options;
}

absl::Status Staging::Publish() {
  return Uninterrupted([this] {
    absl::Status status = MoveResults();
    std::error_code missing;
    keep_results_ = !status.ok() && !absl::IsAborted(status) &&
                    !std::filesystem::is_empty(results(), missing) && !missing;
    if (!keep_results_) return status;
    return absl::Status(
        status.code(),
        absl::StrCat(status.message(), ". Until the next run, the new results ",
                     "are in ", results().string()));
  });
}

absl::Status Staging::Publish(absl::string_view contents) {
  RETURN_IF_ERROR(WriteFile(file(), contents));
  RETURN_IF_ERROR(SyncAll(file()));
  return Publish();
}

absl::Status Staging::MoveResults() const {
  if (destination_.kind == Destination::Kind::kResultsFile) {
    RETURN_IF_ERROR(Rename(results() / kResultsFileName, file()));
  }
  Inventory fresh = {{destination_.path.filename(), 0}};
  if (IsFolder(destination_) || !destination_.companion.empty()) {
    ASSIGN_OR_RETURN(fresh, TakeInventory(results()));
  }
  if (IsFolder(destination_)) {
    const Path list = results() / kInventoryName;
    RETURN_IF_ERROR(SaveInventory(results(), fresh));
    RETURN_IF_ERROR(SyncAll(list));
    ASSIGN_OR_RETURN(fresh[kInventoryName], ChecksumFile(list));
  }
  // The destination may have changed while the work went on. Other files that
  // have come into a folder, such as a log, need no --overwrite.
  Inventory earlier;
  if (destination_.overwrite || !IsFolder(destination_)) {
    ASSIGN_OR_RETURN(earlier, FindEarlier(destination_));
  } else if (Exists(folder_ / kInventoryName)) {
    earlier[kInventoryName] = 0;
  }
  return replacement_.Apply(earlier, fresh);
}

void Staging::Discard() {
  if (!lock_) return;
  // After an interrupt, the command may still be adding files.
  constexpr int kAttempts = 5;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    if (RemoveAll(scratch_).ok() && (keep_results_ || RemoveAll(draft_).ok())) {
      break;
    }
  }
  // NFS keeps a removed file in its folder for as long as it is open.
  const Path lock = lock_->path();
  lock_.reset();
  unlink(lock.c_str());
  // These fail, as they should, on a folder that holds anything.
  rmdir(hidden_.c_str());
  for (const Path& folder : made_) rmdir(folder.c_str());
}

}  // namespace docdyn::cli
