#ifndef DOCDYN_COORDINATOR_UPLOAD_H_
#define DOCDYN_COORDINATOR_UPLOAD_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stop_token>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/base/file.h"
#include "engine/document_store.h"
#include "engine/engine.h"

namespace docdyn {

// The documents of a job that has not begun to run. Their index is in memory
// only while the engine has set room aside for it.
class Upload {
 public:
  Upload(Path path, const UploadLimits& limits, Engine& engine)
      : path_(std::move(path)), limits_(limits), engine_(engine) {}

  // Opens the store if need be, with room for so many more documents.
  // RESOURCE_EXHAUSTED if there is no such room.
  absl::StatusOr<DocumentStore*> Open(size_t more_documents,
                                      const std::stop_token& stop);

  // Gives the room back. Returns the store, if it was open.
  std::shared_ptr<DocumentStore> Close();

 private:
  absl::Status Reserve(uint64_t bytes);

  const Path path_;
  const UploadLimits limits_;
  Engine& engine_;
  std::shared_ptr<DocumentStore> store_;
  uint64_t bytes_when_closed_ = 0;
  std::vector<MemoryBudget::Reservation> memory_;
  uint64_t reserved_bytes_ = 0;
};

}  // namespace docdyn

#endif  // DOCDYN_COORDINATOR_UPLOAD_H_
