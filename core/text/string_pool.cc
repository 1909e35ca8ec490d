#include "core/text/string_pool.h"

namespace docdyn {

StringPool::StringPool(size_t expected_size) {
  short_ids_.reserve(expected_size);
  ends_.reserve(expected_size);
}

uint32_t StringPool::Intern(absl::string_view text) {
  if (text.size() < kKeyBytes) {
    char padded[kKeyBytes] = {};
    text.copy(padded, text.size());
    return InternShort({padded, text.size()});
  }
  const auto [entry, is_new] = long_ids_.try_emplace(text, size());
  if (is_new) Append(text);
  return entry->second;
}

void StringPool::Append(absl::string_view text) {
  bytes_.append(text.data(), text.size());
  ends_.push_back(bytes_.size());
}

}  // namespace docdyn
