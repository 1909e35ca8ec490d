#include "core/analysis/method.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

std::string Expand(const std::vector<std::string>& names) {
  return absl::StrJoin(
      ParseMethods(names).value(), " ",
      [](std::string* out, Method method) { *out += MethodName(method); });
}

TEST(ParseMethods, ExpandsSortsAndDropsRepeats) {
  EXPECT_EQ(Expand({}), "tree oov 1gram 3gram distance length walk");
  EXPECT_EQ(Expand({"paper"}),
            "tree tree-summ1 tree-summ2 tree-summ3 tree-summ4 tree-summ5 "
            "tree-summ6 tree-summ8 oov 1gram 3gram");
  EXPECT_EQ(Expand({"all"}), Expand({"paper"}) + " distance length walk");
  EXPECT_EQ(Expand({"walk", "tree-summ120", "tree-summ9", "walk"}),
            "tree-summ9 tree-summ120 walk");
}

TEST(ParseMethod, RefusesOtherNames) {
  for (const char* name : {"", "3", "tree-summ", "tree-summ0", "tree-summ-1",
                           "tree-summ01", "tree-summ99999999999"}) {
    EXPECT_ERROR(ParseMethod(name), kInvalidArgument, "is not a method");
  }
  EXPECT_ERROR(ParseMethod("lenght"), kInvalidArgument, "did you mean length?");
}

}  // namespace
}  // namespace docdyn
