#include "core/output/bulk_writer.h"

#include <fcntl.h>

#include <random>

#include "core/base/parallel.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

void ExpectAdjacentRunsAreWritten() {
  const TempFolder folder;
  ASSERT_OK_AND_ASSIGN(const File file,
                       File::Open(folder.path() / "file", O_RDWR | O_CREAT));
  BulkWriter writer(file);
  std::mt19937 random(1);
  std::string wanted;
  for (const size_t size : {2 << 20, 0, 4321, 5'000'001, 1 << 20, 77}) {
    writer.Start(wanted.size(), size);
    for (size_t left = size; left > 0;) {
      const size_t longest = random() % 8 == 0 ? 3'000'000 : 50'000;
      const std::string piece(std::min<size_t>(left, random() % longest),
                              random());
      ASSERT_OK(writer.Append(piece));
      wanted += piece;
      left -= piece.size();
    }
  }
  EXPECT_TRUE(*ReadFile(file.path()) == wanted);
}

TEST(BulkWriterTest, WritesAdjacentRunsGivenInAnyPieces) {
  for (const int threads : {1, 2})
    WithThreads(threads, ExpectAdjacentRunsAreWritten);
}

}  // namespace
}  // namespace docdyn
