#include "engine/disk_budget.h"

#include <cstdint>
#include <filesystem>

#include "tests/support/support.h"

namespace docdyn {
namespace {

TEST(DiskBudgetTest, APromiseShrinksAsItsFilesGrowAndEndsWithItsHolder) {
  const TempFolder folder;
  const Path file = folder.Write("journal", "");
  const uint64_t most = std::filesystem::space(file).available / 3 * 2;
  DiskBudget budget;
  const auto request = [&] { return budget.Request(folder.path(), {most}); };
  ASSERT_OK_AND_ASSIGN(DiskBudget::Promise first,
                       budget.Request(folder.path(), {most, {file}}));
  EXPECT_ERROR(request(), kResourceExhausted, "unfinished jobs need");
  std::filesystem::resize_file(file, most);  // Sparse, so it takes no room.
  EXPECT_OK(request());
  first = budget.Renew({most});
  EXPECT_FALSE(request().ok());
  first.reset();
  EXPECT_OK(request());
}

}  // namespace
}  // namespace docdyn
