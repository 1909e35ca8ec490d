#include "core/base/file.h"

#include <fcntl.h>

#include <iterator>

#include "core/base/publish.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

TEST(FileTest, ErrorsNameThePath) {
  EXPECT_ERROR(ReadFile("/no/such/file"), kNotFound, "/no/such/file");
}

TEST(FileTest, AFullDiskIsResourceExhausted) {
  EXPECT_ERROR(WriteFile("/dev/full", "text"), kResourceExhausted, "write");
}

TEST(FileTest, ReadingPastTheEndIsDataLoss) {
  const TempFolder folder;
  ASSERT_OK_AND_ASSIGN(const File file,
                       File::Open(folder.Write("a", "abc"), O_RDONLY));
  std::string buffer(3, ' ');
  EXPECT_ERROR(file.ReadAt(1, absl::MakeSpan(buffer)), kDataLoss, "too soon");
}

TEST(PublishTest, AFailedWriteLeavesOnlyTheOldFile) {
  const TempFolder folder;
  const Path path = folder.Write("result", "old");
  const auto fail_halfway = [](const Path& partial) {
    EXPECT_OK(WriteFile(partial, "ne"));
    return absl::AbortedError("halfway");
  };
  EXPECT_ERROR(PublishFile(path, fail_halfway), kAborted, "halfway");
  EXPECT_EQ(*ReadFile(path), "old");
  EXPECT_EQ(
      std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);

  EXPECT_OK(PublishFile(path, "new"));
  EXPECT_EQ(*ReadFile(path), "new");
}

}  // namespace
}  // namespace docdyn
