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
// disk does to its end, it reopens with all that was synced, and with
// nothing that was not appended.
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

  // What Open does about an unsound record. It logs whatever it drops.
  enum class OnDamage {
    kCutOff,  // Drops it with all that follow it.
    kSkip,    // Goes on at the next sound one that is short, as below.
    kRefuse,  // DATA_LOSS. The file is opened only to be read.
  };
  static constexpr uint32_t kShortKeyBytes = 100;
  static constexpr uint32_t kShortValueBytes = 1 << 20;

  // Opens or creates a log, and shows each sound record to `visit`. CANCELLED
  // on `stop`.
  static absl::StatusOr<RecordLog> Open(const Path& path, OnDamage on_damage,
                                        Visitor visit,
                                        const std::stop_token& stop = {});

  // Appends all of `records`, each under 128 MiB, or on an error none.
  absl::StatusOr<std::vector<Place>> Append(absl::Span<const Record> records);

  // A record that no longer fits its checksum is DATA_LOSS.
  absl::StatusOr<OwnedRecord> Read(Place place) const;

  void StartSync() const { file_.StartSync(); }
  absl::Status Sync() const { return file_.Sync(); }

 private:
  explicit RecordLog(File file) : file_(std::move(file)) {}

  // Visits the sound records from `end_` on, and leaves it after the last.
  absl::Status Scan(uint64_t size, Visitor visit, const std::stop_token& stop);
  // Where the first short, sound record after `end_` starts, or else `size`.
  absl::StatusOr<uint64_t> FindNext(uint64_t size,
                                    const std::stop_token& stop) const;

  File file_;
  uint64_t end_ = 0;
};

}  // namespace docdyn

#endif  // DOCDYN_ENGINE_RECORD_LOG_H_
