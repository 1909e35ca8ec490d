#ifndef DOCDYN_CORE_GROUPING_FLAT_H_
#define DOCDYN_CORE_GROUPING_FLAT_H_

// Arrays of plain numbers as bytes, for tasks and the journal. They are only
// ever read by the same version of the program.

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "absl/strings/string_view.h"

namespace docdyn {

static_assert(std::endian::native == std::endian::little);

template <typename T>
  requires std::is_trivially_copyable_v<T>
void AppendArray(const std::vector<T>& array, std::string& bytes) {
  const uint64_t size = array.size();
  bytes.append(reinterpret_cast<const char*>(&size), sizeof(size));
  bytes.append(reinterpret_cast<const char*>(array.data()), size * sizeof(T));
}

// Takes what AppendArray wrote from the front of `bytes`, if it is all there.
template <typename T>
  requires std::is_trivially_copyable_v<T>
bool TakeArray(absl::string_view& bytes, std::vector<T>& array) {
  uint64_t size = 0;
  if (bytes.size() < sizeof(size)) return false;
  std::memcpy(&size, bytes.data(), sizeof(size));
  bytes.remove_prefix(sizeof(size));
  if (size > bytes.size() / sizeof(T)) return false;
  array.resize(size);
  bytes.remove_prefix(
      bytes.copy(reinterpret_cast<char*>(array.data()), size * sizeof(T)));
  return true;
}

}  // namespace docdyn

#endif  // DOCDYN_CORE_GROUPING_FLAT_H_
