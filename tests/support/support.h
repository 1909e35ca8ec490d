#ifndef DOCDYN_TESTS_SUPPORT_SUPPORT_H_
#define DOCDYN_TESTS_SUPPORT_SUPPORT_H_

// What tests of every folder share.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/base/file.h"
#include "core/base/status_macros.h"

namespace docdyn {

inline absl::Status StatusOf(const absl::Status& status) { return status; }
template <typename T>
absl::Status StatusOf(const absl::StatusOr<T>& value) {
  return value.status();
}

// Whether `status` has `code`, and a message that contains `part`.
testing::AssertionResult HasError(const absl::Status& status,
                                  absl::StatusCode code,
                                  absl::string_view part);

// A new folder that is removed with all that it holds.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  const Path& path() const { return path_; }

  // Writes a file, and any folders above it, and returns its path.
  Path Write(const Path& name, absl::string_view contents) const;

 private:
  Path path_;
};

// The checkout that was built.
Path SourceFolder();

// Real corpora and reference outputs, which lie beside the checkout because
// their terms keep them out of it.
Path SharedFolder();

}  // namespace docdyn

#define EXPECT_OK(value) EXPECT_EQ(::docdyn::StatusOf(value), absl::OkStatus())
#define ASSERT_OK(value) ASSERT_EQ(::docdyn::StatusOf(value), absl::OkStatus())

// EXPECT_ERROR(Parse(""), kInvalidArgument, "is empty");
#define EXPECT_ERROR(value, code, part)                     \
  EXPECT_TRUE(::docdyn::HasError(::docdyn::StatusOf(value), \
                                 absl::StatusCode::code, part))

#define ASSERT_OK_AND_ASSIGN(target, expression)                         \
  DOCDYN_ASSERT_OK_AND_ASSIGN(DOCDYN_JOIN(status_or_, __LINE__), target, \
                              expression)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations.
#define DOCDYN_ASSERT_OK_AND_ASSIGN(holder, target, expression) \
  auto holder = (expression);                                   \
  ASSERT_OK(holder);                                            \
  target = *std::move(holder)
// NOLINTEND(bugprone-macro-parentheses)

#define SKIP_WITHOUT_SHARED_DATA()                        \
  if (!std::filesystem::exists(::docdyn::SharedFolder())) \
  GTEST_SKIP() << "needs " << ::docdyn::SharedFolder()

#endif  // DOCDYN_TESTS_SUPPORT_SUPPORT_H_
