#include "engine/study_run.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <stop_token>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "core/output/results_file.h"
#include "core/table/encoding.h"
#include "engine/job_plan.h"
#include "engine/study_folder.h"
#include "engine/task.h"
#include "engine/task_pool.h"
#include "tests/support/study_support.h"

namespace docdyn {
namespace {

using testing::Contains;
using testing::HasSubstr;

Path ResultsOf(const StudySpec& spec) {
  return spec.journal.parent_path() / "results";
}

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
    return {
        .documents = store,
        .options = WithMethods({"distance", "oov"}),
        .journal = folder / "journal",
        .open_results = std::bind_front(MakeStudyFolder, folder / "results"),
        .help = [this] { return Work(); }};
  }

  std::map<std::string, std::string> Undisturbed() {
    const StudySpec spec = Spec("undisturbed", documents_);
    EXPECT_OK(RunStudy(engine_, spec));
    return FolderDigests(ResultsOf(spec));
  }

  // Joins anew each time, as a worker that crashed would.
  bool Work() {
    Dispatcher::Worker worker(engine_.dispatcher, 1);
    const std::optional<Assignment> assignment = worker.TryNext();
    if (!assignment) return false;
    if (crashes_on_(assignment->task)) {
      worker.Leave(absl::UnavailableError("it crashed"));
      return true;
    }
    ++(assignment->task.kind() == "tile" ? tiles_run_ : batches_run_);
    absl::Status status;
    RunTask(*assignment, {}, [&](wire::TaskResult result) {
      tamper_(result);
      if (status.ok()) status = worker.Accept(result);
    });
    worker.Leave(status);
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
  Engine engine(3, UINT64_MAX, Engine::Workers::kLocal);
  EXPECT_OK(RunStudy(engine, spec));
  EXPECT_EQ(FolderDigests(ResultsOf(spec)), expected);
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
    ASSERT_EQ(JobPlan::Make(spec.documents->clusters(), spec.options, engine_)
                  ->clusters[0]
                  .sharded,
              others == 0);
    ASSERT_OK(RunStudy(engine_, spec));
    const ResultsFile file = ResultsFile::Open(ResultsOf(spec)).value();
    const DistanceMatrix matrix = file.ReadRows(0, "distances", 0, 120).value();
    analyses.push_back(
        EncodeTables(file.ReadCluster(0).value())
            .append(matrix.bytes().begin(), matrix.bytes().end()));
  }
  EXPECT_TRUE(analyses[0] == analyses[1]);
}

TEST_F(StudyRunTest, SupportIsTheSameFromReplicateTasksAsFromAWholeCluster) {
  std::vector<std::string> analyses;
  for (const int others : {0, 9}) {
    std::vector<Document> documents = Rewrites("a", 30, 200);
    for (int other = 0; other < others; ++other) {
      std::ranges::move(Rewrites(absl::StrCat("b", other), 30, 200),
                        std::back_inserter(documents));
    }
    StudySpec spec = Spec(absl::StrCat("with-", others), documents);
    spec.options = WithMethods({"tree", "tree-summ2"});
    spec.options.support = 30;
    int replicate_tasks = 0;
    crashes_on_ = [&](const wire::Task& task) {
      return task.kind() == "replicate" && ++replicate_tasks == 1;
    };
    ASSERT_OK(RunStudy(engine_, spec));
    EXPECT_EQ(replicate_tasks > 1, others == 0);
    const ResultsFile file = ResultsFile::Open(ResultsOf(spec)).value();
    EXPECT_EQ(file.info().options, spec.options);
    const ClusterResult result = file.ReadCluster(0).value();
    EXPECT_THAT(result.TreeOf(0).support, Contains(testing::Gt(0)));
    analyses.push_back(EncodeTables(result));
  }
  EXPECT_TRUE(analyses[0] == analyses[1]);
}

TEST_F(StudyRunTest, MethodsWithoutDistancesRunNoTiles) {
  StudySpec spec = Spec("oov", documents_);
  spec.options = WithMethods({"oov"});
  ASSERT_OK(RunStudy(engine_, spec));
  EXPECT_EQ(tiles_run_, 0);
  EXPECT_FALSE(
      ResultsFile::Open(ResultsOf(spec))->ReadRows(0, "distances", 0, 1).ok());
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
  EXPECT_EQ(FolderDigests(ResultsOf(spec)), expected);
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
  EXPECT_EQ(FolderDigests(ResultsOf(spec)), expected);
}

TEST_F(StudyRunTest, UnsoundResultsAreRejectedAndComputedAgain) {
  const auto expected = Undisturbed();
  int results = 0;
  tamper_ = [&](wire::TaskResult& result) {
    if (++results % 4 == 1)
      result.mutable_parts(0)->mutable_content()->pop_back();
    if (results % 4 == 2) result.add_parts();
  };
  const StudySpec spec = Spec("tampered", documents_);
  ASSERT_OK(RunStudy(engine_, spec));
  EXPECT_GT(engine_.dispatcher.counts().lost_workers, 2);
  EXPECT_EQ(FolderDigests(ResultsOf(spec)), expected);
}

TEST_F(StudyRunTest, ATaskThatKeepsCrashingFailsOnlyItsCluster) {
  crashes_on_ = [](const wire::Task& task) {
    return task.kind() == "tile" ||
           absl::StrContains(task.request(), "small-7");
  };
  ASSERT_OK_AND_ASSIGN(const StudyOutcome job,
                       RunStudy(engine_, Spec("poison", documents_)));
  EXPECT_EQ(job.clusters, 21);
  EXPECT_EQ(job.failed_clusters, 2);
  EXPECT_THAT(job.messages, Contains(HasSubstr("\"large\" failed")));
  EXPECT_THAT(job.messages, Contains(HasSubstr("\"small-7\" failed")));
}

TEST_F(StudyRunTest, AClusterWithTwoRootsFailsAloneShardedOrNot) {
  std::vector<Document> documents = documents_;
  for (Document& document : documents) {
    document.root =
        document.cluster == "large" || document.cluster == "small-5";
  }
  ASSERT_OK_AND_ASSIGN(const StudyOutcome job,
                       RunStudy(engine_, Spec("roots", documents)));
  EXPECT_EQ(job.clusters, 21);
  EXPECT_EQ(job.failed_clusters, 2);
}

TEST_F(StudyRunTest, ASmallJobEndsWhileALargeOneIsBeingFitted) {
  StudySpec large = Spec("large", documents_);
  large.options = WithMethods({"tree"});
  const StudySpec small = Spec("small", Rewrites("small", 5, 20));
  absl::Status small_status = absl::UnknownError("it never ran");
  std::stop_source stop;
  large.stop = stop.get_token();
  large.report = [&](const StudyProgress& progress) {
    if (progress.stage != "fitting and ranking" || stop.stop_requested())
      return;
    small_status = std::async(std::launch::async, [&] {
                     return RunStudy(engine_, small).status();
                   }).get();
    stop.request_stop();
  };
  EXPECT_ERROR(RunStudy(engine_, large), kCancelled, "");
  EXPECT_OK(small_status);
}

// A worker as the program has it, with no network in between.
class PooledWorker {
 public:
  explicit PooledWorker(Engine& engine, uint64_t memory_bytes = UINT64_MAX)
      : worker_(engine.dispatcher, 1, memory_bytes),
        pool_(1,
              [this](const wire::TaskResult& result) {
                EXPECT_OK(worker_.Accept(result));
              }),
        feeder_([this] {
          while (auto assignment = worker_.Next())
            pool_.Add(*std::move(assignment));
        }) {}
  ~PooledWorker() { worker_.Leave(absl::OkStatus()); }

 private:
  Dispatcher::Worker worker_;
  TaskPool pool_;
  std::jthread feeder_;
};

// One pair of these takes minutes, so the test would time out if it were waited
// for.
TEST_F(StudyRunTest, AHugePairHoldsUpNeitherASmallJobNorAStop) {
  std::vector<Document> huge(3);
  std::mt19937 random(1);
  for (Document& document : huge) {
    for (int word = 0; word < 3'000'000; ++word) {
      document.text += {static_cast<char>('a' + random() % 26), ' '};
    }
  }
  StudySpec large = Spec("huge", huge);
  large.options = {};
  StudySpec small = Spec("small", Rewrites("small", 5, 20));
  large.help = small.help = nullptr;
  std::stop_source stop;
  large.stop = stop.get_token();
  const PooledWorker worker(engine_);
  auto outcome =
      std::async(std::launch::async, [&] { return RunStudy(engine_, large); });
  ASSERT_TRUE(
      Eventually([&] { return engine_.dispatcher.counts().leased_tasks > 0; }));
  EXPECT_OK(RunStudy(engine_, small));
  stop.request_stop();
  EXPECT_ERROR(outcome.get(), kCancelled, "");
}

TEST_F(StudyRunTest, SaysWhenNoWorkerHasTheMemoryForATask) {
  StudySpec spec = Spec("waiting", Rewrites("a", 5, 20));
  spec.help = nullptr;
  const PooledWorker tiny(engine_, 1000);
  std::optional<PooledWorker> ample;
  spec.report = [&](const StudyProgress& progress) {
    if (!ample &&
        absl::StartsWith(progress.stage, "waiting for a worker whose --memory"))
      ample.emplace(engine_);
  };
  EXPECT_OK(RunStudy(engine_, spec));
  EXPECT_TRUE(ample);
}

TEST_F(StudyRunTest, HandsItsResultsToACallerWithoutFiles) {
  struct Collector : ResultSink {
    explicit Collector(std::vector<std::string>& desks) : desks(desks) {}
    absl::Status Add(const ClusterResult& result,
                     absl::Span<const NamedMatrix> /*matrices*/,
                     const OriginalFn& original) override {
      for (const uint32_t index : result.TimelineOrder()) {
        desks.push_back(
            original(result.documents[index]).value().extra["desk"]);
      }
      return absl::OkStatus();
    }
    absl::Status Finish(const StudyResult& /*study*/) override {
      return absl::OkStatus();
    }
    std::vector<std::string>& desks;
  };
  std::vector<Document> documents = Rewrites("a", 3, 20);
  for (Document& document : documents)
    document.metadata.extra["desk"] = "desk of " + document.metadata.id;
  crashes_on_ = [](const wire::Task& task) {
    return absl::StrContains(task.request(), "desk");
  };
  StudySpec spec = Spec("caller", documents);
  std::vector<std::string> desks;
  spec.open_results = [&](const StudyInfo& /*info*/) {
    return std::make_unique<Collector>(desks);
  };
  ASSERT_OK(RunStudy(engine_, spec));
  EXPECT_THAT(desks,
              testing::ElementsAre("desk of d0", "desk of d1", "desk of d2"));
  EXPECT_FALSE(std::filesystem::exists(ResultsOf(spec)));
}

TEST(JournalTest, KeepsALongValueOnlyOnceEveryPartIsIn) {
  const TempFolder folder;
  const auto open = [&](const char* version) {
    return Journal::Open(folder.path() / "log", version).value();
  };
  std::string value(5 * Journal::kPartBytes / 2, 'a');
  value.replace(Journal::kPartBytes - 2, 4, "seam");
  const std::vector<Journal::Part> parts = Journal::Cut("key", value);
  open("1")->Put({parts[2], parts[0]});
  EXPECT_FALSE(open("1")->Has("key"));
  open("1")->Put("key", value);
  EXPECT_TRUE(open("1")->Get("key").value() == value);
  std::string seam(4, 0);
  EXPECT_OK(
      open("1")->Read("key", Journal::kPartBytes - 2, absl::MakeSpan(seam)));
  EXPECT_EQ(seam, "seam");
  EXPECT_FALSE(open("2")->Has("key"));
}

TEST(MemoryBudgetTest, AdmitsWhatFitsAndAnythingAlone) {
  MemoryBudget budget(10);
  const absl::Duration now = absl::ZeroDuration();
  MemoryBudget::Reservation first = budget.Reserve(7, now);
  EXPECT_TRUE(first);
  EXPECT_FALSE(budget.Reserve(7, now));
  EXPECT_TRUE(budget.Reserve(3, now));
  first.reset();
  EXPECT_TRUE(budget.Reserve(11, now));
}

}  // namespace
}  // namespace docdyn
