#include <future>
#include <set>

#include "client/local_study.h"
#include "core/output/results_file.h"
#include "rpc/status.h"
#include "tests/coordinator/test_cluster.h"

namespace docdyn {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

v1::TableSlice::Column ColumnOf(const v1::TableSlice& slice,
                                const std::string& name) {
  for (const v1::TableSlice::Column& column : slice.columns()) {
    if (column.name() == name) return column;
  }
  ADD_FAILURE() << "there is no column " << name;
  return {};
}

void FlipABit(const Path& path) {
  std::string bytes = ReadFile(path).value();
  bytes[bytes.size() / 2] ^= 1;
  ASSERT_OK(WriteFile(path, bytes));
}

class JobServiceTest : public TestCluster {
 protected:
  JobServiceTest() { StartServer(); }

  std::string Submit(const Study& study) const {
    return NewClient()->Submit(study, "").value().name();
  }
  std::string RunToEnd(const Study& study) {
    if (workers_.empty()) StartWorker();
    return NewClient()->Await(Submit(study)).value().name();
  }

  template <typename Request, typename Message>
  absl::StatusOr<std::vector<Message>> ReadAll(
      std::unique_ptr<grpc::ClientReader<Message>> (
          v1::JobService::Stub::*method)(grpc::ClientContext*, const Request&),
      const Request& request) const {
    const auto stub = NewStub();
    const auto context = As(Role::kClient);
    const auto reader = (*stub.*method)(context.get(), request);
    std::vector<Message> messages;
    for (Message message; reader->Read(&message);) messages.push_back(message);
    RETURN_IF_ERROR(FromGrpc(reader->Finish()));
    return messages;
  }

  absl::StatusOr<std::vector<v1::TableSlice>> ReadTable(
      const std::string& job, const std::string& table,
      uint64_t first_row = 0) const {
    v1::ReadTableRequest request;
    request.set_job(job);
    request.set_table(table);
    request.set_first_row(first_row);
    return ReadAll(&v1::JobService::Stub::ReadTable, request);
  }

  // More than one batch of an upload.
  const Study large_ = StudyOf(MixedStudy(12, 800, 400), {"distance", "oov"});
  const Study tiny_ = StudyOf(Rewrites("all", 6, 30));
};

TEST_F(JobServiceTest, ARestartedCoordinatorGivesALocalRunsFiles) {
  const TempFolder folder;
  ASSERT_OK(RunLocally(
      large_, {.scratch = folder.path(), .results = folder.path() / "local"},
      [](const v1::Progress&) {}));
  const std::string job = Submit(large_);
  const auto client = NewClient();
  ASSERT_OK(client->Get(job));
  auto waiting =
      std::async(std::launch::async, [&] { return client->Await(job); });
  StartServer();
  StartWorker();
  ASSERT_OK(waiting.get());
  StartServer();
  ASSERT_OK(client->Download(job, folder.path() / "remote"));
  EXPECT_EQ(FolderDigests(folder.path() / "remote"),
            FolderDigests(folder.path() / "local"));
}

TEST_F(JobServiceTest, ARepeatedRequestMakesOneJob) {
  const auto client = NewClient();
  for (const Study* study : {&tiny_, &large_}) {
    const std::string id = study == &tiny_ ? "tiny" : "large";
    ASSERT_OK_AND_ASSIGN(const v1::Job first, client->Submit(*study, id));
    StartServer();
    EXPECT_EQ(client->Submit(*study, id).value().name(), first.name());
    Study other = StudyOf(study == &tiny_ ? Rewrites("all", 5, 30)
                                          : MixedStudy(11, 800, 400));
    other.options = study->options;
    EXPECT_ERROR(client->Submit(other, id), kAlreadyExists, "other documents");
  }
  EXPECT_THAT(client->List().value(), SizeIs(2));
}

TEST_F(JobServiceTest, ASlowCommandTakesUpTheJobThatItsTwinStarted) {
  Study slow = large_;
  std::string twin;
  slow.documents = [&](DocumentFn consume) {
    int count = 0;
    return large_.documents([&](Document document) {
      if (++count == 799)
        twin = NewClient()->Submit(large_, "id").value().name();
      return consume(std::move(document));
    });
  };
  ASSERT_OK_AND_ASSIGN(const v1::Job job, NewClient()->Submit(slow, "id"));
  EXPECT_EQ(job.name(), twin);
  EXPECT_OK(NewClient()->Get(twin));
}

TEST_F(JobServiceTest, DryRunsAndRefusedUploadsLeaveNothing) {
  for (Study study : {tiny_, large_}) {
    study.dry_run = true;
    EXPECT_GT(NewClient()->Submit(study, "").value().estimate().disk_bytes(),
              0);
  }
  std::vector<Document> repeated = MixedStudy(0, 800, 400);
  repeated.push_back(repeated.front());
  EXPECT_ERROR(NewClient()->Submit(StudyOf(repeated), ""), kInvalidArgument,
               "used twice");
  EXPECT_ERROR(NewClient()->Submit(StudyOf({}), ""), kInvalidArgument,
               "no documents");
  options_.memory_bytes = 1000;
  StartServer();
  EXPECT_ERROR(NewClient()->Submit(tiny_, ""), kResourceExhausted, "of memory");
  EXPECT_THAT(NewClient()->List().value(), IsEmpty());
  EXPECT_THAT(ListFolder(options_.data_directory / "jobs").value(), IsEmpty());
}

TEST_F(JobServiceTest, CancellingAndDeletingLastThroughARestart) {
  const auto client = NewClient();
  const std::string cancelled = Submit(large_);
  const std::string deleted = Submit(large_);
  EXPECT_ERROR(client->Download(cancelled, home_.path()), kFailedPrecondition,
               "no results");
  EXPECT_EQ(client->Cancel(cancelled).value().state(),
            v1::Job::STATE_CANCELLED);
  ASSERT_OK(client->Delete(deleted));
  EXPECT_EQ(server_->dispatcher().counts().pending_tasks, 0);
  EXPECT_THAT(FolderDigests(options_.data_directory / "jobs"), SizeIs(1));
  StartServer();
  EXPECT_ERROR(client->Await(cancelled), kCancelled, "was cancelled");
  EXPECT_ERROR(client->Get(deleted), kNotFound, "no job");
}

TEST_F(JobServiceTest, ADrainedWorkerIsNotBlamed) {
  Submit(large_);
  StartWorker();
  ASSERT_TRUE(
      Eventually([&] { return server_->dispatcher().counts().workers == 1; }));
  workers_.clear();
  const Dispatcher::Counts counts = server_->dispatcher().counts();
  EXPECT_EQ(counts.workers + counts.lost_workers + counts.leased_tasks, 0);
}

TEST_F(JobServiceTest, FiftyClientsAtOnceGetTheirOwnResults) {
  StartWorker();
  std::vector<std::jthread> clients;
  clients.reserve(50);
  for (int number = 0; number < 50; ++number) {
    clients.emplace_back([this, number] {
      const auto client = NewClient();
      const Path folder = home_.path() / absl::StrCat(number);
      const std::string job = Submit(StudyOf(Rewrites("all", 1 + number, 30)));
      ASSERT_OK(client->Await(job));
      ASSERT_OK(client->Download(job, folder));
      EXPECT_EQ(ResultsFile::Open(folder)->info().document_count, 1 + number);
    });
  }
}

TEST_F(JobServiceTest, ServesClustersDocumentsAndTrees) {
  const std::string job = RunToEnd(StudyOf(MixedStudy(4, 10)));
  v1::ListClustersRequest list;
  list.set_job(job);
  list.set_page_size(2);
  std::vector<std::string> names;
  do {
    v1::ListClustersResponse page;
    ASSERT_OK(FromGrpc(
        NewStub()->ListClusters(As(Role::kClient).get(), list, &page)));
    for (const v1::Cluster& cluster : page.clusters())
      names.push_back(cluster.name());
    list.set_page_token(page.next_page_token());
  } while (!list.page_token().empty());
  EXPECT_THAT(names,
              ElementsAre("large", "small-0", "small-1", "small-2", "small-3"));

  v1::ReadDocumentsRequest documents;
  documents.set_job(job);
  EXPECT_THAT(ReadAll(&v1::JobService::Stub::ReadDocuments, documents).value(),
              SizeIs(5));

  v1::ReadTreeRequest tree;
  tree.set_job(job);
  EXPECT_ERROR(ReadAll(&v1::JobService::Stub::ReadTree, tree), kNotFound,
               "all");
  tree.set_cluster("large");
  ASSERT_OK_AND_ASSIGN(const auto trees,
                       ReadAll(&v1::JobService::Stub::ReadTree, tree));
  EXPECT_THAT(
      std::set(trees[0].documents().begin(), trees[0].documents().end()),
      SizeIs(11));
  tree.set_newick(true);
  EXPECT_EQ(ReadAll(&v1::JobService::Stub::ReadTree, tree).value()[0].newick(),
            ReadFile(options_.data_directory / job / "results/trees/large.nwk")
                .value());
}

TEST_F(JobServiceTest, AnUntunedClientReadsAMatrixPastItsMessageLimit) {
  constexpr int kSize = 1600;
  v1::ReadMatrixRequest request;
  request.set_job(RunToEnd(StudyOf(Rewrites("all", kSize, 5), {"distance"})));
  std::string entries;
  ASSERT_OK_AND_ASSIGN(auto slices,
                       ReadAll(&v1::JobService::Stub::ReadMatrix, request));
  for (const v1::MatrixSlice& slice : slices) entries += slice.entries();
  constexpr int kRowBytes = 2 * kSize;
  ASSERT_EQ(entries.size(), kSize * kRowBytes);
  request.set_first_row(kSize - 1);
  request.set_row_count(5);
  ASSERT_OK_AND_ASSIGN(slices,
                       ReadAll(&v1::JobService::Stub::ReadMatrix, request));
  ASSERT_THAT(slices, SizeIs(1));
  EXPECT_EQ(slices[0].entries(), entries.substr(entries.size() - kRowBytes));
}

TEST_F(JobServiceTest, FilesResumeFromAnOffsetAndNoOtherPathIsOpened) {
  v1::ReadFilesRequest request;
  request.set_job(RunToEnd(tiny_));
  request.set_start_file("timeline.tsv");
  request.set_single_file(true);
  request.set_offset(8);
  const auto read = [&] {
    return ReadAll(&v1::JobService::Stub::ReadFiles, request);
  };
  ASSERT_OK_AND_ASSIGN(const auto chunks, read());
  ASSERT_THAT(chunks, SizeIs(1));
  EXPECT_THAT(chunks[0].data(), testing::StartsWith("id\tposition"));
  request.set_offset(1 << 30);
  EXPECT_ERROR(read(), kOutOfRange, "has only");
  for (const Path& path :
       {Path("../job.pb"), options_.data_directory / "FORMAT"}) {
    request.set_start_file(path);
    EXPECT_ERROR(read(), kNotFound, "no file");
  }
}

TEST_F(JobServiceTest, ATableHasTypesAndEmptyCellsAndResumes) {
  std::vector<Document> documents = Rewrites("all", 5, 30);
  documents[2].metadata.time.reset();
  const std::string job = RunToEnd(StudyOf(documents));
  const v1::TableSlice all = ReadTable(job, "timeline").value().at(0);
  ASSERT_EQ(all.row_count(), 5);
  const auto ids = ColumnOf(all, "id").texts();
  const auto time = ColumnOf(all, "time");
  EXPECT_EQ(time.type(), v1::TableSlice::TYPE_TIME);
  ASSERT_THAT(time.empty_rows(), SizeIs(1));
  EXPECT_EQ(ids[time.empty_rows(0)], documents[2].metadata.id);
  EXPECT_EQ(time.texts(0), FormatTimestamp(*documents[0].metadata.time));
  EXPECT_THAT(ColumnOf(all, "position").integers(), ElementsAre(1, 2, 3, 4, 5));

  const v1::TableSlice rest = ReadTable(job, "timeline", 3).value().at(0);
  EXPECT_EQ(rest.first_row(), 3);
  EXPECT_THAT(ColumnOf(rest, "id").texts(), ElementsAre(ids[3], ids[4]));
  const v1::TableSlice none = ReadTable(job, "timeline", 9).value().at(0);
  EXPECT_EQ(none.row_count(), 0);
  EXPECT_EQ(none.columns_size(), all.columns_size());
  EXPECT_EQ(ColumnOf(ReadTable(job, "evaluation").value().at(0), "tau").type(),
            v1::TableSlice::TYPE_NUMBER);
  EXPECT_ERROR(ReadTable(job, "times"), kNotFound, "timeline");
}

TEST_F(JobServiceTest, DamagedResultsAreReportedAndNeverServed) {
  // The second results.h5 is large enough for its check to be remembered.
  for (const int size : {6, 2100}) {
    const std::string job =
        RunToEnd(StudyOf(Rewrites("all", size, 5), {"distance"}));
    const Path folder = options_.data_directory / job;
    const auto fetch = [&] {
      return NewClient()->Download(job, home_.path() / "out");
    };
    for (const char* file : {"results/results.h5", "results.pb"}) {
      ASSERT_OK(ReadTable(job, "clusters"));
      FlipABit(folder / file);
      EXPECT_ERROR(fetch(), kDataLoss, Path(file).filename().string());
      if (size == 6 || Path(file).extension() == ".h5") {
        EXPECT_ERROR(ReadTable(job, "clusters"), kDataLoss, "damaged");
      }
      FlipABit(folder / file);
    }
    StartServer();
    ASSERT_OK(fetch());
    ASSERT_OK(RemoveAll(folder / "results/timeline.tsv"));
    EXPECT_ERROR(fetch(), kDataLoss, "\"timeline.tsv\" is missing");
    ASSERT_OK(RemoveAll(folder / "results/results.h5"));
    EXPECT_ERROR(ReadTable(job, "clusters"), kDataLoss, "is missing");
  }
}

TEST_F(JobServiceTest, AFileResumesFromAnyPlaceInAnyBlock) {
  v1::ReadFilesRequest request;
  request.set_job(RunToEnd(StudyOf(Rewrites("all", 800, 5), {"distance"})));
  request.set_start_file(kResultsFileName);
  request.set_single_file(true);
  const std::string whole =
      ReadFile(options_.data_directory / request.job() / "results/results.h5")
          .value();
  for (const size_t offset :
       {size_t{7}, size_t{1} << 20, whole.size() - 1, whole.size()}) {
    request.set_offset(offset);
    ASSERT_OK_AND_ASSIGN(const auto chunks,
                         ReadAll(&v1::JobService::Stub::ReadFiles, request));
    std::string rest;
    for (const v1::FileChunk& chunk : chunks) {
      EXPECT_EQ(chunk.offset(), offset + rest.size());
      rest += chunk.data();
      EXPECT_EQ(chunk.remaining_bytes(), whole.size() - offset - rest.size());
    }
    EXPECT_TRUE(rest == whole.substr(offset)) << offset;
  }
}

// The folder holds three jobs of four documents, as format 1 left them: one
// uploading, one queued and one done. It must never be written again.
TEST_F(JobServiceTest, OpensADataDirectoryOfFormat1) {
  server_.reset();
  ASSERT_OK(RemoveAll(options_.data_directory));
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
    const auto timeline = ReadTable(job.name(), "timeline").value().at(0);
    EXPECT_THAT(ColumnOf(timeline, "time").texts(), SizeIs(4));
    EXPECT_GT(ReadTable(job.name(), "summary").value().at(0).row_count(), 0);
  }
}

}  // namespace
}  // namespace docdyn
