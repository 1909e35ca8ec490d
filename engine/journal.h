#ifndef DOCDYN_ENGINE_JOURNAL_H_
#define DOCDYN_ENGINE_JOURNAL_H_

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "core/base/file.h"
#include "engine/record_log.h"

namespace docdyn {

// The finished work of one job, by key, so that none is done twice. A value of
// any size is kept in parts, and the first of each part stands. Thread-safe.
class Journal {
 public:
  static constexpr size_t kPartBytes = RecordLog::kShortValueBytes;

  // All but the last part of a value have kPartBytes.
  struct Part {
    absl::string_view key;
    uint32_t index = 0;
    uint32_t count = 0;
    absl::string_view bytes;
  };

  static std::vector<Part> Cut(absl::string_view key, absl::string_view value);

  // Work that was recorded under another `version` is dropped, and so is a part
  // that is damaged.
  static absl::StatusOr<std::unique_ptr<Journal>> Open(
      const Path& path, absl::string_view version,
      const std::stop_token& stop = {});

  // An error closes the journal.
  void Put(absl::Span<const Part> parts);
  void Put(absl::string_view key, absl::string_view value) {
    Put(Cut(key, value));
  }

  // Whether every part of the value is there.
  bool Has(absl::string_view key) const;

  // These need such a value, and an error closes the journal. Read fills
  // `buffer` from `offset`.
  uint64_t SizeOf(absl::string_view key) const;
  absl::StatusOr<std::string> Get(absl::string_view key);
  absl::Status Read(absl::string_view key, uint64_t offset,
                    absl::Span<char> buffer);

  // Waits until one of `keys` has a value, the journal is closed, or `timeout`
  // has passed, and returns whether one has.
  bool AwaitAny(absl::Span<const std::string> keys,
                absl::Duration timeout) const;

  absl::Status Sync() const { return log_->Sync(); }

  // Makes every later Put do nothing, so that the file can be opened again.
  // The first `reason` becomes the status. An OK one closes nothing.
  void Close(const absl::Status& reason);
  absl::Status status() const;

 private:
  struct Entry {
    absl::InlinedVector<RecordLog::Place, 1> parts;  // No key marks a gap.
    uint32_t missing = 0;
  };

  Journal() = default;

  absl::StatusOr<std::string> GetPart(absl::string_view key, size_t index);

  // These need the mutex.
  bool IsWhole(absl::string_view key) const;
  bool Lacks(const Part& part) const;
  void Index(const Part& part, RecordLog::Place place);

  std::optional<RecordLog> log_;
  mutable std::mutex mutex_;  // Guards all that follows.
  mutable std::condition_variable changed_;
  absl::flat_hash_map<std::string, Entry> entries_;
  absl::Status status_;
};

}  // namespace docdyn

#endif  // DOCDYN_ENGINE_JOURNAL_H_
