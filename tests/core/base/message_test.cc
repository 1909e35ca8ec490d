#include "core/base/message.h"

#include "tests/support/support.h"

namespace docdyn {
namespace {

TEST(QuotedTest, EscapesControlCharactersAndKeepsLetters) {
  EXPECT_EQ(Quoted("l'été\n\x1b[0m"), R"("l'été\n\033[0m")");
}

TEST(QuotedTest, ShortensBetweenCharacters) {
  const std::string kept(199, 'a');
  EXPECT_EQ(Quoted(kept + "éé"), "\"" + kept + "...\"");
}

TEST(FormatTest, PicksAUnit) {
  EXPECT_EQ(FormatBytes(12), "12 bytes");
  EXPECT_EQ(FormatBytes(1.5e9), "1.5 GB");
  EXPECT_EQ(FormatSeconds(600), "10 min");
}

}  // namespace
}  // namespace docdyn
