#include "engine/record_log.h"

#include <fcntl.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/base/digest.h"
#include "core/base/status_macros.h"
#include "engine/log.h"

namespace docdyn {
namespace {

// Comes before each record's key and value.
struct RecordHeader {
  uint64_t checksum = 0;
  uint32_t key_size = 0;
  uint32_t value_size = 0;
};
static_assert(std::endian::native == std::endian::little &&
                  sizeof(RecordHeader) == 16,
              "a header is stored as it lies in memory");

uint64_t RecordChecksum(absl::string_view key, absl::string_view value) {
  return Checksum(value, Checksum(key));
}

uint64_t EndOf(RecordLog::Place place) {
  return place.offset + sizeof(RecordHeader) + place.key_size +
         place.value_size;
}

bool StartsWithShortRecord(absl::string_view bytes) {
  RecordHeader header;
  if (bytes.size() < sizeof(header)) return false;
  std::memcpy(&header, bytes.data(), sizeof(header));
  bytes.remove_prefix(sizeof(header));
  const auto [checksum, key_size, value_size] = header;
  return key_size <= RecordLog::kShortKeyBytes &&
         value_size <= RecordLog::kShortValueBytes &&
         key_size + value_size <= bytes.size() &&
         checksum == RecordChecksum(bytes.substr(0, key_size),
                                    bytes.substr(key_size, value_size));
}

absl::Status CorruptAt(const Path& path, uint64_t offset) {
  return absl::DataLossError(
      absl::StrCat(path.string(), " is corrupt at byte ", offset));
}

}  // namespace

absl::StatusOr<RecordLog> RecordLog::Open(const Path& path, OnDamage on_damage,
                                          Visitor visit,
                                          const std::stop_token& stop) {
  const bool refuse = on_damage == OnDamage::kRefuse;
  ASSIGN_OR_RETURN(
      File file, File::Open(path, refuse ? O_RDONLY : O_RDWR | O_CREAT, 0600));
  ASSIGN_OR_RETURN(const uint64_t size, file.Size());
  RecordLog log(std::move(file));
  for (uint64_t next = 0; next < size;) {
    log.end_ = next;
    RETURN_IF_ERROR(log.Scan(size, visit, stop));
    if (log.end_ == size) return log;
    if (refuse) return CorruptAt(path, log.end_);
    next = size;
    if (on_damage == OnDamage::kSkip) {
      ASSIGN_OR_RETURN(next, log.FindNext(size, stop));
    }
    Log(Level::kWarning, "records_dropped",
        {{"file", path.string()},
         {"offset", log.end_},
         {"bytes", next - log.end_}});
  }
  if (log.end_ < size) RETURN_IF_ERROR(log.file_.Truncate(log.end_));
  return log;
}

absl::Status RecordLog::Scan(uint64_t size, Visitor visit,
                             const std::stop_token& stop) {
  // So that a damaged size cannot ask for gigabytes of memory.
  constexpr uint64_t kLargestRecord = 128 << 20;
  while (end_ + sizeof(RecordHeader) <= size) {
    if (stop.stop_requested()) return absl::CancelledError();
    RecordHeader header;
    RETURN_IF_ERROR(
        file_.ReadAt(end_, {reinterpret_cast<char*>(&header), sizeof(header)}));
    const Place place = {end_, header.key_size, header.value_size};
    if (EndOf(place) > std::min(size, end_ + kLargestRecord)) break;
    absl::StatusOr<OwnedRecord> record = Read(place);
    if (absl::IsDataLoss(record.status())) break;
    RETURN_IF_ERROR(record.status());
    RETURN_IF_ERROR(visit(*std::move(record), place));
    end_ = EndOf(place);
  }
  return absl::OkStatus();
}

// The damage may be in a header, so every offset is tried.
absl::StatusOr<uint64_t> RecordLog::FindNext(
    uint64_t size, const std::stop_token& stop) const {
  constexpr uint64_t kStep =
      sizeof(RecordHeader) + kShortKeyBytes + kShortValueBytes;
  std::string window;
  for (uint64_t start = end_ + 1; start < size; start += kStep) {
    window.resize(std::min(2 * kStep, size - start));
    RETURN_IF_ERROR(file_.ReadAt(start, absl::MakeSpan(window)));
    for (size_t at = 0; at < std::min(kStep, window.size()); ++at) {
      if (stop.stop_requested()) return absl::CancelledError();
      if (StartsWithShortRecord(absl::string_view(window).substr(at))) {
        return start + at;
      }
    }
  }
  return size;
}

absl::StatusOr<std::vector<RecordLog::Place>> RecordLog::Append(
    absl::Span<const Record> records) {
  std::vector<RecordHeader> headers(records.size());
  std::vector<absl::string_view> pieces;
  std::vector<Place> places;
  uint64_t end = end_;
  for (size_t index = 0; index < records.size(); ++index) {
    const auto& [key, value] = records[index];
    RecordHeader& header = headers[index];
    header = {RecordChecksum(key, value), static_cast<uint32_t>(key.size()),
              static_cast<uint32_t>(value.size())};
    pieces.insert(
        pieces.end(),
        {{reinterpret_cast<const char*>(&header), sizeof(header)}, key, value});
    places.push_back({end, header.key_size, header.value_size});
    end = EndOf(places.back());
  }
  if (absl::Status status = file_.GatherAt(end_, pieces); !status.ok()) {
    file_.Truncate(end_).IgnoreError();
    return status;
  }
  end_ = end;
  return places;
}

absl::StatusOr<RecordLog::OwnedRecord> RecordLog::Read(Place place) const {
  OwnedRecord record = {std::string(sizeof(RecordHeader) + place.key_size, 0),
                        std::string(place.value_size, 0)};
  RETURN_IF_ERROR(file_.ReadAt(place.offset, absl::MakeSpan(record.key)));
  RETURN_IF_ERROR(file_.ReadAt(place.offset + record.key.size(),
                               absl::MakeSpan(record.value)));
  RecordHeader header;
  std::memcpy(&header, record.key.data(), sizeof(header));
  record.key.erase(0, sizeof(header));
  if (header.checksum != RecordChecksum(record.key, record.value)) {
    return CorruptAt(file_.path(), place.offset);
  }
  return record;
}

}  // namespace docdyn
