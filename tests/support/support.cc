#include "tests/support/support.h"

#include <cstdlib>

#include "absl/strings/match.h"

namespace docdyn {

testing::AssertionResult HasError(const absl::Status& status,
                                  absl::StatusCode code,
                                  absl::string_view part) {
  if (status.code() == code && absl::StrContains(status.message(), part)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "the status is " << status;
}

TempFolder::TempFolder() {
  std::string pattern = Path(testing::TempDir()) / "docdyn-test.XXXXXX";
  EXPECT_NE(mkdtemp(pattern.data()), nullptr);
  path_ = pattern;
}

TempFolder::~TempFolder() { EXPECT_OK(RemoveAll(path_)); }

Path TempFolder::Write(const Path& name, absl::string_view contents) const {
  Path path = path_ / name;
  EXPECT_OK(MakeFolder(path.parent_path()));
  EXPECT_OK(WriteFile(path, contents));
  return path;
}

Path SourceFolder() { return DOCDYN_SOURCE_DIR; }

Path SharedFolder() { return SourceFolder().parent_path() / "shared"; }

}  // namespace docdyn
