#ifndef DOCDYN_CORE_TEXT_STRING_POOL_H_
#define DOCDYN_CORE_TEXT_STRING_POOL_H_

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/numeric/int128.h"
#include "absl/strings/string_view.h"

namespace docdyn {

// Numbers distinct strings from zero, in the order of their first appearance.
//
// It is a hash table of its own because word frequencies are so skewed: common
// words come first, so they sit together in memory and at the first slot tried.
class StringPool {
 public:
  explicit StringPool(size_t expected_size);

  uint32_t Intern(absl::string_view text);

  // The same, but quicker if the bytes up to `readable_end` may be read.
  uint32_t Intern(absl::string_view text, const char* readable_end) {
    if (text.size() >= kKeyBytes || readable_end - text.data() < kKeyBytes)
        [[unlikely]] {
      return Intern(text);
    }
    return InternKey(ShortKey(text));
  }

  size_t size() const { return keys_.size(); }

  // Valid until the next string is added.
  absl::string_view operator[](uint32_t id) const {
    const Key& key = keys_[id];
    const size_t size = key.high >> kSizeShift;
    if (size < kKeyBytes) return {reinterpret_cast<const char*>(&key), size};
    return {long_bytes_.data() + key.low, static_cast<uint32_t>(key.high)};
  }

 private:
  // Nearly every word fits in two integers with its size as the last byte, and
  // is hashed and compared without a loop. For a longer one that byte is
  // kKeyBytes, and the integers are its place and size in `long_bytes_`.
  struct Key {
    uint64_t low;
    uint64_t high;
  };
  static constexpr int kKeyBytes = sizeof(Key);
  static constexpr int kSizeShift = 56;
  static constexpr uint32_t kFreeSlot = UINT32_MAX;

  // Reads kKeyBytes from the start of `text`.
  static Key ShortKey(absl::string_view text) {
    static constexpr int8_t kMasks[2 * kKeyBytes] = {
        -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1};
    const auto masked = [&](size_t offset) {
      uint64_t bytes = 0;
      uint64_t mask = 0;
      std::memcpy(&bytes, text.data() + offset, 8);
      std::memcpy(&mask, kMasks + kKeyBytes - text.size() + offset, 8);
      return bytes & mask;
    };
    return {masked(0), masked(8) | uint64_t{text.size()} << kSizeShift};
  }

  // The slot that holds `key`, or the free one where it belongs.
  uint32_t& SlotOf(Key key) {
    const absl::uint128 hash =
        absl::uint128(key.low ^ secret_.low) * (key.high ^ secret_.high);
    for (size_t place = Uint128High64(hash) ^ Uint128Low64(hash);; ++place) {
      uint32_t& slot = slots_[place & slot_mask_];
      if (slot == kFreeSlot ||
          ((keys_[slot].low ^ key.low) | (keys_[slot].high ^ key.high)) == 0) {
        return slot;
      }
    }
  }

  uint32_t InternKey(Key key) {
    uint32_t& slot = SlotOf(key);
    return slot != kFreeSlot ? slot : Add(key, slot);
  }

  uint32_t Add(Key key, uint32_t& slot);
  void Rehash(size_t slot_count);

  Key secret_;  // Differs between runs, so no input can be made to collide.
  std::vector<Key> keys_;        // By id.
  std::vector<uint32_t> slots_;  // Of ids; mostly free, to keep probes short.
  size_t slot_mask_ = 0;
  absl::flat_hash_map<std::string, uint32_t> long_ids_;
  std::string long_bytes_;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_TEXT_STRING_POOL_H_
