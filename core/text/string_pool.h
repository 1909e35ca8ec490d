#ifndef DOCDYN_CORE_TEXT_STRING_POOL_H_
#define DOCDYN_CORE_TEXT_STRING_POOL_H_

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"

namespace docdyn {

// Numbers distinct strings from zero, in the order of their first appearance.
class StringPool {
 public:
  explicit StringPool(size_t expected_size);

  uint32_t Intern(absl::string_view text);

  // The same, but quicker if the bytes up to `readable_end` may be read.
  uint32_t Intern(absl::string_view text, const char* readable_end) {
    if (text.size() >= kKeyBytes || readable_end - text.data() < kKeyBytes) {
      return Intern(text);
    }
    return InternShort(text);
  }

  size_t size() const { return ends_.size() - 1; }

  // Valid until the next string is added.
  absl::string_view operator[](uint32_t id) const {
    return {bytes_.data() + ends_[id], ends_[id + 1] - ends_[id]};
  }

 private:
  // Nearly every word fits in two integers along with its length, which are
  // hashed and compared with no loop and no pointer to follow.
  using Key = std::pair<uint64_t, uint64_t>;
  static constexpr int kKeyBytes = 16;

  // Reads kKeyBytes from the start of `text`.
  uint32_t InternShort(absl::string_view text) {
    static constexpr char kMask[2 * kKeyBytes] = {
        -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1};
    uint64_t halves[2];
    uint64_t masks[2];
    std::memcpy(halves, text.data(), kKeyBytes);
    std::memcpy(masks, kMask + kKeyBytes - text.size(), kKeyBytes);
    const Key key(halves[0] & masks[0],
                  (halves[1] & masks[1]) | uint64_t{text.size()} << 56);
    const auto [entry, is_new] = short_ids_.try_emplace(key, size());
    if (is_new) Append(text);
    return entry->second;
  }

  void Append(absl::string_view text);

  absl::flat_hash_map<Key, uint32_t> short_ids_;
  absl::flat_hash_map<std::string, uint32_t> long_ids_;
  std::string bytes_;
  std::vector<size_t> ends_ = {0};
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_TEXT_STRING_POOL_H_
