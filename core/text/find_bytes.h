#ifndef DOCDYN_CORE_TEXT_FIND_BYTES_H_
#define DOCDYN_CORE_TEXT_FIND_BYTES_H_

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "absl/strings/string_view.h"

namespace docdyn {

// The first place from `start` at which `matches(byte, next_byte)` holds, or
// else the size of `text`. The last byte is not tried. Bytes are signed, and
// `matches` is also given vectors of sixteen, so it must use & and |.
template <typename Matches>
size_t FindBytePair(absl::string_view text, size_t start, Matches matches) {
  using Bytes = int8_t __attribute__((vector_size(16)));
  for (; start + sizeof(Bytes) < text.size(); start += sizeof(Bytes)) {
    Bytes bytes;
    Bytes next_bytes;
    std::memcpy(&bytes, text.data() + start, sizeof(Bytes));
    std::memcpy(&next_bytes, text.data() + start + 1, sizeof(Bytes));
    if (std::bit_cast<__uint128_t>(matches(bytes, next_bytes)) != 0) break;
  }
  for (; start + 1 < text.size(); ++start) {
    if (matches(static_cast<int8_t>(text[start]),
                static_cast<int8_t>(text[start + 1]))) {
      return start;
    }
  }
  return text.size();
}

}  // namespace docdyn

#endif  // DOCDYN_CORE_TEXT_FIND_BYTES_H_
