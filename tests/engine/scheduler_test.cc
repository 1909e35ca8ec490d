#include "engine/scheduler.h"

#include <cstdint>
#include <optional>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace docdyn {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class SchedulerTest : public testing::Test {
 protected:
  // Tasks of a second each, numbered from `first`.
  void AddTasks(Scheduler::JobId job, int first, int count,
                int max_losses = 9) {
    for (int task = first; task < first + count; ++task) {
      scheduler_.AddTask(task,
                         {.job = job, .seconds = 1, .max_losses = max_losses});
    }
  }
  std::vector<Scheduler::TaskId> Fill(Scheduler::WorkerId worker,
                                      double now = 0) {
    std::vector<Scheduler::TaskId> tasks;
    while (const auto task = scheduler_.Assign(worker, now))
      tasks.push_back(*task);
    return tasks;
  }

  Scheduler scheduler_;
};

TEST_F(SchedulerTest, PrefetchesOnlyWhatIdleWorkersDoNotNeed) {
  scheduler_.AddWorker(1, 1);
  scheduler_.AddWorker(2, 2);
  AddTasks(1, 0, 3);
  EXPECT_THAT(Fill(1), ElementsAre(0));
  AddTasks(1, 3, 9);
  EXPECT_THAT(Fill(1), ElementsAre(1));
  EXPECT_THAT(Fill(2), ElementsAre(2, 3, 4, 5));
}

TEST_F(SchedulerTest, UrgentTasksGoFirst) {
  scheduler_.AddWorker(1, 1);
  AddTasks(1, 0, 2);
  scheduler_.AddTask(2, {.job = 1, .urgent = true});
  EXPECT_THAT(Fill(1), ElementsAre(2, 0));
}

TEST_F(SchedulerTest, WorkersKeepToTheirPatchesAndThenShareTheRest) {
  for (uint32_t task = 0; task < 12; ++task) {
    scheduler_.AddTask(task, {.job = 1, .patch = 1 + task / 4});
  }
  scheduler_.AddWorker(1, 99);
  scheduler_.AddWorker(2, 99);
  std::vector<Scheduler::TaskId> taken;
  for (const int worker : {1, 2, 1, 2, 2, 2, 2, 2}) {
    taken.push_back(scheduler_.Assign(worker, 0).value());
  }
  EXPECT_THAT(taken, ElementsAre(0, 4, 1, 5, 6, 7, 8, 9));
  EXPECT_THAT(Fill(2), ElementsAre(10, 11, 2, 3));
}

TEST_F(SchedulerTest, ALateJobGetsHalfOfTheTurnsAtOnce) {
  scheduler_.AddWorker(1, 1);
  const auto run_one = [&] {
    const Scheduler::TaskId task = scheduler_.Assign(1, 0).value();
    scheduler_.Complete(1, task);
    return task;
  };
  AddTasks(1, 0, 1000);
  for (int turn = 0; turn < 500; ++turn) run_one();
  AddTasks(2, 1000, 100);
  int late_turns = 0;
  for (int turn = 0; turn < 10; ++turn) late_turns += run_one() >= 1000;
  EXPECT_EQ(late_turns, 5);
}

TEST_F(SchedulerTest, AStragglerGetsOneBackupAndTheFirstResultCounts) {
  for (int worker = 1; worker <= 3; ++worker) scheduler_.AddWorker(worker, 1);
  AddTasks(1, 0, 1);
  EXPECT_THAT(Fill(1), ElementsAre(0));
  EXPECT_THAT(Fill(2, 1), IsEmpty());
  EXPECT_THAT(Fill(2, 60), ElementsAre(0));
  EXPECT_THAT(Fill(3, 60), IsEmpty());
  EXPECT_TRUE(scheduler_.Complete(2, 0));
  EXPECT_FALSE(scheduler_.Complete(1, 0));
}

TEST_F(SchedulerTest, OnlyTasksThatWereRunningOnALostWorkerAreBlamed) {
  AddTasks(1, 0, 2, /*max_losses=*/1);
  scheduler_.AddWorker(1, 1);
  EXPECT_THAT(Fill(1), ElementsAre(0, 1));
  EXPECT_THAT(scheduler_.RemoveWorker(1, /*lost=*/false), IsEmpty());
  scheduler_.AddWorker(2, 1);
  EXPECT_THAT(Fill(2), ElementsAre(0, 1));
  EXPECT_THAT(scheduler_.RemoveWorker(2, /*lost=*/true), ElementsAre(0));
  EXPECT_EQ(scheduler_.pending_count(), 1);
}

TEST_F(SchedulerTest, NoWorkerHoldsTwoTasksThatWereLostTwice) {
  AddTasks(1, 0, 2);
  for (const int worker : {1, 2}) {
    scheduler_.AddWorker(worker, 2);
    EXPECT_THAT(Fill(worker), ElementsAre(0, 1));
    scheduler_.RemoveWorker(worker, /*lost=*/true);
  }
  scheduler_.AddWorker(3, 2);
  EXPECT_THAT(Fill(3), ElementsAre(0));
  scheduler_.Complete(3, 0);
  EXPECT_THAT(Fill(3), ElementsAre(1));
}

TEST_F(SchedulerTest, ASuspectWaitsForAWorkerThatHasSucceeded) {
  scheduler_.AddWorker(1, 1);
  scheduler_.AddWorker(2, 1);
  AddTasks(1, 0, 2);
  scheduler_.Complete(1, Fill(1).at(0));
  scheduler_.Fail(2, Fill(2).at(0));
  scheduler_.Fail(2, Fill(2).at(0));
  scheduler_.AddWorker(3, 1);
  EXPECT_THAT(Fill(2), IsEmpty());
  EXPECT_THAT(Fill(3), IsEmpty());
  EXPECT_THAT(Fill(1), ElementsAre(1));
}

TEST_F(SchedulerTest, ASmallJobPassesLargeTasksByTheExpressLane) {
  scheduler_.AddWorker(1, 1);
  AddTasks(1, 0, 5);
  EXPECT_THAT(Fill(1), ElementsAre(0, 1));
  for (const int task : {5, 6})
    scheduler_.AddTask(task, {.job = 2, .small = true});
  EXPECT_THAT(Fill(1), ElementsAre(5));
  EXPECT_TRUE(scheduler_.IsExpress(1, 5));
  scheduler_.Complete(1, 1);
  scheduler_.Complete(1, 5);
  EXPECT_THAT(Fill(1), testing::UnorderedElementsAre(2, 6));
  EXPECT_TRUE(scheduler_.IsExpress(1, 6));
}

TEST_F(SchedulerTest, AWorkerHoldsOnlyWhatFitsInItsMemory) {
  for (const int task : {0, 1, 2})
    scheduler_.AddTask(task, {.job = 1, .memory_bytes = 40});
  scheduler_.AddWorker(1, 4, 39);
  scheduler_.AddWorker(2, 4, 100);
  EXPECT_THAT(Fill(1), IsEmpty());
  EXPECT_THAT(Fill(2), ElementsAre(0, 1));
  EXPECT_EQ(scheduler_.most_worker_bytes(), 100);
}

TEST_F(SchedulerTest, NoMoreWorkersAreBusyThanItMayHearFrom) {
  scheduler_ = Scheduler(/*most_busy_workers=*/1);
  scheduler_.AddWorker(1, 1);
  scheduler_.AddWorker(2, 1);
  AddTasks(1, 0, 3);
  EXPECT_THAT(Fill(1), ElementsAre(0, 1));
  EXPECT_THAT(Fill(2), IsEmpty());
  scheduler_.RemoveWorker(1, /*lost=*/false);
  EXPECT_THAT(Fill(2), ElementsAre(0, 1));
}

TEST_F(SchedulerTest, ARemovedJobsTaskKeepsItsSlotUntilItIsAnswered) {
  scheduler_.AddWorker(1, 1);
  AddTasks(1, 0, 5);
  Fill(1);
  EXPECT_EQ(scheduler_.RemoveJob(1).size(), 5);
  for (const auto task : {std::optional(0U), std::optional(1U), {}}) {
    EXPECT_EQ(scheduler_.TakeWithdrawn(1), task);
  }
  AddTasks(2, 5, 1);
  EXPECT_THAT(Fill(1), IsEmpty());
  EXPECT_FALSE(scheduler_.Complete(1, 0));
  EXPECT_THAT(Fill(1), ElementsAre(5));
}

}  // namespace
}  // namespace docdyn
