#include "engine/block_cache.h"

#include <cstddef>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/base/digest.h"

namespace docdyn {

wire::Task BlockCache::Pack(Assignment& assignment) {
  for (size_t index = 0; index < assignment.blocks.size(); ++index) {
    auto& block = *assignment.task.mutable_blocks(index);
    if (Use(block.digest()) != nullptr) continue;
    block.set_content(*assignment.blocks[index]);
    Insert({.digest = block.digest(), .size = block.content().size()});
  }
  return std::move(assignment.task);
}

absl::StatusOr<Assignment> BlockCache::Unpack(wire::Task task) {
  Assignment assignment = {.task = std::move(task)};

  for (auto& block : *assignment.task.mutable_blocks()) {
    if (const Entry* cached = Use(block.digest())) {
      assignment.blocks.push_back(cached->content);
      continue;
    }
    if (Digest(block.content()) != block.digest()) {
      return absl::DataLossError("a block of texts is missing or corrupt");
    }
    const Block content =
        std::make_shared<std::string>(std::move(*block.mutable_content()));
    assignment.blocks.push_back(content);
    Insert({block.digest(), content->size(), content});
  }
  return assignment;
}

const BlockCache::Entry* BlockCache::Use(const std::string& digest) {
  const auto found = by_digest_.find(digest);
  if (found == by_digest_.end()) return nullptr;
  entries_.splice(entries_.begin(), entries_, found->second);
  return &entries_.front();
}

void BlockCache::Insert(Entry entry) {
  size_ += entry.size;
  entries_.push_front(std::move(entry));
  by_digest_[entries_.front().digest] = entries_.begin();
  while (size_ > capacity_) {
    size_ -= entries_.back().size;
    by_digest_.erase(entries_.back().digest);
    entries_.pop_back();
  }
}

}  // namespace docdyn
