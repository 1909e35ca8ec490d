#include "core/ordering/known_dates.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "tests/core/ordering/versions.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

// A chain of twelve revisions, whose dates each test spoils.
class SpoiledDates : public testing::Test {
 protected:
  void Write(size_t text, absl::string_view date) {
    dates_[text] = ParseTimestamp(date).value();
  }
  Timeline Find() { return cluster_.Find(dates_, std::nullopt); }

  OrderedCluster cluster_{MakeFamily(12, 4).texts};
  Times dates_ = EveryNthDate(12, 1);  // On 9 September 2001.
};

TEST_F(SpoiledDates, AContradictedDateNeverChoosesTheRoot) {
  Write(9, "2001-01-05");
  const Timeline timeline = Find();
  EXPECT_TRUE(timeline.placements[9].date_contradicted);
  EXPECT_EQ(timeline.root, 0);
}

TEST_F(SpoiledDates, AContradictedMidnightMeansItsDay) {
  for (const size_t text : {2, 8, 11}) {
    dates_ = EveryNthDate(12, 1);
    Write(text, "2001-09-09T00:00:00");
    const Timeline timeline = Find();
    EXPECT_EQ(TauWithOrder(Positions(timeline)), 1);
    EXPECT_TRUE(timeline.placements[text].midnight_means_day);
    EXPECT_FALSE(timeline.placements[text].date_contradicted);
    EXPECT_EQ(timeline.root, 0);
  }
}

TEST_F(SpoiledDates, ATrueMidnightStaysOne) {
  for (const int text : {0, 5}) {
    for (int i = 0; i < 12; ++i) dates_[i] = Hour(i - text - 0.5);
    const Timeline timeline = Find();
    EXPECT_EQ(TauWithOrder(Positions(timeline)), 1);
    EXPECT_FALSE(timeline.placements[text].midnight_means_day);
  }
}

TEST_F(SpoiledDates, ACoarseDateOnlyBoundsItsText) {
  for (const size_t text : {0, 5, 11}) {
    dates_ = EveryNthDate(12, 1);
    Write(text, "2001");
    const Timeline timeline = Find();
    EXPECT_EQ(TauWithOrder(Positions(timeline)), 1);
    EXPECT_EQ(timeline.root, 0);
  }
}

TEST_F(SpoiledDates, TextsOrderRangesAndGuessesThatOverlap) {
  for (int text = 0; text < 12; ++text)
    Write(text, absl::StrCat(1500 + 10 * text));
  Write(2, "1519/1545");
  Write(3, "1512/1538");
  Write(4, "c. 1540");
  Write(7, "../1700");
  Write(9, "1400/..");
  EXPECT_EQ(TauWithOrder(Positions(Find())), 1);
}

TEST_F(SpoiledDates, DatesThatAllDifferLeaveNoDoubt) {
  const Timeline timeline = Find();
  EXPECT_EQ(timeline.direction_confidence, 1);
  for (const Placement& placement : timeline.placements) {
    EXPECT_EQ(placement.position_low, placement.position_high);
  }
}

TEST(PeriodsOf, PutsADayWithNoZoneInThatOfTheClocks) {
  const Dates periods =
      PeriodsOf({ParseTimestamp("2001-03-04").value(),
                 ParseTimestamp("2001-03-05T01:00+09:00").value()});
  EXPECT_TRUE(periods[0].value().Precedes(periods[1].value()));
}

}  // namespace
}  // namespace docdyn
