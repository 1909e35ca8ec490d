#include "coordinator/job_manager.h"

#include <filesystem>

#include "absl/time/clock.h"
#include "core/output/results_file.h"
#include "tests/coordinator/test_cluster.h"

namespace docdyn {
namespace {

class JobManagerTest : public testing::Test {
 protected:
  absl::Status Open(const JobLimits& limits = {}) {
    jobs_.reset();
    ASSIGN_OR_RETURN(jobs_, JobManager::Open(data_, limits, engine_));
    return absl::OkStatus();
  }
  absl::StatusOr<v1::Job> Create(bool more_documents) {
    v1::CreateJobRequest request;
    *request.mutable_documents() = Messages(Rewrites("all", 3, 10));
    request.set_more_documents(more_documents);
    return jobs_->Create(request);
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
  std::filesystem::resize_file(data_ / no_documents / "documents.log", 150);
  ASSERT_OK(Open());
  EXPECT_TRUE(exists(data_ / no_record / "documents.log"));
  EXPECT_OK(jobs_->Find(whole));
  ASSERT_OK_AND_ASSIGN(
      const v1::Job failed,
      jobs_->Find(no_documents).value()->AwaitEnd(absl::Minutes(1)));
  EXPECT_THAT(failed.error().message(), testing::HasSubstr("corrupt"));
}

TEST_F(JobManagerTest, LimitsUnfinishedJobsAndExpiresOldOnes) {
  ASSERT_OK(Open({.unfinished_jobs = 2, .keep_finished = absl::Hours(48)}));
  const std::string upload = Create(true).value().name();
  const std::string ended = Create(false).value().name();
  EXPECT_ERROR(Create(false), kResourceExhausted, "2 unfinished jobs");
  ASSERT_OK(jobs_->Find(ended).value()->Cancel());
  ASSERT_OK_AND_ASSIGN(const v1::Job waiting, Create(false));

  jobs_->Expire(absl::Now() + absl::Hours(25));
  EXPECT_FALSE(jobs_->Find(upload).ok());
  EXPECT_OK(jobs_->Find(ended));
  jobs_->Expire(absl::Now() + absl::Hours(49));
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

// The folder holds three jobs of four documents, as format 1 left them: one
// uploading, one queued and one done. It must never be written again.
TEST_F(TestCluster, OpensADataDirectoryOfFormat1) {
  std::filesystem::copy(SourceFolder() / "tests/coordinator/format1",
                        options_.data_directory,
                        std::filesystem::copy_options::recursive);
  StartServer();
  StartWorker();
  const auto client = NewClient();
  ASSERT_OK_AND_ASSIGN(const auto jobs, client->List());
  ASSERT_EQ(jobs.size(), 3);
  EXPECT_EQ(jobs[0].state(), v1::Job::STATE_UPLOADING);
  EXPECT_EQ(jobs[0].document_count(), 4);
  for (const v1::Job& job : {jobs[1], jobs[2]}) {
    const Path folder = home_.path() / job.name();
    ASSERT_OK(client->Await(job.name()));
    ASSERT_OK(client->Download(job.name(), folder));
    EXPECT_EQ(ResultsFile::Open(folder)->ReadCluster(0)->documents.size(), 4);
  }
}

}  // namespace
}  // namespace docdyn
