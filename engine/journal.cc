#include "engine/journal.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "absl/memory/memory.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "core/base/status_macros.h"
#include "engine/log.h"

namespace docdyn {
namespace {

// A record's key is the value's, and then the part's index and count. The log
// starts with the version, under a key that is shorter than any of those. All
// the rest depends on that, so it is there twice.
using PartNumbers = std::array<uint32_t, 2>;
constexpr absl::string_view kVersionKey = "version";

std::string KeyOfPart(const Journal::Part& part) {
  const PartNumbers numbers = {part.index, part.count};
  return absl::StrCat(part.key,
                      absl::string_view(reinterpret_cast<const char*>(&numbers),
                                        sizeof(numbers)));
}

Journal::Part PartOfKey(absl::string_view key) {
  PartNumbers numbers;
  const size_t size = key.size() - sizeof(numbers);
  std::memcpy(&numbers, key.data() + size, sizeof(numbers));
  return {key.substr(0, size), numbers[0], numbers[1]};
}

}  // namespace

std::vector<Journal::Part> Journal::Cut(absl::string_view key,
                                        absl::string_view value) {
  const uint32_t count =
      std::max<size_t>(1, (value.size() + kPartBytes - 1) / kPartBytes);
  std::vector<Part> parts(count);
  for (uint32_t index = 0; index < count; ++index) {
    parts[index] = {key, index, count,
                    value.substr(index * kPartBytes, kPartBytes)};
  }
  return parts;
}

absl::StatusOr<std::unique_ptr<Journal>> Journal::Open(
    const Path& path, absl::string_view version, const std::stop_token& stop) {
  auto journal = absl::WrapUnique(new Journal());
  bool current = false;
  bool outdated = false;
  const auto index = [&](const RecordLog::OwnedRecord& record,
                         RecordLog::Place place) {
    if (record.key == kVersionKey) {
      current = record.value == version;
    } else if (current) {
      journal->Index(PartOfKey(record.key), place);
    }
    outdated |= !current;
    return absl::OkStatus();
  };
  ASSIGN_OR_RETURN(
      journal->log_,
      RecordLog::Open(path, RecordLog::OnDamage::kSkip, index, stop));
  if (outdated) {
    Log(Level::kWarning, "work_dropped",
        {{"file", path.string()}, {"reason", "it is not of this version"}});
    RETURN_IF_ERROR(RemoveAll(path));
    return Open(path, version);
  }
  const RecordLog::Record first = {kVersionKey, version};
  if (!current) RETURN_IF_ERROR(journal->log_->Append({first, first}).status());
  return journal;
}

void Journal::Put(absl::Span<const Part> parts) {
  const std::lock_guard lock(mutex_);
  std::vector<Part> fresh;
  std::deque<std::string> keys;
  std::vector<RecordLog::Record> records;
  for (const Part& part : parts) {
    if (!Lacks(part)) continue;
    fresh.push_back(part);
    records.push_back({keys.emplace_back(KeyOfPart(part)), part.bytes});
  }
  if (!status_.ok() || fresh.empty()) return;
  const auto places = log_->Append(records);
  status_ = places.status();
  for (size_t i = 0; places.ok() && i < fresh.size(); ++i)
    Index(fresh[i], (*places)[i]);
  changed_.notify_all();
}

bool Journal::Has(absl::string_view key) const {
  const std::lock_guard lock(mutex_);
  return IsWhole(key);
}

uint64_t Journal::SizeOf(absl::string_view key) const {
  const std::lock_guard lock(mutex_);
  const auto& parts = entries_.at(key).parts;
  return (parts.size() - 1) * kPartBytes + parts.back().value_size;
}

absl::StatusOr<std::string> Journal::Get(absl::string_view key) {
  const uint64_t size = SizeOf(key);
  if (size <= kPartBytes) return GetPart(key, 0);
  std::string value(size, 0);
  RETURN_IF_ERROR(Read(key, 0, absl::MakeSpan(value)));
  return value;
}

absl::Status Journal::Read(absl::string_view key, uint64_t offset,
                           absl::Span<char> buffer) {
  if (offset + buffer.size() > SizeOf(key))
    return absl::DataLossError("a result is too short");
  while (!buffer.empty()) {
    ASSIGN_OR_RETURN(const std::string part, GetPart(key, offset / kPartBytes));
    const size_t copied =
        part.copy(buffer.data(), buffer.size(), offset % kPartBytes);
    buffer.remove_prefix(copied);
    offset += copied;
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> Journal::GetPart(absl::string_view key,
                                             size_t index) {
  std::unique_lock lock(mutex_);
  const RecordLog::Place place = entries_.at(key).parts[index];
  lock.unlock();
  absl::StatusOr<RecordLog::OwnedRecord> record = log_->Read(place);
  if (record.ok()) return std::move(record->value);
  Close(record.status());
  return record.status();
}

bool Journal::AwaitAny(absl::Span<const std::string> keys,
                       absl::Duration timeout) const {
  const auto found = [&] {
    return std::ranges::any_of(keys, std::bind_front(&Journal::IsWhole, this));
  };
  const auto settled = [&] { return found() || !status_.ok(); };
  std::unique_lock lock(mutex_);
  if (timeout > absl::ZeroDuration()) {
    changed_.wait_for(lock, absl::ToChronoMicroseconds(timeout), settled);
  }
  return found();
}

void Journal::Close(const absl::Status& reason) {
  if (reason.ok()) return;
  const std::lock_guard lock(mutex_);
  status_.Update(reason);
  changed_.notify_all();
}

absl::Status Journal::status() const {
  const std::lock_guard lock(mutex_);
  return status_;
}

bool Journal::IsWhole(absl::string_view key) const {
  const auto found = entries_.find(key);
  return found != entries_.end() && found->second.missing == 0;
}

bool Journal::Lacks(const Part& part) const {
  const auto found = entries_.find(part.key);
  if (found == entries_.end()) return true;
  const auto& parts = found->second.parts;
  return parts.size() == part.count && parts[part.index].key_size == 0;
}

void Journal::Index(const Part& part, RecordLog::Place place) {
  if (!Lacks(part)) return;
  Entry& entry = entries_[part.key];
  if (entry.parts.empty()) entry.parts.resize(entry.missing = part.count);
  entry.parts[part.index] = place;
  --entry.missing;
}

}  // namespace docdyn
