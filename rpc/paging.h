#ifndef DOCDYN_RPC_PAGING_H_
#define DOCDYN_RPC_PAGING_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace docdyn {

// What a response is filled up to: well under what an untuned client accepts.
inline constexpr size_t kResponseBytes = 1 << 20;

// How many items a page may hold, for a request's `page_size`.
inline absl::StatusOr<int> PageSize(int32_t requested) {
  constexpr int kLargest = 1000;
  if (requested < 0) return absl::InvalidArgumentError("page_size is negative");
  return requested == 0 ? kLargest : std::min(requested, kLargest);
}

inline absl::Status BadPageToken() {
  return absl::InvalidArgumentError("page_token is not one that was given out");
}

}  // namespace docdyn

#endif  // DOCDYN_RPC_PAGING_H_
