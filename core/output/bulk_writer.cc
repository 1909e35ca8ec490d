#include "core/output/bulk_writer.h"

#include <fcntl.h>

#include <algorithm>
#include <utility>

#include "core/base/parallel.h"
#include "core/base/status_macros.h"

namespace docdyn {
namespace {

// A multiple of any page or disk block, so that no page is written both ways.
constexpr uint64_t kBlockBytes = uint64_t{1} << 16;
// One huge page, which is how AllocateLarge aligns it.
constexpr size_t kStageBytes = size_t{2} << 20;
// A shorter run is not worth a wait for the disk.
constexpr uint64_t kShortestDirectRun = uint64_t{1} << 20;

}  // namespace

void BulkWriter::Start(uint64_t offset, uint64_t size) {
  offset_ = offset;
  direct_begin_ = direct_end_ = offset + size;
  if (size < kShortestDirectRun) return;
  if (!direct_) {
    absl::StatusOr<File> file = File::Open(file_.path(), O_WRONLY | O_DIRECT);
    if (!file.ok()) return;
    direct_ = *std::move(file);
    stage_ = LargeBuffer<char>(kStageBytes);
    outgoing_ = LargeBuffer<char>(kStageBytes);
  }
  direct_begin_ = (offset + kBlockBytes - 1) / kBlockBytes * kBlockBytes;
  direct_end_ = (offset + size) / kBlockBytes * kBlockBytes;
}

absl::Status BulkWriter::Append(absl::string_view bytes) {
  while (!bytes.empty()) {
    absl::string_view piece = bytes;
    if (offset_ >= direct_begin_ && offset_ < direct_end_) {
      piece = bytes.substr(
          0, std::min<uint64_t>(direct_end_ - offset_, kStageBytes - staged_));
      RETURN_IF_ERROR(Stage(piece));
    } else {
      if (offset_ < direct_begin_) {
        piece = bytes.substr(0, direct_begin_ - offset_);
      }
      RETURN_IF_ERROR(file_.WriteAt(offset_, piece));
    }
    offset_ += piece.size();
    bytes.remove_prefix(piece.size());
  }
  return absl::OkStatus();
}

absl::Status BulkWriter::Stage(absl::string_view bytes) {
  staged_ += bytes.copy(stage_.data() + staged_, bytes.size());
  const uint64_t end = offset_ + bytes.size();
  if (staged_ < kStageBytes && end < direct_end_) return absl::OkStatus();
  if (write_.valid()) RETURN_IF_ERROR(write_.get());
  std::swap(stage_, outgoing_);
  const auto write = [this, end, size = std::exchange(staged_, 0)] {
    return direct_->WriteAt(end - size, {outgoing_.data(), size});
  };
  if (end == direct_end_ || AvailableThreads() == 1) return write();
  write_ = std::async(std::launch::async, write);
  return absl::OkStatus();
}

}  // namespace docdyn
