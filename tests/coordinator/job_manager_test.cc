#include "coordinator/job_manager.h"

#include <filesystem>
#include <optional>
#include <thread>

#include "absl/strings/match.h"
#include "absl/time/clock.h"
#include "engine/task_pool.h"
#include "tests/support/study_support.h"

namespace docdyn {
namespace {

using testing::HasSubstr;

// A worker's threads, joined to the engine with no network between.
class LocalWorker {
 public:
  explicit LocalWorker(Engine& engine) : worker_(engine.dispatcher, 1) {}
  ~LocalWorker() { worker_.Leave(absl::OkStatus()); }

 private:
  Dispatcher::Worker worker_;
  TaskPool pool_{1, [this](const wire::TaskResult& result) {
                   EXPECT_OK(worker_.Accept(result));
                 }};
  std::jthread sender_{[this] {
    while (auto assignment = worker_.Next()) pool_.Add(*std::move(assignment));
  }};
};

v1::CreateJobRequest Request(const std::vector<Document>& documents) {
  v1::CreateJobRequest request;
  *request.mutable_documents() = Messages(documents);
  return request;
}

v1::CreateJobRequest EndlessFit() {
  v1::CreateJobRequest request = Request(Rewrites("all", 300, 20));
  request.mutable_options()->add_methods("tree");
  request.mutable_options()->set_effort(1000);
  return request;
}

class JobManagerTest : public testing::Test {
 protected:
  absl::Status Open(const JobLimits& limits = {}) {
    jobs_.reset();
    ASSIGN_OR_RETURN(jobs_, JobManager::Open(data_, limits, engine_));
    return absl::OkStatus();
  }
  absl::StatusOr<v1::Job> Create(bool more_documents) {
    v1::CreateJobRequest request = Request(Rewrites("all", 3, 10));
    request.set_more_documents(more_documents);
    return jobs_->Create(request);
  }
  absl::StatusOr<v1::Job> Retry(const std::string& name) {
    v1::StartJobRequest request;
    request.set_name(name);
    request.set_retry(true);
    return jobs_->Start(request);
  }
  // Opens the directory again as it is now, with nothing put away.
  absl::Status Crash(const JobLimits& limits) {
    const Path image = folder_.path() / "image";
    std::filesystem::copy(data_, image,
                          std::filesystem::copy_options::recursive);
    jobs_.reset();
    std::filesystem::remove_all(data_);
    std::filesystem::rename(image, data_);
    return Open(limits);
  }
  bool Reaches(const std::string& name, absl::string_view stage) const {
    const std::shared_ptr<Job> job = jobs_->Find(name).value();
    return Eventually([&] {
      return absl::StrContains(job->Snapshot().progress().stage(), stage);
    });
  }
  v1::Job End(const std::string& name) const {
    return jobs_->Find(name).value()->AwaitEnd(absl::Minutes(1)).value();
  }

  const TempFolder folder_;
  const Path data_ = folder_.path() / "data";
  Engine engine_{1, UINT64_MAX};
  std::unique_ptr<JobManager> jobs_;
};

TEST_F(JobManagerTest, TheDirectoryIsLockedPrivateAndVersioned) {
  ASSERT_OK(Open());
  EXPECT_ERROR(JobManager::Open(data_, {}, engine_), kAborted, "in use");
  EXPECT_EQ(std::filesystem::status(data_ / "jobs").permissions(),
            std::filesystem::perms::owner_all);
  ASSERT_OK(WriteFile(data_ / "FORMAT", "docdyn data directory 2\n"));
  EXPECT_ERROR(Open(), kFailedPrecondition, "newer docdyn");
}

TEST_F(JobManagerTest, LeavesSomeoneElsesFolderAlone) {
  const Path kept = folder_.Write("data/jobs/application/letter.txt", "Dear");
  EXPECT_ERROR(Open(), kFailedPrecondition, "not a docdyn data directory");
  EXPECT_TRUE(exists(kept));
}

TEST_F(JobManagerTest, AnUploadGoesOnAfterARestartButNeverStartsShort) {
  ASSERT_OK(Open());
  ASSERT_OK_AND_ASSIGN(const v1::Job job, Create(/*more_documents=*/true));
  ASSERT_OK(Open());
  v1::StartJobRequest start;
  start.set_name(job.name());
  start.set_document_count(4);
  EXPECT_ERROR(jobs_->Start(start), kFailedPrecondition, "has 3 documents");
  ASSERT_OK(jobs_->Find(job.name())
                .value()
                ->Append(3, Messages(Rewrites("more", 1, 10))));
  EXPECT_EQ(jobs_->Start(start).value().state(), v1::Job::STATE_QUEUED);
}

TEST_F(JobManagerTest, DamageFailsOneJobAndSparesTheRest) {
  ASSERT_OK(Open());
  const std::string no_record = Create(false).value().name();
  const std::string no_documents = Create(false).value().name();
  const std::string whole = Create(false).value().name();
  jobs_.reset();
  ASSERT_OK(WriteFile(data_ / no_record / "job.pb", "rubbish"));
  const Path log = data_ / no_documents / "documents.log";
  const std::string sound = ReadFile(log).value();
  const std::string damaged =
      "?" + sound.substr(1, 20) + "?" + sound.substr(22);
  ASSERT_OK(WriteFile(log, damaged));
  ASSERT_OK(Open());
  EXPECT_TRUE(exists(data_ / no_record / "documents.log"));
  EXPECT_OK(jobs_->Find(whole));
  EXPECT_THAT(End(no_documents).error().message(), HasSubstr("corrupt"));
  EXPECT_EQ(ReadFile(log).value(), damaged);

  ASSERT_OK(WriteFile(log, sound));
  ASSERT_OK(Retry(no_documents));
  const LocalWorker worker(engine_);
  EXPECT_EQ(End(no_documents).state(), v1::Job::STATE_SUCCEEDED);
}

TEST_F(JobManagerTest, LimitsUnfinishedJobsAndExpiresOldOnes) {
  ASSERT_OK(Open({.unfinished_jobs = 2, .keep_finished = absl::Hours(48)}));
  const std::string upload = Create(true).value().name();
  const std::string ended = Create(false).value().name();
  EXPECT_ERROR(Create(false), kResourceExhausted, "2 unfinished jobs");
  ASSERT_OK(jobs_->Find(ended).value()->Cancel());
  ASSERT_OK_AND_ASSIGN(const v1::Job waiting, Create(false));

  jobs_->Sweep(absl::Now() + absl::Hours(25));
  EXPECT_FALSE(jobs_->Find(upload).ok());
  EXPECT_OK(jobs_->Find(ended));
  jobs_->Sweep(absl::Now() + absl::Hours(49));
  EXPECT_FALSE(exists(data_ / ended));
  EXPECT_OK(jobs_->Find(waiting.name()));
}

TEST_F(JobManagerTest, AJobIsRefusedTheDiskThatOthersWerePromised) {
  ASSERT_OK(Open());
  const DiskBudget::Promise all =
      engine_.disk.Renew({std::filesystem::space(data_).capacity});
  EXPECT_ERROR(Create(false), kResourceExhausted, "unfinished jobs need");
}

TEST_F(JobManagerTest, ListsTheNewestFirstPageByPage) {
  ASSERT_OK(Open());
  std::vector<std::string> created;
  for (int job = 0; job < 5; ++job) {
    created.insert(created.begin(), Create(true).value().name());
  }
  v1::ListJobsRequest request;
  request.set_page_size(2);
  std::vector<std::string> listed;
  do {
    ASSERT_OK_AND_ASSIGN(const auto page, jobs_->List(request));
    for (const v1::Job& job : page.jobs()) listed.push_back(job.name());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  EXPECT_EQ(listed, created);
  request.set_page_token("second");
  EXPECT_ERROR(jobs_->List(request), kInvalidArgument, "page_token");
}

TEST_F(JobManagerTest, AJobWaitsForItsFolderAndThenGoesOn) {
  ASSERT_OK(Open());
  const std::string name = Create(false).value().name();
  ASSERT_TRUE(Reaches(name, "waiting for workers"));
  std::filesystem::rename(data_ / "jobs", data_ / "away");
  const LocalWorker worker(engine_);
  ASSERT_TRUE(Reaches(name, "waiting to retry: cannot"));
  // Past the attempts that damage is allowed.
  absl::SleepFor(absl::Seconds(1));
  EXPECT_FALSE(Exists(data_ / "jobs"));
  EXPECT_TRUE(Exists(data_ / "away" / Path(name).filename() / "documents.log"));
  std::filesystem::rename(data_ / "away", data_ / "jobs");
  EXPECT_EQ(End(name).state(), v1::Job::STATE_SUCCEEDED);
  EXPECT_EQ(engine_.dispatcher.counts().completed_tasks, 1);
}

TEST_F(JobManagerTest, AJobThatFilledTheDiskWaitsForMoreRoom) {
  ASSERT_OK(Open());
  const std::string name = Create(false).value().name();
  ASSERT_TRUE(Reaches(name, "waiting for workers"));
  std::optional<FullDisk> full(std::in_place, 5000);
  const LocalWorker worker(engine_);
  // This is the probe's message, which comes before any writing.
  ASSERT_TRUE(Reaches(name, "B in \""));
  EXPECT_FALSE(Exists(data_ / name / "results"));
  full.reset();
  EXPECT_EQ(End(name).state(), v1::Job::STATE_SUCCEEDED);
}

TEST_F(JobManagerTest, AFolderWithoutItsRecordIsKeptUnlessItIsRubbish) {
  ASSERT_OK(Open());
  const LocalWorker worker(engine_);
  v1::CreateJobRequest request = Request(Rewrites("all", 3, 10));
  request.set_request_id("again");
  const std::string name = End(jobs_->Create(request).value().name()).name();
  jobs_.reset();
  std::filesystem::rename(data_ / name / "job.pb", data_ / "job.pb");
  const JobFolder unfinished(data_ / "jobs/unfinished");
  ASSERT_OK(unfinished.Create());
  ASSERT_OK(WriteFile(unfinished.documents(), "a part"));

  ASSERT_OK(Open());
  EXPECT_FALSE(Exists(unfinished.path()));
  EXPECT_ERROR(jobs_->Create(request), kDataLoss, "the folder is kept");
  std::filesystem::rename(data_ / "job.pb", data_ / name / "job.pb");
  jobs_->Sweep(absl::Now());
  ASSERT_OK_AND_ASSIGN(const auto job, jobs_->Find(name));
  EXPECT_OK(job->results().ReadFiles(
      {}, [](const v1::FileChunk& /*chunk*/) { return absl::OkStatus(); }));
}

TEST(JobFolderTest, NoFlippedBitChangesARecord) {
  const TempFolder home;
  const JobFolder folder(home.path());
  JobRecord record;
  record.mutable_job()->mutable_create_time()->set_seconds(1);
  record.mutable_job()->set_state(v1::Job::STATE_SUCCEEDED);
  ASSERT_OK(folder.Save(record));
  const std::string whole = ReadFile(home.path() / "job.pb").value();
  for (size_t bit = 0; bit < 8 * whole.size(); ++bit) {
    std::string bytes = whole;
    bytes[bit / 8] ^= 1 << bit % 8;
    home.Write("job.pb", bytes);
    EXPECT_EQ(folder.Load().value_or(record).job().SerializeAsString(),
              record.job().SerializeAsString());
  }
}

TEST_F(JobManagerTest, AJobThatKeepsCrashingIsSetAsideWithItsFiles) {
  const JobLimits limits = {.suspect_pause = absl::ZeroDuration()};
  ASSERT_OK(Open(limits));
  const LocalWorker worker(engine_);
  const std::string name = jobs_->Create(EndlessFit()).value().name();
  // The first crash follows some progress.
  for (int crash = 0; crash < 7; ++crash) {
    ASSERT_TRUE(Reaches(name, "fitting")) << crash;
    ASSERT_OK(Crash(limits));
  }
  EXPECT_THAT(End(name).error().message(),
              HasSubstr("died 6 times in a row at work on this job (fitting"));
  EXPECT_EQ(End(Create(false).value().name()).state(),
            v1::Job::STATE_SUCCEEDED);

  ASSERT_OK(jobs_->Find(name).value()->Cancel());
  ASSERT_OK(Open(limits));
  const uint64_t tasks = engine_.dispatcher.counts().completed_tasks;
  ASSERT_OK(Retry(name));
  EXPECT_TRUE(Reaches(name, "fitting"));
  EXPECT_EQ(engine_.dispatcher.counts().completed_tasks, tasks);
}

TEST_F(JobManagerTest, FrequentKillsCondemnNoJob) {
  const JobLimits limits = {.suspect_pause = absl::Hours(1)};
  ASSERT_OK(Open(limits));
  const std::string waiting = Create(false).value().name();
  for (int kill = 0; kill < 8; ++kill) {
    ASSERT_TRUE(Reaches(waiting, "waiting for workers"));
    ASSERT_OK(Crash(limits));
  }
  const LocalWorker worker(engine_);
  EXPECT_EQ(End(waiting).state(), v1::Job::STATE_SUCCEEDED);

  const std::string busy = jobs_->Create(EndlessFit()).value().name();
  for (int kill = 0; kill < 10; ++kill) {
    ASSERT_TRUE(Reaches(busy, kill < 3 ? "fitting" : "died 2 times"));
    ASSERT_OK(Crash(limits));
  }
  ASSERT_OK(Open({.suspect_pause = absl::ZeroDuration()}));
  EXPECT_TRUE(Reaches(busy, "fitting"));
}

TEST_F(JobManagerTest, ASmallJobPassesLargeOnesThatRunOrAreQueued) {
  ASSERT_OK(Open({.running_jobs = 2}));
  const LocalWorker worker(engine_);
  std::vector<std::string> large(4);
  for (std::string& name : large) {
    name = jobs_->Create(EndlessFit()).value().name();
  }
  EXPECT_EQ(End(Create(false).value().name()).state(),
            v1::Job::STATE_SUCCEEDED);
  EXPECT_EQ(jobs_->Find(large[3]).value()->state(), v1::Job::STATE_QUEUED);
  ASSERT_TRUE(Reaches(large[0], "fitting"));
  ASSERT_OK(jobs_->Find(large[0]).value()->Cancel());
  ASSERT_OK(jobs_->Delete(large[1]));
  EXPECT_TRUE(Reaches(large[3], "fitting"));
}

TEST_F(JobManagerTest, UploadsHoldMemoryOnlyWhileTheyAreActive) {
  Engine engine(1, 150'000'000);
  ASSERT_OK_AND_ASSIGN(const auto jobs, JobManager::Open(data_, {}, engine));
  v1::CreateJobRequest request;
  request.set_more_documents(true);
  for (int number = 0; number < 20'000; ++number) {
    request.add_documents()->set_id(absl::StrCat(number));
  }
  const auto others =
      engine.memory.Reserve(engine.memory.total() - 10'000'000, {});
  ASSERT_OK_AND_ASSIGN(const v1::Job first, jobs->Create(request));
  EXPECT_ERROR(jobs->Create(request), kResourceExhausted, "Try again when");
  jobs->Sweep(absl::Now() + absl::Minutes(2));
  EXPECT_NE(engine.memory.Reserve(10'000'000, {}), nullptr);
  const auto job = jobs->Find(first.name()).value();
  ASSERT_OK(job->Append(20'000, Messages(Rewrites("more", 1, 10))));
  EXPECT_EQ(job->Snapshot().document_count(), 20'001);
}

// This is mostly for ThreadSanitizer.
TEST_F(JobManagerTest, ManyCallersAndWorkersAtOnce) {
  ASSERT_OK(Open({.running_jobs = 3}));
  const LocalWorker steady(engine_);
  const std::jthread churn([this](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const LocalWorker brief(engine_);
      jobs_->Sweep(absl::Now() + absl::Minutes(2));
      absl::SleepFor(absl::Milliseconds(5));
    }
  });
  const auto call = [this](int number) {
    const std::string name =
        jobs_->Create(Request(MixedStudy(number, 20))).value().name();
    absl::SleepFor(absl::Milliseconds(number));
    EXPECT_OK(jobs_->List({}));
    if (number % 3 == 0) {
      EXPECT_EQ(End(name).state(), v1::Job::STATE_SUCCEEDED);
    } else if (number % 3 == 1) {
      EXPECT_OK(jobs_->Find(name).value()->Cancel());
    }
    EXPECT_OK(jobs_->Delete(name));
  };
  std::vector<std::jthread> callers(12);
  for (int number = 0; std::jthread & caller : callers) {
    caller = std::jthread(call, number++);
  }
  callers.clear();
  EXPECT_THAT(ListFolder(data_ / "jobs").value(), testing::IsEmpty());
}

}  // namespace
}  // namespace docdyn
