#ifndef DOCDYN_ENGINE_BLOCK_CACHE_H_
#define DOCDYN_ENGINE_BLOCK_CACHE_H_

#include <cstdint>
#include <list>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "engine/protocol.h"

namespace docdyn {

// Lets each block cross a worker's stream once, with no round trip to ask for
// it. Each end keeps a cache, and as both see the same tasks in the same order,
// they drop the same blocks. One end only packs and the other only unpacks.
class BlockCache {
 public:
  explicit BlockCache(uint64_t capacity_bytes) : capacity_(capacity_bytes) {}

  // Takes the task, and returns it with the contents of those blocks that the
  // other end lacks. It keeps only their sizes.
  wire::Task Pack(Assignment& assignment);

  // A block that is neither sent nor cached, or not what its digest says, is
  // DATA_LOSS.
  absl::StatusOr<Assignment> Unpack(wire::Task task);

 private:
  struct Entry {
    std::string digest;
    uint64_t size;
    Block content;
  };

  // Null if it is not cached.
  const Entry* Use(const std::string& digest);
  void Insert(Entry entry);

  const uint64_t capacity_;
  uint64_t size_ = 0;
  std::list<Entry> entries_;  // The most recently used first.
  absl::flat_hash_map<std::string, std::list<Entry>::iterator> by_digest_;
};

}  // namespace docdyn

#endif  // DOCDYN_ENGINE_BLOCK_CACHE_H_
