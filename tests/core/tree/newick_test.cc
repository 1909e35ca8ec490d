#include "core/tree/newick.h"

#include <cstdlib>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "tests/core/tree/reference.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

std::vector<std::string> AwkwardLabels() {
  return {
      "plain",      "two words",     "two_words",   "it's",
      "''",         "'quoted'",      "a,b;c:d",     "(x)[y]",
      "tab\there",  "line\nbreak",   " padded ",    "1e-5",
      "\"double\"", "back\\slash\\", "Zürich 東京", "https://a.example/?q=1"};
}

TEST(NewickTest, ReadsBackAnyLabelAndLength) {
  std::mt19937 random(1);
  const auto labels = AwkwardLabels();
  Tree tree = RandomTree(labels.size(), random, 4);
  for (double& length : tree.length) length /= 3e5;
  ASSERT_OK_AND_ASSIGN(const Tree read,
                       ParseNewick(FormatNewick(tree, labels), labels));
  EXPECT_EQ(read, tree);
}

TEST(NewickTest, DendroPyReadsAnyLabel) {
  const auto labels = AwkwardLabels();
  const TempFolder folder;
  folder.Write("tree.nwk", FormatNewick(Caterpillar(labels.size()), labels));
  folder.Write("read.py", R"(
import dendropy
tree = dendropy.Tree.get(path="tree.nwk", schema="newick")
for leaf in tree.leaf_node_iter():
    print(leaf.taxon.label.encode().hex())
)");
  ASSERT_EQ(
      std::system(absl::StrCat("cd '", folder.path().string(),
                               "' && /usr/bin/python3 -X utf8 read.py >out")
                      .c_str()),
      0);
  std::string wanted;
  for (const std::string& label : labels) {
    absl::StrAppend(&wanted, absl::BytesToHexString(label), "\n");
  }
  EXPECT_EQ(*ReadFile(folder.path() / "out"), wanted);
}

TEST(NewickTest, ReadsWhatOtherProgramsWrite) {
  const std::vector<std::string> labels = {"a b", "c_d", "e"};
  ASSERT_OK_AND_ASSIGN(
      const Tree tree,
      ParseNewick("\xEF\xBB\xBF[&U] ((a_b:-0.5,\r\n c_d [x] : 1E1)95:2, "
                  "'e')top:0.0;\r\n",
                  labels));
  EXPECT_EQ(FormatNewick(tree, labels), "(('a b':0,'c_d':10):2,e:0);\n");
}

TEST(NewickTest, NamesWhatIsWrong) {
  const std::vector<std::string> labels = {"a", "b"};
  for (const auto& [text, part] : std::vector<std::array<const char*, 2>>{
           {"", "expected \"(\", but found the end"},
           {"(a,\n b", "line 2, column 3: expected \",\" or \")\""},
           {"(a,b)", "expected \";\""},
           {"(a,b);(a,b);", "after one tree"},
           {"(a,,b);", "expected a name"},
           {"(a,c);", "no row named \"c\""},
           {"(a,b,a);", "\"a\" is in the tree twice"},
           {"(a);", "no leaf named \"b\""},
           {"(a:x,b);", "\"x\" is not a length"},
           {"(a:nan,b);", "\"nan\" is not a length"},
           {"(a,'b);", "quote is not closed"}}) {
    EXPECT_ERROR(ParseNewick(text, labels), kInvalidArgument, part);
  }
}

TEST(NewickTest, DamagedTextIsRefusedOrCanBeFitted) {
  std::mt19937 random(2);
  const auto labels = NumberedLabels(5);
  const AnyMatrix distances = ToFloats(NoisyDistances(5, 1, random));
  int accepted = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    const std::string text = Mutated("(((d0:1,('d1')):2,d2[x],(d3,d4:1e1)));",
                                     "(),:;'[]d0_ -\n\xFF", random);
    const absl::StatusOr<Tree> tree = ParseNewick(text, labels);
    if (!tree.ok()) continue;
    ++accepted;
    ASSERT_TRUE(IsWellFormed(*tree, 5)) << text;
    ASSERT_OK_AND_ASSIGN(const FittedTree fitted,
                         FitLengths(distances, *tree, {}, IgnoreProgress));
    ASSERT_TRUE(IsWellFormed(fitted.tree, 5)) << text;
  }
  EXPECT_GT(accepted, 100);
}

}  // namespace
}  // namespace docdyn
