#include "client/cli/replacement.h"

#include <unistd.h>

#include <filesystem>
#include <ranges>
#include <set>
#include <string>
#include <system_error>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/base/message.h"
#include "core/base/publish.h"
#include "core/base/status_macros.h"
#include "core/output/results_file.h"

namespace docdyn::cli {
namespace {

constexpr char kEarlierFolder[] = "earlier";
constexpr char kNewFolder[] = "new";
constexpr char kExplanationName[] = "README.txt";
constexpr char kExplanation[] =
    R"(docdyn was stopped while it moved results into the folder that holds this one.
They are incomplete, and must not be used.

To get the new results, repeat the command.

To have the earlier ones back, repeat it without --overwrite: it puts them back,
and then stops. Those that were moved aside are in earlier/, beside this file.
)";

// The folders that lead to `files`, each before those inside it.
std::set<Path> FoldersOf(const Inventory& files) {
  std::set<Path> folders;
  for (const auto& [name, checksum] : files) {
    Path folder = Path(name).parent_path();
    while (!folder.empty() && folders.insert(folder).second) {
      folder = folder.parent_path();
    }
  }
  return folders;
}

absl::Status MakeFoldersFor(const Inventory& files, const Path& root) {
  for (const Path& folder : FoldersOf(files)) {
    RETURN_IF_ERROR(MakeFolder(root / folder));
  }
  return absl::OkStatus();
}

void RemoveEmptyFoldersOf(const Inventory& files, const Path& root) {
  const std::set<Path> folders = FoldersOf(files);
  for (const Path& folder : std::views::reverse(folders)) {
    rmdir((root / folder).c_str());
  }
}

// Other commands read results.h5, so it is the first to go and the last to
// come.
std::vector<std::string> OrderOfArrival(const Inventory& files) {
  std::vector<std::string> names;
  for (const auto& [name, checksum] : files) {
    if (name != kResultsFileName) names.push_back(name);
  }
  if (files.contains(kResultsFileName)) names.emplace_back(kResultsFileName);
  return names;
}

absl::Status InTheWay(const Path& path) {
  return absl::AlreadyExistsError(absl::StrCat(
      Quoted(path.string()),
      " is in the way, and is not an earlier result; move it, or give --out "
      "another name"));
}

}  // namespace

absl::Status Replacement::Prepare() const {
  RETURN_IF_ERROR(MakePrivateFolder(draft_));
  RETURN_IF_ERROR(MakeFolder(draft_ / kEarlierFolder));
  RETURN_IF_ERROR(MakeFolder(new_files()));
  return WriteFile(draft_ / kExplanationName, kExplanation);
}

Path Replacement::new_files() const { return draft_ / kNewFolder; }

absl::Status Replacement::Apply(const Inventory& earlier,
                                const Inventory& fresh) const {
  // Where there are no locks, a later command takes this one's files for
  // leftovers, and removes them.
  if (!Exists(draft_ / kExplanationName)) {
    return absl::AbortedError("another command has taken over the same --out");
  }
  RETURN_IF_ERROR(CheckWayIsClear(earlier, fresh));
  for (const auto& [name, checksum] : fresh) {
    // A new kind of file shows a part of what results.h5 holds.
    const std::string model = earlier.contains(name) ? name : kResultsFileName;
    if (!earlier.contains(model)) continue;
    RETURN_IF_ERROR(LimitAccess(new_files() / name, folder_ / model));
  }
  if (fresh.size() == 1 && earlier.size() <= 1) {
    const Path name = fresh.begin()->first;
    RETURN_IF_ERROR(Rename(new_files() / name, folder_ / name));
    return SyncName(notice_);
  }
  RETURN_IF_ERROR(SaveInventory(draft_, fresh));
  if (!earlier.empty()) RETURN_IF_ERROR(SyncAll(draft_ / kInventoryName));
  RETURN_IF_ERROR(Rename(draft_, notice_));
  if (absl::Status status = Swap(earlier, fresh); !status.ok()) {
    // If this fails too, the notice stays.
    Undo().IgnoreError();
    return status;
  }
  RemoveEmptyFoldersOf(earlier, folder_);
  return SyncName(notice_);
}

absl::Status Replacement::CheckWayIsClear(const Inventory& earlier,
                                          const Inventory& fresh) const {
  if (Exists(notice_)) return InTheWay(notice_);
  std::set<Path> folders = FoldersOf(earlier);
  folders.merge(FoldersOf(fresh));
  for (const Path& name : folders) {
    std::error_code ignored;
    const auto found = std::filesystem::symlink_status(folder_ / name, ignored);
    if (exists(found) && !is_directory(found)) return InTheWay(folder_ / name);
  }
  for (const auto& [name, checksum] : fresh) {
    if (!earlier.contains(name) && Exists(folder_ / name)) {
      return InTheWay(folder_ / name);
    }
  }
  return absl::OkStatus();
}

absl::Status Replacement::Swap(const Inventory& earlier,
                               const Inventory& fresh) const {
  const Path aside = notice_ / kEarlierFolder;
  RETURN_IF_ERROR(MakeFoldersFor(earlier, aside));
  const std::vector<std::string> leaving = OrderOfArrival(earlier);
  for (const std::string& name : std::views::reverse(leaving)) {
    RETURN_IF_ERROR(Rename(folder_ / name, aside / name));
  }
  RETURN_IF_ERROR(MakeFoldersFor(fresh, folder_));
  for (const std::string& name : OrderOfArrival(fresh)) {
    RETURN_IF_ERROR(Rename(notice_ / kNewFolder / name, folder_ / name));
  }
  return Rename(notice_, draft_);
}

// It retraces Swap, so it too can be stopped at any step and begun again.
absl::Status Replacement::Undo() const {
  if (!Exists(notice_ / kInventoryName)) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Inventory fresh, LoadInventory(notice_));
  const std::vector<std::string> arrivals = OrderOfArrival(fresh);
  for (const std::string& name : std::views::reverse(arrivals)) {
    const Path source = notice_ / kNewFolder / name;
    if (!Exists(source) && HasChecksum(folder_ / name, fresh.at(name))) {
      RETURN_IF_ERROR(Rename(folder_ / name, source));
    }
  }
  const Path aside = notice_ / kEarlierFolder;
  ASSIGN_OR_RETURN(const Inventory earlier, TakeInventory(aside));
  RETURN_IF_ERROR(MakeFoldersFor(earlier, folder_));
  for (const std::string& name : OrderOfArrival(earlier)) {
    const Path path = folder_ / name;
    if (Exists(path) && !HasChecksum(path, earlier.at(name))) {
      return InTheWay(path);
    }
    RETURN_IF_ERROR(Rename(aside / name, path));
  }
  RemoveEmptyFoldersOf(fresh, folder_);
  return Rename(notice_, draft_);
}

}  // namespace docdyn::cli
