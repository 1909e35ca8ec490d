#include <string>
#include <vector>

#include "core/ordering/chronology.h"
#include "tests/core/ordering/versions.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

testing::Matcher<std::optional<Parent>> IsParent(uint32_t index,
                                                 uint32_t distance) {
  return testing::Optional(testing::FieldsAre(index, distance));
}

testing::Matcher<std::optional<Parent>> NoParent() {
  return testing::Eq(std::nullopt);
}

TEST(FindParents, RecoversBranchingCopiesWithAllSomeOrNoDates) {
  for (const size_t size : {40, 520}) {
    const Family family = MakeFamily(size, 6, 15);
    OrderedCluster cluster(family.texts);
    for (const size_t step : {size_t{1}, size_t{5}, size}) {
      const auto parents = cluster.Parents(EveryNthDate(size, step));
      size_t right = 0;
      for (size_t text = 1; text < size; ++text) {
        right += parents[text].value_or(Parent()).index == family.sources[text];
      }
      EXPECT_FALSE(parents[0]);
      EXPECT_GT(right, 0.95 * size) << size << " " << step;
    }
  }
}

TEST(FindParents, TakesTheLatestOfEquallyNearTexts) {
  EXPECT_THAT(OrderedCluster({"a b c z", "a b c y", "a b c x", "a b c y"})
                  .Parents(EveryNthDate(4, 1)),
              testing::ElementsAre(NoParent(), IsParent(0, 1), IsParent(1, 1),
                                   IsParent(1, 0)));
}

TEST(FindParents, EqualTextsDescendFromTheEarliest) {
  OrderedCluster cluster({"a b c", "a b c", "a b c"});
  for (const size_t step : {1, 3}) {
    EXPECT_THAT(
        cluster.Parents(EveryNthDate(3, step)),
        testing::ElementsAre(NoParent(), IsParent(0, 0), IsParent(0, 0)));
  }
}

TEST(FindParents, TwinsThatOnlyIdsTellApartShareTheirSource) {
  OrderedCluster cluster({"a b c d", "a b c e", "a b c e"});
  for (const Times& dates : {Times(3), Times{Hour(0), Hour(1), Hour(1)}}) {
    EXPECT_THAT(
        cluster.Parents(dates),
        testing::ElementsAre(NoParent(), IsParent(0, 1), IsParent(0, 1)));
  }
}

TEST(FindParents, PrefersTheSourceOfAnExcerptToAShortStranger) {
  EXPECT_THAT(
      OrderedCluster({"a b c d e f g h i j k l", "x y z", "d e f", "", ""})
          .Parents(EveryNthDate(5, 1)),
      testing::ElementsAre(NoParent(), NoParent(), IsParent(0, 9), NoParent(),
                           NoParent()));
}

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
