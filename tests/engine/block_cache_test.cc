#include "engine/block_cache.h"

#include <cstdint>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "core/base/digest.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

wire::Task Pack(BlockCache& cache, const std::vector<std::string>& contents) {
  Assignment assignment;
  for (const std::string& content : contents) {
    assignment.AddBlock(std::make_shared<std::string>(content),
                        Digest(content));
  }
  return cache.Pack(assignment);
}

TEST(BlockCacheTest, SendsABlockOnce) {
  BlockCache sender(100);
  EXPECT_EQ(Pack(sender, {"one"}).blocks(0).content(), "one");
  EXPECT_EQ(Pack(sender, {"one"}).blocks(0).content(), "");
}

TEST(BlockCacheTest, BothEndsDropTheSameBlocksAtAnyCapacity) {
  std::mt19937 random(1);
  for (const uint64_t capacity : {0, 10, 50, 1000}) {
    BlockCache sender(capacity);
    BlockCache receiver(capacity);
    for (int task = 0; task < 500; ++task) {
      const std::vector<std::string> contents = {
          std::string(random() % 20, 'a'), std::string(random() % 20, 'a')};
      ASSERT_OK_AND_ASSIGN(const Assignment received,
                           receiver.Unpack(Pack(sender, contents)));
      ASSERT_EQ(*received.blocks[0], contents[0]);
      ASSERT_EQ(*received.blocks[1], contents[1]);
    }
  }
}

TEST(BlockCacheTest, RefusesABlockThatIsMissingOrChanged) {
  BlockCache sender(100);
  wire::Task changed = Pack(sender, {"one"});
  EXPECT_ERROR(BlockCache(100).Unpack(Pack(sender, {"one"})), kDataLoss,
               "block");
  changed.mutable_blocks(0)->set_content("two");
  EXPECT_ERROR(BlockCache(100).Unpack(changed), kDataLoss, "block");
}

}  // namespace
}  // namespace docdyn
