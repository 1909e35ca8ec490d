#include "coordinator/upload.h"

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"

namespace docdyn {

absl::StatusOr<DocumentStore*> Upload::Open(size_t more_documents,
                                            const std::stop_token& stop) {
  if (store_ == nullptr) {
    RETURN_IF_ERROR(Reserve(bytes_when_closed_));
    ASSIGN_OR_RETURN(store_,
                     DocumentStore::Open(path_, limits_,
                                         RecordLog::OnDamage::kCutOff, stop));
  }
  if (more_documents > 0) {
    RETURN_IF_ERROR(Reserve(store_->MemoryBytes(more_documents)));
  }
  return store_.get();
}

std::shared_ptr<DocumentStore> Upload::Close() {
  if (store_ != nullptr) bytes_when_closed_ = store_->MemoryBytes(0);
  memory_.clear();
  reserved_bytes_ = 0;
  return std::move(store_);
}

absl::Status Upload::Reserve(uint64_t bytes) {
  constexpr uint64_t kSmallBytes = Engine::kSmallJobBytes / 4;
  constexpr absl::Duration kPatience = absl::Milliseconds(500);
  if (bytes <= reserved_bytes_) return absl::OkStatus();
  const bool small = bytes <= kSmallBytes;
  const bool possible = small || bytes <= engine_.memory.total();
  // Steps that grow keep the reservations few.
  const uint64_t step = bytes - reserved_bytes_ + bytes / 16;
  if (auto more =
          possible ? engine_.Reserve(step, small, kPatience) : nullptr) {
    memory_.push_back(std::move(more));
    reserved_bytes_ += step;
    return absl::OkStatus();
  }
  return absl::ResourceExhaustedError(absl::StrCat(
      "the index of the job's documents needs ", FormatBytes(bytes),
      " of memory, which the coordinator cannot spare. ",
      possible ? "Try again when other jobs have ended, raise" : "Raise",
      " its --memory, or divide the input"));
}

}  // namespace docdyn
