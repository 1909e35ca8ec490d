#include "core/trace/search.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"

namespace docdyn {
namespace {

TEST(WordQuery, WantsEveryWordInAnyOrderAndCase) {
  constexpr char kText[] = "Two DEATHS in Zürich's 30-story tower, 确诊病例.";
  for (const char* words :
       {"death", "tower two", "ZÜRICH", "30-story", "story", "确诊"}) {
    EXPECT_TRUE(WordQuery(words).Matches(kText)) << words;
  }
  for (const char* words : {"eat", "tower three", "story-30", "诊确"}) {
    EXPECT_FALSE(WordQuery(words).Matches(kText)) << words;
  }
  EXPECT_TRUE(WordQuery(" ?! ").empty());
}

TEST(WordFilter, PassesAllItsWordsAndFewOthers) {
  WordFilterBuilder builder;
  for (int i = 0; i < 500; ++i) builder.Add(absl::StrCat("in", i));
  const std::string filter = builder.Finish();
  int strangers = 0;
  for (int i = 0; i < 500; ++i) {
    EXPECT_TRUE(WordQuery(absl::StrCat("IN", i)).MayMatch(filter));
    strangers += WordQuery(absl::StrCat("out", i)).MayMatch(filter);
  }
  EXPECT_LT(strangers, 10);
}

// Results that are already stored must stay searchable.
TEST(WordFilter, KeepsItsFormat) {
  WordFilterBuilder builder;
  builder.Add("Two DEATHS in Zürich's 30-story tower, 确诊.");
  EXPECT_EQ(builder.Finish(), "SjBT`PMQEQG_uOUcWyG");
}

}  // namespace
}  // namespace docdyn
