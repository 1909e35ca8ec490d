#include "core/distance/packed_rows.h"

#include <limits>

namespace docdyn {
namespace {

constexpr size_t kRowHeaderBytes = sizeof(uint32_t) + 1;

template <typename Packed>
void AppendAs(absl::Span<const uint32_t> numbers, std::string& bytes) {
  const uint32_t size = numbers.size();
  const size_t start = bytes.size();
  bytes.resize(start + kRowHeaderBytes + size * sizeof(Packed));
  char* out = bytes.data() + start;
  std::memcpy(out, &size, sizeof(size));
  out[sizeof(size)] = sizeof(Packed);
  out += kRowHeaderBytes;
  for (const Packed number : numbers) {
    std::memcpy(out, &number, sizeof(number));
    out += sizeof(number);
  }
}

}  // namespace

void AppendPackedRow(absl::Span<const uint32_t> numbers, std::string& bytes) {
  uint32_t bits = 0;
  for (const uint32_t number : numbers) bits |= number;
  if (bits <= std::numeric_limits<uint8_t>::max()) {
    AppendAs<uint8_t>(numbers, bytes);
  } else if (bits <= std::numeric_limits<uint16_t>::max()) {
    AppendAs<uint16_t>(numbers, bytes);
  } else {
    AppendAs<uint32_t>(numbers, bytes);
  }
}

absl::Status PackedRow::Parse(absl::string_view bytes,
                              std::vector<PackedRow>& rows) {
  while (bytes.size() >= kRowHeaderBytes) {
    PackedRow row;
    std::memcpy(&row.size_, bytes.data(), sizeof(row.size_));
    row.width_ = bytes[sizeof(row.size_)];
    row.numbers_ = bytes.data() + kRowHeaderBytes;
    if (row.width_ != 1 && row.width_ != 2 && row.width_ != 4) {
      return absl::InvalidArgumentError("a row of a tile has an unknown width");
    }
    const size_t row_bytes = kRowHeaderBytes + row.size() * row.width_;
    if (row_bytes > bytes.size()) break;
    bytes.remove_prefix(row_bytes);
    rows.push_back(row);
  }
  if (!bytes.empty()) {
    return absl::InvalidArgumentError("a row of a tile is cut short");
  }
  return absl::OkStatus();
}

}  // namespace docdyn
