#include "tests/programs/process.h"

namespace docdyn {
namespace {

class TreeCommandTest : public ProgramsTest {
 protected:
  TreeCommandTest() {
    home_.Write("infile", "4\nS1\nS2 10\nS3 12 15\nS4 13 16 1\n");
  }

  int RunTree(std::vector<std::string> words) {
    words.insert(words.begin(), {"tree", "--out", "tree.nwk"});
    return Docdyn(words);
  }

  void ExpectRefused(const std::vector<std::string>& words, int status,
                     const std::string& cause) {
    EXPECT_EQ(RunTree(words), status) << cause;
    EXPECT_THAT(output_, testing::HasSubstr(cause));
    EXPECT_FALSE(std::filesystem::exists(At("tree.nwk")));
  }
};

TEST_F(TreeCommandTest, WritesARootedTreeAndItsFit) {
  ASSERT_EQ(RunTree({"infile", "--root", "S1"}), 0) << output_;
  EXPECT_THAT(ReadFile(At("tree.nwk")).value(),
              testing::AllOf(testing::StartsWith("(S1:0,("),
                             testing::HasSubstr("S2:6.5"),
                             testing::EndsWith("):3.5);\n")));
  EXPECT_EQ(output_,
            "Sum of squares = 0.00000\n"
            "Average percent standard deviation = 0.00000\n"
            "Percent deviation = 0.00000\n");
}

TEST_F(TreeCommandTest, FitsTheUsersTree) {
  // Unweighted, a star misses four pairs by 17 / 6 and two by twice that.
  home_.Write("star.nwk", "(S1,S2,S3,S4);");
  ASSERT_EQ(RunTree({"infile", "--user-tree", "star.nwk", "--power", "0"}), 0)
      << output_;
  EXPECT_THAT(output_, testing::StartsWith("Sum of squares = 192.66667\nPerc"));
}

TEST_F(TreeCommandTest, RefusesWithTheCause) {
  home_.Write("huge", "90000000\n");
  home_.Write("negative", "2\na\nb -1\n");
  home_.Write("short.nwk", "(S1,S2,S3);");
  ExpectRefused({"huge"}, 1, "90000000 documents needs 164");
  ExpectRefused({"negative"}, 1, R"(row 2 ("b"), column 1 ("a") is "-1")");
  ExpectRefused({"infile", "--user-tree", "short.nwk"}, 1, "named \"S4\"");
  ExpectRefused({"infile", "--root", "S5"}, 1, "no row named \"S5\"");
  ExpectRefused({"infile", "--power", "nan"}, 2, "from 0 to 4");
}

}  // namespace
}  // namespace docdyn
