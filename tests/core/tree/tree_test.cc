#include "core/tree/tree.h"

#include "core/tree/newick.h"
#include "tests/core/tree/reference.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

TEST(RerootTest, KeepsEveryPathAndMeasuresDepthsFromTheRoot) {
  std::mt19937 random(1);
  for (int leaves = 2; leaves < 16; ++leaves) {
    const Tree tree = RandomTree(leaves, random, 2 + leaves % 3);
    const Table paths = PathLengths(tree);
    for (int root = 0; root < leaves; ++root) {
      const Tree rooted = Reroot(tree, root);
      ASSERT_TRUE(IsWellFormed(rooted, leaves));
      EXPECT_EQ(PathLengths(rooted), paths);
      EXPECT_EQ(DocumentDepths(rooted), paths[root]);
    }
  }
}

TEST(RerootTest, LeavesNoForkWithOneChild) {
  const auto labels = NumberedLabels(3);
  ASSERT_OK_AND_ASSIGN(const Tree tree,
                       ParseNewick("((d0:1,d1:2):3,d2:4);", labels));
  const Tree rooted = Reroot(tree, 0);
  EXPECT_EQ(FormatNewick(rooted, labels), "(d0:0,(d1:2,d2:7):1);\n");
  EXPECT_EQ(Reroot(rooted, 0), rooted);
}

TEST(RerootTest, HandlesOneDocument) {
  const Tree tree = Caterpillar(1);
  EXPECT_EQ(FormatNewick(Reroot(tree, 0), {"a"}), "(a:0);\n");
}

TEST(RerootTest, HandlesFiftyThousandLevels) {
  constexpr int kLeaves = 50'001;
  const auto labels = NumberedLabels(kLeaves);
  const Tree rooted = Reroot(Caterpillar(kLeaves), kLeaves - 1);
  EXPECT_EQ(DocumentDepths(rooted)[0], kLeaves);
  ASSERT_OK_AND_ASSIGN(const Tree read,
                       ParseNewick(FormatNewick(rooted, labels), labels));
  EXPECT_TRUE(read == rooted);
}

}  // namespace
}  // namespace docdyn
