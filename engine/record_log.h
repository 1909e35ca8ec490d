#ifndef DOCDYN_ENGINE_RECORD_LOG_H_
#define DOCDYN_ENGINE_RECORD_LOG_H_

#include <cstdint>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/base/file.h"

namespace docdyn {

// A file of checksummed records that only grows. Whatever a crash or a full
// disk does to its end, it reopens as some prefix of what was appended, and
// that prefix holds all that was synced.
//
// Read and Sync may run beside anything; Append calls must take turns.
class RecordLog {
 public:
  struct Record {
    absl::string_view key;
    absl::string_view value;
  };
  struct OwnedRecord {
    std::string key;
    std::string value;
  };
  // Where a record lies.
  struct Place {
    uint64_t offset = 0;
    uint32_t key_size = 0;
    uint32_t value_size = 0;
  };
  using Visitor = absl::FunctionRef<absl::Status(OwnedRecord, Place)>;

  // Opens or creates a log, and shows each sound record to `visit`. The first
  // unsound one is cut off with all that follow it. CANCELLED on `stop`.
  static absl::StatusOr<RecordLog> Open(const Path& path, Visitor visit,
                                        const std::stop_token& stop = {});

  // Appends all of `records`, each under 4 GB, or on an error none.
  absl::StatusOr<std::vector<Place>> Append(absl::Span<const Record> records);

  // A record that no longer fits its checksum is DATA_LOSS.
  absl::StatusOr<OwnedRecord> Read(Place place) const;

  void StartSync() const { file_.StartSync(); }
  absl::Status Sync() const { return file_.Sync(); }

 private:
  explicit RecordLog(File file) : file_(std::move(file)) {}

  File file_;
  uint64_t end_ = 0;
};

}  // namespace docdyn

#endif  // DOCDYN_ENGINE_RECORD_LOG_H_
