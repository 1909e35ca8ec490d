// Real processes, killed, stopped and starved of disk in the middle of jobs.

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <iterator>
#include <random>

#include "absl/time/clock.h"
#include "tests/programs/process.h"

namespace docdyn {
namespace {

// Enough for a job to last some seconds. A sanitized one is far slower.
#ifdef __SANITIZE_ADDRESS__
constexpr int kWordsOfLargeTexts = 400;
#else
constexpr int kWordsOfLargeTexts = 1500;
#endif

class FaultsTest : public ProgramsTest {
 protected:
  FaultsTest() {
    home_.Write("in.jsonl",
                JsonLines(MixedStudy(150, 700, kWordsOfLargeTexts)));
    EXPECT_EQ(Docdyn({"run", "in.jsonl", "--out", "local"}), 0) << output_;
    StartCoordinator();
    for (auto& worker : workers_) worker = StartWorker();
  }

  void StartClient() {
    ASSERT_OK(RemoveAll(At("remote")));
    client_ = Start({"docdyn", "run", "in.jsonl", "--out", "remote",
                     "--coordinator", address_, "--patience", "120"});
  }

  void ExpectLocalResults() {
    ASSERT_EQ(client_->Wait(), 0) << client_->Output();
    ASSERT_EQ(FolderDigests(At("remote")), FolderDigests(At("local")));
  }

  // Its documents are on the coordinator's disk, and tiles are being recorded.
  bool JobUnderWay() const {
    for (const Path& job :
         ListFolder(At("data/jobs")).value_or(std::vector<Path>())) {
      if (exists(job / "tasks.log")) return true;
    }
    return false;
  }

  void Pause() { absl::SleepFor(absl::Milliseconds(random_() % 150)); }

  void Strike(int fault) {
    std::unique_ptr<Process>& worker = workers_[random_() % workers_.size()];
    switch (fault % 7) {
      case 0:
        worker = StartWorker();
        break;
      case 1:
        StartCoordinator();
        break;
      case 2:
        // A full disk refuses an upload, as it should, so one is waited out.
        if (Eventually([&] { return JobUnderWay() || !client_->Running(); })) {
          const FullDisk full(random_() % 400'000, coordinator_->id());
          Pause();
        }
        break;
      case 3:
        worker->Signal(SIGTERM);
        EXPECT_THAT(worker->Wait(), testing::AnyOf(0, -SIGTERM));
        worker = StartWorker();
        break;
      case 4:
        coordinator_->Signal(SIGTERM);
        EXPECT_EQ(coordinator_->Wait(), 0) << coordinator_->Output();
        StartCoordinator();
        break;
      default: {
        const Process& stopped = fault % 7 == 5 ? *worker : *coordinator_;
        stopped.Signal(SIGSTOP);
        Pause();
        stopped.Signal(SIGCONT);
      }
    }
  }

  std::mt19937 random_{1};
  std::array<std::unique_ptr<Process>, 2> workers_;
  std::unique_ptr<Process> client_;
};

// DOCDYN_TEST_FAULTS=200 makes it the long form.
TEST_F(FaultsTest, ResultsAreIdenticalAfterRandomFaults) {
  const char* wanted = std::getenv("DOCDYN_TEST_FAULTS");
  const int faults = wanted == nullptr ? 14 : std::atoi(wanted);
  int jobs = 0;
  for (int fault = 0; fault < faults; ++jobs) {
    StartClient();
    for (Pause(); client_->Running() && fault < faults; Pause()) {
      Strike(fault < 7 ? fault : static_cast<int>(random_() % 7));
      ++fault;
    }
    ASSERT_NO_FATAL_FAILURE(ExpectLocalResults());
  }
  std::cout << faults << " faults in " << jobs << " jobs\n";
}

TEST_F(FaultsTest, AHungWorkersTasksGoToAnother) {
  workers_[0]->AwaitField("threads");
  workers_[0]->Signal(SIGSTOP);
  StartClient();
  ExpectLocalResults();
}

TEST_F(FaultsTest, WorkersMayStartBeforeTheCoordinator) {
  coordinator_.reset();
  for (auto& worker : workers_) worker = StartWorker();
  workers_[0]->AwaitField("reason");
  StartClient();
  StartCoordinator();
  ExpectLocalResults();
}

using DiskTest = ProgramsTest;

TEST_F(DiskTest, AJobOutlastsAnErrorAsItsResultsAreSaved) {
  home_.Write("in.jsonl", JsonLines(MixedStudy(2, 5)));
  // The first rename accepts the job; these keep its checksums and its end.
  for (const int rename : {2, 3}) {
    {
      const OddDisk disk("ODD_DISK_FAIL_AT", rename);
      StartCoordinator();
    }
    const auto worker = StartWorker();
    EXPECT_EQ(Docdyn({"run", "in.jsonl", "--out", "out", "--overwrite",
                      "--coordinator", address_}),
              0)
        << output_;
    EXPECT_THAT(coordinator_->Output(), testing::HasSubstr("job_interrupted"));
  }
}

TEST_F(DiskTest, ManyClustersTakeFewSyncs) {
  std::vector<Document> documents;
  for (int cluster = 0; cluster < 600; ++cluster) {
    std::ranges::move(Rewrites(std::to_string(cluster), 2, 5),
                      std::back_inserter(documents));
  }
  home_.Write("in.jsonl", JsonLines(documents));
  const OddDisk disk("ODD_DISK_SYNCS", 100);
  StartCoordinator();
  const auto worker = StartWorker();
  EXPECT_EQ(Docdyn({"run", "in.jsonl", "--methods", "tree", "--out", "local"}),
            0)
      << output_;
  EXPECT_EQ(Docdyn({"run", "in.jsonl", "--methods", "tree", "--out", "remote",
                    "--coordinator", address_, "--max-wait", "30"}),
            0)
      << output_;
  EXPECT_EQ(ListFolder(At("remote/trees")).value().size(), 600);
}

}  // namespace
}  // namespace docdyn
