// Drives the real scheduler with thousands of workers that come, go, hang and
// crash.

#include <algorithm>
#include <cstdint>
#include <map>
#include <random>
#include <vector>

#include "engine/job_run.h"
#include "engine/scheduler.h"
#include "gtest/gtest.h"

namespace docdyn {
namespace {

class Simulation {
 public:
  static constexpr int kWorkers = 2000;
  static constexpr int kTasks = 30'000;

  explicit Simulation(int seed) : random_(seed) {
    for (int worker = 0; worker < kWorkers; ++worker) Join();
  }

  // These crash every worker that finishes them.
  static bool IsPoison(Scheduler::TaskId task) { return task % 5000 == 17; }

  // Returns whether all the tasks ended within a simulated hour.
  bool Run() {
    for (int added = 0; added < kTasks || scheduler_.task_count() > 0;) {
      // Jobs arrive one after another.
      for (int task = 0; task < 10'000 && added < kTasks; ++task, ++added) {
        scheduler_.AddTask(added, {.job = added / 1000U,
                                   .small = added / 1000 % 3 == 1,
                                   .seconds = 1,
                                   .urgent = Chance(0.5),
                                   .max_losses = kMaxTaskLosses,
                                   .patch = added % 1000U / 30});
      }
      for (const auto& [id, worker] : std::map(workers_)) Step(id);
      if (++now_ > 3600) return false;
    }
    return true;
  }

  std::vector<int> commits = std::vector<int>(kTasks);
  std::multiset<Scheduler::TaskId> given_up;
  uint64_t backups() const { return scheduler_.backup_count(); }

 private:
  struct Worker {
    int slots = 0;
    bool hung = false;
    std::vector<Scheduler::TaskId> tasks;
  };

  bool Chance(double share) {
    return std::bernoulli_distribution(share)(random_);
  }

  void Join() {
    const int slots = 1 + static_cast<int>(random_() % 4);
    scheduler_.AddWorker(next_worker_, slots);
    workers_[next_worker_++].slots = slots;
  }

  void Replace(Scheduler::WorkerId id, bool lost) {
    for (const auto task : scheduler_.RemoveWorker(id, lost)) {
      given_up.insert(task);
    }
    workers_.erase(id);
    Join();
  }

  // One second of one worker.
  void Step(Scheduler::WorkerId id) {
    Worker& worker = workers_.at(id);
    if (Chance(0.02)) return Replace(id, /*lost=*/Chance(0.5));
    if (Chance(worker.hung ? 0.02 : 0.01)) worker.hung = !worker.hung;
    // From the back, as those that are waiting move up.
    const int running = std::min<int>(worker.slots, worker.tasks.size());
    for (int place = running - 1; place >= 0 && !worker.hung; --place) {
      const Scheduler::TaskId task = worker.tasks[place];
      if (Chance(0.3)) continue;
      if (IsPoison(task)) return Replace(id, /*lost=*/true);
      worker.tasks.erase(worker.tasks.begin() + place);
      if (!Chance(0.005)) {
        commits[task] += scheduler_.Complete(id, task);
      } else if (scheduler_.Fail(id, task)) {
        given_up.insert(task);
      }
    }
    while (const auto task = scheduler_.Assign(id, now_)) {
      worker.tasks.insert(scheduler_.IsExpress(id, *task) ? worker.tasks.begin()
                                                          : worker.tasks.end(),
                          *task);
    }
    ASSERT_LE(worker.tasks.size(), 2 * worker.slots + 1);
  }

  std::mt19937 random_;
  Scheduler scheduler_;
  std::map<Scheduler::WorkerId, Worker> workers_;
  Scheduler::WorkerId next_worker_ = 0;
  double now_ = 0;
};

TEST(SimulationTest, EveryTaskIsCommittedOnceOrIsPoisonAndGivenUpOnce) {
  for (const int seed : {1, 2, 3}) {
    Simulation simulation(seed);
    ASSERT_TRUE(simulation.Run()) << "seed " << seed;
    for (int task = 0; task < Simulation::kTasks; ++task) {
      const int poison = Simulation::IsPoison(task);
      ASSERT_EQ(simulation.commits[task], 1 - poison) << seed << " " << task;
      ASSERT_EQ(simulation.given_up.count(task), poison) << seed << " " << task;
    }
    EXPECT_GT(simulation.backups(), 0);
  }
}

}  // namespace
}  // namespace docdyn
