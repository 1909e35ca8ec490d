#include "client/study.h"

#include <utility>

#include "core/base/status_macros.h"

namespace docdyn {

absl::Status ForEachBatch(
    const DocumentSource& source,
    absl::FunctionRef<absl::Status(DocumentMessages, bool last)> consume) {
  // Proxies such as nginx refuse a request of over 1 MiB by default.
  constexpr size_t kBatchBytes = 1'000'000;
  constexpr size_t kFramingBytes = 4;
  DocumentMessages batch;
  size_t bytes = 0;
  RETURN_IF_ERROR(source([&](Document document) -> absl::Status {
    v1::Document message = ToProto(std::move(document));
    const size_t size = message.ByteSizeLong() + kFramingBytes;
    if (!batch.empty() && bytes + size > kBatchBytes) {
      RETURN_IF_ERROR(consume(std::exchange(batch, {}), /*last=*/false));
      bytes = 0;
    }
    batch.Add(std::move(message));
    bytes += size;
    return absl::OkStatus();
  }));
  return consume(std::move(batch), /*last=*/true);
}

}  // namespace docdyn
