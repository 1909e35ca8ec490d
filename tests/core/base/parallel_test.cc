#include "core/base/parallel.h"

#include <vector>

#include "tests/support/support.h"

namespace docdyn {
namespace {

TEST(ParallelTest, VisitsEachIndexOnceAndNestsSerially) {
  std::vector<int> inner_threads(1000);
  WithThreads(3, [&] {
    EXPECT_EQ(AvailableThreads(), 3);
    ParallelFor(inner_threads.size(),
                [&](size_t i) { inner_threads[i] += AvailableThreads(); });
  });
  EXPECT_THAT(inner_threads, testing::Each(1));
  EXPECT_EQ(AvailableThreads(), 1);
}

}  // namespace
}  // namespace docdyn
