#include <string>
#include <vector>

#include "core/ordering/chronology.h"
#include "tests/core/ordering/versions.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

TEST(FindFragments, FindsShortTextsEvenSideBySide) {
  std::vector<std::string> texts = MakeFamily(10, 3).texts;
  texts[0].resize(100);
  texts[5].resize(150);
  texts[6].clear();
  texts[8].resize(texts[8].size() / 2);
  EXPECT_THAT(OrderedCluster(texts).Fragments(EveryNthDate(10, 1)),
              testing::ElementsAre(1, 0, 0, 0, 0, 1, 1, 0, 0, 0));
}

TEST(FindFragments, NeedsANeighbour) {
  EXPECT_THAT(OrderedCluster({""}).Fragments(Times(1)),
              testing::ElementsAre(false));
}

}  // namespace
}  // namespace docdyn
