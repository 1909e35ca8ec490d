#include "core/output/results_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>

#include <csignal>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <string>
#include <thread>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/str_format.h"
#include "core/output/hdf5.h"
#include "core/output/results_writer.h"
#include "tests/core/output/sample_study.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

using namespace std::string_literals;  // NOLINT(google-build-using-namespace)

std::vector<ClusterResult> ManyResults(int clusters, size_t documents) {
  std::vector<ClusterResult> results;
  for (int i = 0; i < clusters; ++i) {
    const std::string name = absl::StrFormat("c%04d", i);
    results.push_back(i % 7 == 3 ? FailedResult(name)
                                 : SampleResult(name, documents + i % 5));
  }
  return results;
}

Original NoFields(const DocumentResult& /*document*/) { return {}; }

void ExpectContents(const Path& path,
                    const std::vector<ClusterResult>& results) {
  ASSERT_OK_AND_ASSIGN(const ResultsFile file, ResultsFile::Open(path));
  ASSERT_EQ(file.info().cluster_count, results.size());
  for (size_t i = 0; i < results.size(); ++i) {
    EXPECT_EQ(file.FindCluster(results[i].name).value_or(-1), i);
    ASSERT_OK_AND_ASSIGN(const ClusterResult read, file.ReadCluster(i));
    ASSERT_EQ(Describe(read), Describe(results[i]));
    const OriginalFn original = file.Originals(i, read);
    for (const DocumentResult& document : read.documents) {
      ASSERT_EQ(original(document).value().extra,
                SampleOriginal(document).extra);
    }
  }
  for (size_t i = 0; i < results.size();) {
    ASSERT_OK_AND_ASSIGN(const auto batch, file.ReadClusters(i, SIZE_MAX));
    for (const ClusterResult& read : batch) {
      ASSERT_EQ(Describe(read), Describe(results.at(i++)));
    }
  }
}

class ResultsFileTest : public testing::Test {
 protected:
  // Changes the file as another program might.
  void Edit(absl::FunctionRef<void(hid_t)> change) const {
    const auto file =
        hdf5::Handle::Own(H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT));
    ASSERT_OK(file);
    change(*file);
  }

  TempFolder folder;
  Path path = folder.path() / kResultsFileName;
};

TEST_F(ResultsFileTest, KeepsTheOptions) {
  ASSERT_OK(WriteSampleFile(path, {SampleResult("a", 4)}));
  ASSERT_OK_AND_ASSIGN(const ResultsFile file,
                       ResultsFile::Open(folder.path()));
  const StudyInfo wanted = SampleInfo();
  EXPECT_EQ(file.info().options, wanted.options);
  EXPECT_EQ(file.info().input_digest, wanted.input_digest);
  EXPECT_EQ(file.info().document_count, wanted.document_count);
  EXPECT_EQ(file.info().extra_fields, wanted.extra_fields);
}

TEST_F(ResultsFileTest, KeepsResultsThatSpanSeveralChunks) {
  const std::vector<ClusterResult> results = ManyResults(50, 130);
  ASSERT_OK(WriteSampleFile(path, results));
  ExpectContents(path, results);
}

TEST_F(ResultsFileTest, KeepsAwkwardTextAndTimes) {
  ClusterResult odd = SampleResult("../=x\0\uFDD0\u2400/λ"s, 4);
  odd.documents[0].id = "\0"s;
  odd.documents[1].id = std::string(200'000, 'x');
  odd.documents[1].time = ParseTimestamp("../1540").value();
  odd.documents[0].time = {
      absl::FromUnixSeconds(-40'000'000'000) + absl::Nanoseconds(999'999'999),
      Precision::kInstant, -12600};
  odd.estimates[0].latest.reset();
  odd.documents[3].perplexity = std::numeric_limits<double>::infinity();
  ClusterResult bare{.name = "bare", .key = "bare", .documents = {{.id = "x"}}};
  const std::vector<ClusterResult> results = {SampleResult("", 1), odd, bare,
                                              FailedResult("é")};
  ASSERT_OK(WriteSampleFile(path, results));
  ExpectContents(path, results);
}

TEST_F(ResultsFileTest, KeepsAStudyWithoutClusters) {
  ASSERT_OK(WriteSampleFile(path, {}));
  ASSERT_OK_AND_ASSIGN(const ResultsFile file, ResultsFile::Open(path));
  EXPECT_ERROR(file.FindCluster("a"), kNotFound, "no cluster");
  EXPECT_ERROR(file.ReadCluster(0), kOutOfRange, "no cluster number 0");
}

TEST_F(ResultsFileTest, KeepsMatricesOfBothWidthsGivenInBands) {
  const DistanceMatrix narrow = SampleMatrix(9);
  const DistanceMatrix wide = SampleMatrix(9, 70'000);
  ASSERT_OK_AND_ASSIGN(const auto writer,
                       MakeResultsWriter(path, SampleInfo()));
  ASSERT_OK(writer->Add(SampleResult("a", 9),
                        {{"distances", InBands(wide, 2)},
                         {"distances-summ2", InBands(narrow, 4)}},
                        NoFields));
  ASSERT_OK(writer->Add(FailedResult("b"), {}, NoFields));
  ASSERT_OK(writer->Finish({}));

  ASSERT_OK_AND_ASSIGN(const ResultsFile file, ResultsFile::Open(path));
  EXPECT_EQ(file.ReadRows(0, "distances", 0, 9)->bytes(), wide.bytes());
  EXPECT_EQ(file.ReadRows(0, "distances-summ2", 0, -1)->bytes(),
            narrow.bytes());
  ASSERT_OK_AND_ASSIGN(const auto tail, file.ReadRows(0, "distances", 7, 5));
  EXPECT_EQ(tail.rows(), 2);
  EXPECT_EQ(tail.At(0, 6), 70'000);
  EXPECT_EQ(file.ReadRows(0, "distances", 99, 5)->rows(), 0);
  for (const char* name : {"", "ids", "distances-summ3", "distances/../.."}) {
    EXPECT_ERROR(file.ReadRows(0, name, 0, 1), kNotFound, "no matrix");
  }
  EXPECT_ERROR(file.StreamMatrix(1, "distances"), kNotFound, "no matrix");
}

TEST_F(ResultsFileTest, RefusesAnIncompleteMatrixAndClustersOutOfOrder) {
  const DistanceMatrix matrix = SampleMatrix(3);
  MatrixStream stream = MatrixStream::Of(matrix);
  stream.size = 4;
  ASSERT_OK_AND_ASSIGN(const auto writer,
                       MakeResultsWriter(path, SampleInfo()));
  EXPECT_ERROR(
      writer->Add(SampleResult("a", 4), {{"distances", stream}}, NoFields),
      kInternal, "bands");
  EXPECT_ERROR(WriteSampleFile(folder.path() / "b",
                               {FailedResult("b"), FailedResult("a")}),
               kInvalidArgument, "out of order");
}

TEST_F(ResultsFileTest, ThreadsWriteTheSameBytesAndReadTogether) {
  const std::vector<ClusterResult> results = ManyResults(15, 100);
  ASSERT_OK(WriteSampleFile(path, results));
  std::vector<std::jthread> threads;
  for (const char* name : {"1.h5", "2.h5", "3.h5"}) {
    threads.emplace_back([&, own = folder.path() / name] {
      EXPECT_OK(WriteSampleFile(own, results));
      EXPECT_TRUE(ReadFile(own) == ReadFile(path));
      ExpectContents(path, results);
    });
  }
}

// A limit on the size of files fails a write as a full disk does, at any chosen
// byte.
TEST_F(ResultsFileTest, SurvivesAFailedWriteAtAnyStage) {
  const std::vector<ClusterResult> results = ManyResults(600, 1);
  ASSERT_OK(WriteSampleFile(path, results));
  const uint64_t size = std::filesystem::file_size(path);
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  for (uint64_t part = 0; part <= 8; ++part) {
    const rlimit limit{(size - 1) * part / 8, usual.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
    const absl::Status status = WriteSampleFile(path, results);
    setrlimit(RLIMIT_FSIZE, &usual);
    EXPECT_THAT(status.ToString(), testing::HasSubstr("File too large"));
    EXPECT_EQ(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_FILE), 0);
  }
  std::signal(SIGXFSZ, handler);
  ASSERT_OK(WriteSampleFile(path, results));
  EXPECT_EQ(std::filesystem::file_size(path), size);
}

TEST_F(ResultsFileTest, AFullDiskIsResourceExhausted) {
  EXPECT_ERROR(WriteSampleFile("/dev/full", {SampleResult("a", 4)}),
               kResourceExhausted, "No space left");
}

TEST_F(ResultsFileTest, NeedsNoFileLock) {
  ASSERT_OK_AND_ASSIGN(const File holder, File::Open(path, O_RDWR | O_CREAT));
  ASSERT_EQ(flock(holder.descriptor(), LOCK_EX), 0);
  ASSERT_OK(WriteSampleFile(path, {SampleResult("a", 4)}));
  ExpectContents(path, {SampleResult("a", 4)});
}

TEST_F(ResultsFileTest, OpensVersion1) {
  const std::vector<ClusterResult> results = {FailedResult("failed"),
                                              SampleResult("milan", 4)};
  const Path fixture = SourceFolder() / "tests/core/output/version1.h5";
  ExpectContents(fixture, results);
  ASSERT_OK_AND_ASSIGN(const ResultsFile file, ResultsFile::Open(fixture));
  EXPECT_EQ(file.ReadRows(1, "distances", 0, 4)->bytes(),
            SampleMatrix(4).bytes());
}

TEST_F(ResultsFileTest, AColumnThatTheFileLacksKeepsItsDefault) {
  ClusterResult result = SampleResult("a", 4);
  ASSERT_OK(WriteSampleFile(path, {result}));
  Edit([](hid_t file) {
    H5Ldelete(file, "tables/documents/fragment", H5P_DEFAULT);
  });
  result.documents[2].fragment = false;
  ExpectContents(path, {result});
}

TEST_F(ResultsFileTest, KeepsWideFieldsThatAreReadInAnyOrder) {
  const ClusterResult result = SampleResult("a", 100);
  const auto wide = [](const DocumentResult& document) {
    return Original{
        .extra = {{"desk", document.id + std::string(200'000, '\t')},
                  {"time", ""}}};
  };
  ASSERT_OK_AND_ASSIGN(const auto writer,
                       MakeResultsWriter(path, SampleInfo()));
  ASSERT_OK(writer->Add(result, {}, wide));
  ASSERT_OK(writer->Finish({}));
  const OriginalFn read = ResultsFile::Open(path)->Originals(0, result);
  for (size_t step = 0; step < 30; ++step) {
    const DocumentResult& document = result.documents[step * 37 % 100];
    ASSERT_TRUE(read(document).value().extra == wide(document).extra)
        << document.id;
  }
}

TEST_F(ResultsFileTest, RefusesANewerFormatAndOtherFiles) {
  EXPECT_ERROR(ResultsFile::Open(path), kNotFound, "results.h5");
  EXPECT_ERROR(ResultsFile::Open(folder.Write("text.h5", "id,text\n")),
               kDataLoss, "text.h5");
  ASSERT_OK(WriteSampleFile(path, {}));
  Edit([](hid_t file) { H5Adelete(file, "format_version"); });
  EXPECT_ERROR(ResultsFile::Open(path), kInvalidArgument, "not written by");
  Edit([](hid_t file) {
    const int32_t version = 2;
    EXPECT_OK(hdf5::WriteAttribute(file, "format_version",
                                   hdf5::Source::Of(&version)));
  });
  EXPECT_ERROR(ResultsFile::Open(path), kFailedPrecondition, "newer docdyn");
}

TEST_F(ResultsFileTest, RefusesTablesThatDisagree) {
  for (const char* column :
       {"tables/clusters/root", "tables/documents/parent",
        "tables/estimates/document", "tables/evaluation/method",
        "tables/nodes/parent", "tables/nodes/document", "offsets/rankings"}) {
    ASSERT_OK(WriteSampleFile(path, {SampleResult("a", 4)}));
    Edit([&](hid_t file) {
      const std::vector<int32_t> values(100, 99);
      H5Dwrite(*hdf5::OpenObject(file, column), H5T_NATIVE_INT32, H5S_ALL,
               H5S_ALL, H5P_DEFAULT, values.data());
    });
    ASSERT_OK_AND_ASSIGN(const ResultsFile file, ResultsFile::Open(path));
    EXPECT_ERROR(file.ReadCluster(0), kDataLoss, "cannot read") << column;
  }
}

TEST_F(ResultsFileTest, RefusesAFileThatWasCutShort) {
  ASSERT_OK(WriteSampleFile(path, {SampleResult("a", 4)}));
  std::filesystem::resize_file(path, std::filesystem::file_size(path) - 1);
  EXPECT_ERROR(ResultsFile::Open(path), kDataLoss, "truncated");
}

}  // namespace
}  // namespace docdyn
