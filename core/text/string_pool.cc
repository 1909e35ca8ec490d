#include "core/text/string_pool.h"

#include <bit>

#include "absl/hash/hash.h"

namespace docdyn {
namespace {

constexpr size_t kSlotsPerString = 4;

}  // namespace

StringPool::StringPool(size_t expected_size)
    : secret_{absl::HashOf(1), absl::HashOf(2)} {
  keys_.reserve(expected_size);
  Rehash(std::bit_ceil(kSlotsPerString * (expected_size + 1)));
}

uint32_t StringPool::Intern(absl::string_view text) {
  if (text.size() < kKeyBytes) {
    char padded[kKeyBytes] = {};
    text.copy(padded, text.size());
    return InternKey(ShortKey({padded, text.size()}));
  }
  const auto [entry, is_new] = long_ids_.try_emplace(text, size());
  if (is_new) {
    keys_.push_back(
        {long_bytes_.size(), uint64_t{kKeyBytes} << kSizeShift | text.size()});
    long_bytes_.append(text.data(), text.size());
  }
  return entry->second;
}

uint32_t StringPool::Add(Key key, uint32_t& slot) {
  const uint32_t id = slot = size();
  keys_.push_back(key);
  if (kSlotsPerString * size() > slots_.size()) {
    Rehash(std::bit_ceil(kSlotsPerString * size()));
  }
  return id;
}

void StringPool::Rehash(size_t slot_count) {
  slots_.assign(slot_count, kFreeSlot);
  slot_mask_ = slot_count - 1;
  for (uint32_t id = 0; id < size(); ++id) SlotOf(keys_[id]) = id;
}

}  // namespace docdyn
