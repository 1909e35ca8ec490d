#include "core/base/resources.h"

#include <sched.h>

#include <thread>

#include "tests/support/support.h"

namespace docdyn {
namespace {

TEST(ResourcesTest, TakesTheTightestVersion2Ancestor) {
  const TempFolder root;
  root.Write("proc/self/cgroup", "0::/job/step\n");
  root.Write("sys/fs/cgroup/job/cpu.max", "50000 100000\n");
  root.Write("sys/fs/cgroup/job/memory.max", "2000000\n");
  root.Write("sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
  root.Write("sys/fs/cgroup/job/step/memory.max", "1000000\n");
  const CgroupLimits limits = ReadCgroupLimits(root.path());
  EXPECT_EQ(limits.cpus, 0.5);
  EXPECT_EQ(UsableThreads(limits), 1);
  EXPECT_EQ(UsableMemory(limits), 1000000);
}

TEST(ResourcesTest, ReadsVersion1InsideAContainer) {
  const TempFolder root;
  root.Write("proc/self/cgroup", "4:cpu,cpuacct:/pod\n3:memory:/pod\n");
  root.Write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "250000\n");
  root.Write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  root.Write("sys/fs/cgroup/memory/memory.limit_in_bytes", "4096\n");
  const CgroupLimits limits = ReadCgroupLimits(root.path());
  EXPECT_EQ(limits.cpus, 2.5);
  EXPECT_EQ(limits.memory_bytes, 4096);
}

TEST(ResourcesTest, FindsNoLimitWhereThereIsNone) {
  const TempFolder root;
  root.Write("proc/self/cgroup", "1:cpu:/\n");
  root.Write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  root.Write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  const CgroupLimits limits = ReadCgroupLimits(root.path());
  EXPECT_FALSE(limits.cpus);
  EXPECT_FALSE(limits.memory_bytes);
}

TEST(ResourcesTest, FollowsTheAffinityMask) {
  std::thread([] {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof(one), &one), 0);
    EXPECT_EQ(UsableThreads({}), 1);
  }).join();
}

}  // namespace
}  // namespace docdyn
