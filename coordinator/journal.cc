#include "coordinator/journal.h"

#include <utility>

#include "absl/algorithm/container.h"
#include "absl/memory/memory.h"
#include "core/base/status_macros.h"

namespace docdyn {

absl::StatusOr<std::unique_ptr<Journal>> Journal::Open(
    const Path& path, absl::string_view version, const std::stop_token& stop) {
  const std::string version_key = "version";
  auto journal = absl::WrapUnique(new Journal());
  bool outdated = false;
  const auto index = [&](const RecordLog::OwnedRecord& record,
                         RecordLog::Place place) {
    outdated |= record.key == version_key && record.value != version;
    journal->places_.emplace(record.key, place);
    return absl::OkStatus();
  };
  ASSIGN_OR_RETURN(journal->log_, RecordLog::Open(path, index, stop));
  if (outdated) {
    RETURN_IF_ERROR(RemoveAll(path));
    return Open(path, version);
  }
  journal->Put(version_key, version);
  RETURN_IF_ERROR(journal->status());
  return journal;
}

bool Journal::Put(const std::string& key, absl::string_view value) {
  const std::lock_guard lock(mutex_);
  if (!status_.ok() || places_.contains(key)) return false;
  const auto places = log_->Append({{key, value}});
  status_ = places.status();
  if (places.ok()) places_.emplace(key, places->front());
  changed_.notify_all();
  return places.ok();
}

bool Journal::Has(const std::string& key) const {
  const std::lock_guard lock(mutex_);
  return places_.contains(key);
}

absl::StatusOr<std::string> Journal::Get(const std::string& key) const {
  std::unique_lock lock(mutex_);
  const RecordLog::Place place = places_.at(key);
  lock.unlock();
  ASSIGN_OR_RETURN(RecordLog::OwnedRecord record, log_->Read(place));
  return std::move(record.value);
}

bool Journal::AwaitAny(absl::Span<const std::string> keys,
                       absl::Duration timeout) const {
  const auto found = [&] {
    return absl::c_any_of(
        keys, [&](const std::string& key) { return places_.contains(key); });
  };
  const auto settled = [&] { return found() || !status_.ok(); };
  std::unique_lock lock(mutex_);
  if (timeout > absl::ZeroDuration()) {
    changed_.wait_for(lock, absl::ToChronoMicroseconds(timeout), settled);
  }
  return found();
}

void Journal::Close(const absl::Status& reason) {
  const std::lock_guard lock(mutex_);
  status_.Update(reason);
  changed_.notify_all();
}

absl::Status Journal::status() const {
  const std::lock_guard lock(mutex_);
  return status_;
}

}  // namespace docdyn
