#include "client/study.h"

#include <utility>

#include "core/base/status_macros.h"

namespace docdyn {

absl::Status ForEachBatch(
    const DocumentSource& source,
    absl::FunctionRef<absl::Status(DocumentMessages, bool last)> consume) {
  constexpr size_t kBatchBytes = 1 << 20;
  DocumentMessages batch;
  size_t bytes = 0;
  RETURN_IF_ERROR(source([&](Document document) -> absl::Status {
    if (bytes >= kBatchBytes) {
      RETURN_IF_ERROR(consume(std::exchange(batch, {}), /*last=*/false));
      bytes = 0;
    }
    *batch.Add() = ToProto(std::move(document));
    bytes += batch.rbegin()->ByteSizeLong();
    return absl::OkStatus();
  }));
  return consume(std::move(batch), /*last=*/true);
}

}  // namespace docdyn
