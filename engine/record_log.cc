#include "engine/record_log.h"

#include <fcntl.h>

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

}  // namespace

absl::StatusOr<RecordLog> RecordLog::Open(const Path& path, Visitor visit,
                                          const std::stop_token& stop) {
  ASSIGN_OR_RETURN(File file, File::Open(path, O_RDWR | O_CREAT, 0600));
  ASSIGN_OR_RETURN(const uint64_t size, file.Size());
  RecordLog log(std::move(file));
  while (log.end_ + sizeof(RecordHeader) <= size) {
    if (stop.stop_requested()) return absl::CancelledError();
    RecordHeader header;
    RETURN_IF_ERROR(log.file_.ReadAt(
        log.end_, {reinterpret_cast<char*>(&header), sizeof(header)}));
    const Place place = {log.end_, header.key_size, header.value_size};
    if (EndOf(place) > size) break;
    absl::StatusOr<OwnedRecord> record = log.Read(place);
    if (absl::IsDataLoss(record.status())) break;
    RETURN_IF_ERROR(record.status());
    RETURN_IF_ERROR(visit(*std::move(record), place));
    log.end_ = EndOf(place);
  }
  if (log.end_ < size) RETURN_IF_ERROR(log.file_.Truncate(log.end_));
  return log;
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
    return absl::DataLossError(absl::StrCat(
        file_.path().string(), " is corrupt at byte ", place.offset));
  }
  return record;
}

}  // namespace docdyn
