#include "core/ordering/hints.h"

#include <vector>

#include "tests/core/ordering/versions.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

using ::testing::ElementsAre;

// The places after the hints, of texts that were at 0, 1, ...
std::vector<double> AfterHints(const Constraints& constraints, double spread,
                               const std::vector<float>& hints) {
  std::vector<Place> places(hints.size());
  for (size_t text = 0; text < places.size(); ++text) {
    places[text] = {1.0 * text, spread};
  }
  FollowHints(constraints, hints, places);
  std::vector<double> means(places.size());
  for (size_t text = 0; text < places.size(); ++text) {
    means[text] = places[text].mean;
  }
  return means;
}

TEST(FollowHints, MovesTextsOnlyAsFarAsTheyAreInDoubt) {
  const Constraints constraints = {0, true, Dates(5)};
  const std::vector<float> hints = {0, 1, 0, 0, 0};
  EXPECT_THAT(AfterHints(constraints, 0.5, hints), ElementsAre(0, 1, 2, 3, 4));
  EXPECT_THAT(AfterHints(constraints, 1.5, hints), ElementsAre(0, 2, 1, 3, 4));
  EXPECT_THAT(AfterHints(constraints, 100, hints), ElementsAre(0, 4, 1, 2, 3));
}

TEST(FollowHints, LeavesANamedRootAndDatedTextsWhereTheyAre) {
  Constraints constraints = {0, true, Dates(5)};
  constraints.dates[2] = Period{Hour(2).begin(), Hour(2).end()};
  const std::vector<float> hints = {2, 1, -9, -1, -2};
  EXPECT_THAT(AfterHints(constraints, 10, hints), ElementsAre(0, 4, 2, 3, 1));
  constraints.root_is_first = false;
  EXPECT_THAT(AfterHints(constraints, 10, hints), ElementsAre(4, 3, 2, 1, 0));
}

TEST(MedianSpread, IgnoresAFewTextsThatCouldLieAnywhere) {
  EXPECT_EQ(MedianSpread({{0, 900}, {1, 2}, {2, 1}}), 2);
}

}  // namespace
}  // namespace docdyn
