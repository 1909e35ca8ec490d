#ifndef DOCDYN_COORDINATOR_JOURNAL_H_
#define DOCDYN_COORDINATOR_JOURNAL_H_

#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "coordinator/record_log.h"
#include "core/base/file.h"

namespace docdyn {

// The finished work of one job, by key, so that none is done twice. The first
// value put under a key stands. Thread-safe.
class Journal {
 public:
  // Work that was recorded under another `version` is dropped.
  static absl::StatusOr<std::unique_ptr<Journal>> Open(
      const Path& path, absl::string_view version,
      const std::stop_token& stop = {});

  // Returns whether the value was recorded. An error closes the journal.
  bool Put(const std::string& key, absl::string_view value);

  bool Has(const std::string& key) const;
  // `key` must have a value.
  absl::StatusOr<std::string> Get(const std::string& key) const;

  // Waits until one of `keys` has a value, the journal is closed, or `timeout`
  // has passed, and returns whether one has.
  bool AwaitAny(absl::Span<const std::string> keys,
                absl::Duration timeout) const;

  absl::Status Sync() const { return log_->Sync(); }

  // Makes every later Put do nothing, so that the file can be opened again.
  // `reason` is not OK; the first one given becomes the status.
  void Close(const absl::Status& reason);
  absl::Status status() const;

 private:
  Journal() = default;

  std::optional<RecordLog> log_;
  mutable std::mutex mutex_;  // Guards all that follows.
  mutable std::condition_variable changed_;
  absl::flat_hash_map<std::string, RecordLog::Place> places_;
  absl::Status status_;
};

}  // namespace docdyn

#endif  // DOCDYN_COORDINATOR_JOURNAL_H_
