#ifndef DOCDYN_CORE_DISTANCE_PACKED_ROWS_H_
#define DOCDYN_CORE_DISTANCE_PACKED_ROWS_H_

// The encoding of blocks and results: rows of numbers, back to back. A row is
// its count in four bytes, its width in one, and then the numbers, each in that
// many bytes: 1, 2 or 4. All are little-endian.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace docdyn {

// Appends a row, as narrow as its numbers allow.
void AppendPackedRow(absl::Span<const uint32_t> numbers, std::string& bytes);

// A view of one row.
class PackedRow {
 public:
  // Appends a view of each row in `bytes`, unless they are malformed.
  static absl::Status Parse(absl::string_view bytes,
                            std::vector<PackedRow>& rows);

  size_t size() const { return size_; }

  // Sets out[i] to transform(number i).
  template <typename T, typename Transform>
  void Unpack(T* out, Transform transform) const {
    if (width_ == 1) return UnpackAs<uint8_t>(out, transform);
    if (width_ == 2) return UnpackAs<uint16_t>(out, transform);
    UnpackAs<uint32_t>(out, transform);
  }

 private:
  template <typename Packed, typename T, typename Transform>
  void UnpackAs(T* out, Transform transform) const {
    const char* numbers = numbers_;
    for (size_t i = 0, size = size_; i < size; ++i) {
      Packed number;
      std::memcpy(&number, numbers + i * sizeof(number), sizeof(number));
      out[i] = transform(number);
    }
  }

  const char* numbers_ = nullptr;
  uint32_t size_ = 0;
  uint8_t width_ = 1;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_DISTANCE_PACKED_ROWS_H_
