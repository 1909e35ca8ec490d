#include "engine/disk_budget.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <system_error>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"

namespace docdyn {
namespace {

uint64_t BytesStillNeeded(const DiskBudget::Need& need) {
  uint64_t bytes = need.bytes;
  for (const Path& file : need.files) {
    std::error_code missing;
    const uint64_t size = std::filesystem::file_size(file, missing);
    if (!missing) bytes -= std::min(bytes, size);
  }
  return bytes;
}

}  // namespace

absl::StatusOr<DiskBudget::Promise> DiskBudget::Request(const Path& folder,
                                                        Need need) {
  const std::lock_guard lock(mutex_);
  std::erase_if(promises_, [](const auto& entry) { return entry.expired(); });
  uint64_t promised = 0;
  for (const std::weak_ptr<const Need>& entry : promises_) {
    if (const Promise other = entry.lock())
      promised += BytesStillNeeded(*other);
  }
  std::error_code error;
  const uint64_t free_bytes = std::filesystem::space(folder, error).available;
  RETURN_IF_ERROR(FileError(error.value(), "measure", folder));
  if (need.bytes + promised <= free_bytes) return Add(std::move(need));
  return absl::ResourceExhaustedError(absl::StrCat(
      "the job needs ", FormatBytes(need.bytes), " of disk, and ",
      FormatBytes(free_bytes), " is free",
      promised == 0 ? ""
                    : absl::StrCat(", of which unfinished jobs need ",
                                   FormatBytes(promised))));
}

DiskBudget::Promise DiskBudget::Renew(Need need) {
  const std::lock_guard lock(mutex_);
  return Add(std::move(need));
}

absl::Status DiskBudget::Probe(const Path& folder, const Need& need) {
  const uint64_t bytes = BytesStillNeeded(need);
  RETURN_IF_ERROR(DiskBudget().Request(folder, {bytes}).status());
  const Path path = folder / "probe";
  ASSIGN_OR_RETURN(const File file, File::Open(path, O_WRONLY | O_CREAT));
  RETURN_IF_ERROR(RemoveAll(path));
  const absl::Status status =
      FileError(fallocate(file.descriptor(), 0, 0, bytes) == 0 ? 0 : errno,
                absl::StrCat("write ", FormatBytes(bytes), " in"), folder);
  // Some disks cannot be asked.
  return absl::IsResourceExhausted(status) ? status : absl::OkStatus();
}

DiskBudget::Promise DiskBudget::Add(Need need) {
  Promise promise = std::make_shared<const Need>(std::move(need));
  promises_.push_back(promise);
  return promise;
}

}  // namespace docdyn
