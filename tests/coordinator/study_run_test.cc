#include "coordinator/study_run.h"

#include <algorithm>
#include <functional>
#include <future>
#include <list>
#include <random>
#include <thread>

#include "coordinator/job_plan.h"
#include "coordinator/run_state.h"
#include "core/output/results_file.h"
#include "tests/support/study_support.h"
#include "worker/task_runner.h"

namespace docdyn {
namespace {

using testing::Contains;
using testing::HasSubstr;

// Runs studies with one worker, on the test's thread, that may misbehave.
class StudyRunTest : public testing::Test {
 protected:
  StudySpec Spec(const std::string& name,
                 const std::vector<Document>& documents) {
    const Path folder = folder_.path() / name;
    EXPECT_OK(MakeFolder(folder));
    std::shared_ptr store =
        DocumentStore::Open(folder / "documents", {}).value();
    EXPECT_OK(store->Append(0, Messages(documents)));
    return {.documents = store,
            .options = WithMethods({"distance", "oov"}),
            .journal = folder / "journal",
            .results = folder / "results",
            .help = [this] { return Work(); }};
  }

  std::map<std::string, std::string> Undisturbed() {
    const StudySpec spec = Spec("undisturbed", documents_);
    EXPECT_OK(RunStudy(engine_, spec));
    return FolderDigests(spec.results);
  }

  // Takes a new seat each time, as a worker that crashed would.
  bool Work() {
    Dispatcher::Seat seat(engine_.dispatcher, 1);
    const std::optional<Assignment> assignment = seat.TryNext();
    if (!assignment) return false;
    if (crashes_on_(assignment->task)) {
      seat.Leave(absl::UnavailableError("it crashed"));
      return true;
    }
    ++(assignment->task.has_tile() ? tiles_run_ : batches_run_);
    wire::TaskResult result = TaskRunner().Run(*assignment, {});
    tamper_(result);
    seat.Leave(seat.Finish(result));
    return true;
  }

  const TempFolder folder_;
  const std::vector<Document> documents_ = MixedStudy(20, 700, 400);
  Engine engine_{1, UINT64_MAX};
  std::function<bool(const wire::Task&)> crashes_on_ = [](auto&) {
    return false;
  };
  std::function<void(wire::TaskResult&)> tamper_ = [](auto&) {};
  int tiles_run_ = 0;
  int batches_run_ = 0;
};

TEST_F(StudyRunTest, ResultsAreTheSameForAnyThreadsAndInputOrder) {
  const auto expected = Undisturbed();
  EXPECT_GT(tiles_run_, 1);
  EXPECT_GT(batches_run_, 0);

  std::vector<Document> shuffled = documents_;
  std::shuffle(shuffled.begin(), shuffled.end(), std::mt19937(1));
  StudySpec spec = Spec("threads", shuffled);
  spec.help = nullptr;
  Engine engine(3, UINT64_MAX);
  std::list<Dispatcher::Seat> seats;
  std::list<std::jthread> threads;
  for (int worker = 0; worker < 4; ++worker) {
    threads.emplace_back([&seat = seats.emplace_back(engine.dispatcher, 1)] {
      TaskRunner runner;
      while (const auto assignment = seat.Next()) {
        EXPECT_OK(seat.Finish(runner.Run(*assignment, {})));
      }
    });
  }
  EXPECT_OK(RunStudy(engine, spec));
  for (Dispatcher::Seat& seat : seats) seat.Leave(absl::OkStatus());
  EXPECT_EQ(FolderDigests(spec.results), expected);
}

TEST_F(StudyRunTest, AClusterHasTheSameResultsShardedOrWhole) {
  std::vector<std::string> analyses;
  // Beside many like it, the cluster is too small a part to be sharded.
  for (const int others : {0, 9}) {
    std::vector<Document> documents = Rewrites("a", 120, 2000);
    for (int other = 0; other < others; ++other) {
      std::ranges::move(Rewrites(absl::StrCat("b", other), 120, 2000),
                        std::back_inserter(documents));
    }
    StudySpec spec = Spec(absl::StrCat("with-", others), documents);
    spec.options = WithMethods({"tree", "walk"});
    ASSERT_EQ(
        JobPlan::Make(*spec.documents, spec.options, 1).clusters[0].sharded,
        others == 0);
    ASSERT_OK(RunStudy(engine_, spec));
    const ResultsFile file = ResultsFile::Open(spec.results).value();
    Analysis analysis = {.result = file.ReadCluster(0).value()};
    analysis.matrices.push_back(
        {"", file.ReadRows(0, "distances", 0, 120).value()});
    analyses.push_back(EncodeAnalysis(analysis));
  }
  EXPECT_TRUE(analyses[0] == analyses[1]);
}

TEST_F(StudyRunTest, MethodsWithoutDistancesRunNoTiles) {
  StudySpec spec = Spec("oov", documents_);
  spec.options = WithMethods({"oov"});
  ASSERT_OK(RunStudy(engine_, spec));
  EXPECT_EQ(tiles_run_, 0);
  EXPECT_FALSE(
      ResultsFile::Open(spec.results)->ReadRows(0, "distances", 0, 1).ok());
}

TEST_F(StudyRunTest, ARunStoppedAfterEveryTaskRepeatsNone) {
  const auto expected = Undisturbed();
  const int tasks =
      std::exchange(tiles_run_, 0) + std::exchange(batches_run_, 0);
  StudySpec spec = Spec("stopped", documents_);
  int stops = 0;
  std::stop_source stop;
  spec.help = [&] { return Work() && stop.request_stop(); };
  for (spec.stop = stop.get_token();
       !RunStudy(engine_, spec).ok() && stops <= tasks; ++stops) {
    stop = std::stop_source();
    spec.stop = stop.get_token();
  }
  EXPECT_EQ(stops, tasks);
  EXPECT_EQ(FolderDigests(spec.results), expected);
}

TEST_F(StudyRunTest, ADiskThatFillsAtAnyStageLosesNothing) {
  const auto expected = Undisturbed();
  const StudySpec spec = Spec("full", documents_);
  int failures = 0;
  for (uint64_t room = 10;; room *= 2) {
    const absl::Status status =
        (FullDisk(room), RunStudy(engine_, spec).status());
    if (status.ok()) break;
    ASSERT_TRUE(absl::IsResourceExhausted(status)) << status;
    ++failures;
  }
  EXPECT_GT(failures, 10);
  EXPECT_EQ(FolderDigests(spec.results), expected);
}

TEST_F(StudyRunTest, UnsoundResultsAreRejectedAndComputedAgain) {
  const auto expected = Undisturbed();
  int results = 0;
  tamper_ = [&](wire::TaskResult& result) {
    if (++results % 4 == 1) result.mutable_parts(0)->pop_back();
    if (results % 4 == 2) result.add_parts();
  };
  const StudySpec spec = Spec("tampered", documents_);
  ASSERT_OK(RunStudy(engine_, spec));
  EXPECT_GT(engine_.dispatcher.counts().lost_workers, 2);
  EXPECT_EQ(FolderDigests(spec.results), expected);
}

TEST_F(StudyRunTest, ATaskThatKeepsCrashingFailsOnlyItsCluster) {
  crashes_on_ = [](const wire::Task& task) {
    return task.has_tile() ||
           std::ranges::any_of(
               task.batch().clusters(),
               [](const auto& cluster) { return cluster.name() == "small-7"; });
  };
  ASSERT_OK_AND_ASSIGN(const v1::Job job,
                       RunStudy(engine_, Spec("poison", documents_)));
  EXPECT_EQ(job.progress().finished_cluster_count(), 21);
  EXPECT_EQ(job.failed_cluster_count(), 2);
  EXPECT_THAT(job.messages(), Contains(HasSubstr("\"large\" failed")));
  EXPECT_THAT(job.messages(), Contains(HasSubstr("\"small-7\" failed")));
}

TEST_F(StudyRunTest, AClusterWithTwoRootsFailsAloneShardedOrNot) {
  std::vector<Document> documents = documents_;
  for (Document& document : documents) {
    document.root =
        document.cluster == "large" || document.cluster == "small-5";
  }
  ASSERT_OK_AND_ASSIGN(const v1::Job job,
                       RunStudy(engine_, Spec("roots", documents)));
  EXPECT_EQ(job.progress().finished_cluster_count(), 21);
  EXPECT_EQ(job.failed_cluster_count(), 2);
}

TEST_F(StudyRunTest, ASmallJobEndsWhileALargeOneIsBeingFitted) {
  StudySpec large = Spec("large", documents_);
  large.options = WithMethods({"tree"});
  const StudySpec small = Spec("small", Rewrites("small", 5, 20));
  absl::Status small_status = absl::UnknownError("it never ran");
  std::stop_source stop;
  large.stop = stop.get_token();
  large.report = [&](const v1::Progress& progress) {
    if (progress.stage() != "fitting and ranking") return;
    small_status = std::async(std::launch::async, [&] {
                     return RunStudy(engine_, small).status();
                   }).get();
    stop.request_stop();
  };
  EXPECT_ERROR(RunStudy(engine_, large), kCancelled, "");
  EXPECT_OK(small_status);
}

TEST(MemoryBudgetTest, AdmitsWhatFitsAndAnythingAlone) {
  MemoryBudget budget(10);
  const absl::Duration now = absl::ZeroDuration();
  EXPECT_TRUE(budget.Reserve(7, now));
  EXPECT_FALSE(budget.Reserve(7, now));
  EXPECT_TRUE(budget.Reserve(3, now));
  budget.Release(10);
  EXPECT_TRUE(budget.Reserve(11, now));
}

}  // namespace
}  // namespace docdyn
