// What a run with nobody watching needs, on the disks of a large cluster.

#include <chrono>
#include <csignal>

#include "tests/programs/process.h"

namespace docdyn {
namespace {

using testing::HasSubstr;

class BatchTest : public ProgramsTest {
 protected:
  BatchTest() { home_.Write("in.jsonl", JsonLines(MixedStudy(2, 5))); }

  int Submit(const std::string& max_wait) {
    return Docdyn({"run", "in.jsonl", "--out", "out", "--coordinator", address_,
                   "--request-id", "one", "--max-wait", max_wait});
  }
};

TEST_F(BatchTest, GivesUpOnAJobWithNoWorkerAndTakesItUpLater) {
  StartCoordinator();
  EXPECT_EQ(Submit("1"), 1);
  EXPECT_THAT(output_, HasSubstr("which is waiting for workers"));
  const auto worker = StartWorker();
  EXPECT_EQ(Submit("60"), 0) << output_;
}

TEST_F(BatchTest, WithoutLocksADataDirectoryStillHasOneCoordinator) {
  constexpr int kNotSupportedByKernel = 524;
  const OddDisk disk("ODD_DISK_NO_LOCKS", kNotSupportedByKernel);
  StartCoordinator();
  const auto second = Start(
      {"docdyn-coordinator", "--listen", "127.0.0.1:0", "--data-dir", "data"});
  EXPECT_EQ(second->Wait(), 1);
  EXPECT_THAT(second->Output(), HasSubstr("in use by another process"));

  // The lease of one that was killed runs out, here without the wait.
  coordinator_.reset();
  const Path format = At("data/FORMAT");
  last_write_time(format, last_write_time(format) - std::chrono::seconds(10));
  StartCoordinator();
  const auto worker = StartWorker();
  EXPECT_EQ(Submit("60"), 0) << output_;

  const auto renewed = last_write_time(format);
  coordinator_->Signal(SIGTERM);
  EXPECT_EQ(coordinator_->Wait(), 0);
  EXPECT_TRUE(last_write_time(format) < renewed) << "the lease was kept";
}

TEST_F(BatchTest, ADataDirectoryOpensWhereLocksKeepReadersOut) {
  const OddDisk disk("ODD_DISK_SMB", 1);
  StartCoordinator();
  StartCoordinator();
  EXPECT_EQ(Docdyn({"jobs", "list", "--coordinator", address_}), 0) << output_;
}

}  // namespace
}  // namespace docdyn
