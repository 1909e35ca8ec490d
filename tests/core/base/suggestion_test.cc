#include "core/base/suggestion.h"

#include <string>
#include <vector>

#include "gtest/gtest.h"

namespace docdyn {
namespace {

TEST(DidYouMeanTest, OffersOnlyANameThatIsClose) {
  const std::vector<std::string> names = {"--methods", "--threads", "--out",
                                          "--tokenizer", "run"};
  EXPECT_EQ(DidYouMean("--mehtods", names), "; did you mean --methods?");
  EXPECT_EQ(DidYouMean("--tokeniser", names), "; did you mean --tokenizer?");
  EXPECT_EQ(DidYouMean("--output", names), "; did you mean --out?");
  EXPECT_EQ(DidYouMean("RNU", names), "; did you mean run?");
  EXPECT_EQ(DidYouMean("--quickly", names), "");
  EXPECT_EQ(DidYouMean("", names), "");
}

}  // namespace
}  // namespace docdyn
