#include "core/ordering/time_scale.h"

#include <string>
#include <vector>

#include "core/ordering/known_dates.h"
#include "tests/core/ordering/versions.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

// Has the given dates at the places 10, 12, 14 and so on.
class EvenScale {
 public:
  explicit EvenScale(const std::vector<std::string>& dates) {
    for (const std::string& date : dates) {
      places_.push_back({10.0 + 2 * times_.size()});
      times_.emplace_back(ParseTimestamp(date).value());
    }
    for (const auto& time : times_) written_.push_back(&time.value());
  }

  std::optional<TimeEstimate> Estimate(double place, double reach = 0,
                                       bool lopsided = false) const {
    return TimeScale(PeriodsOf(times_), written_, places_)
        .Estimate(place, reach, lopsided);
  }
  std::string At(double place) const {
    return FormatTimestamp(Estimate(place).value().time);
  }

 private:
  Times times_;
  std::vector<const Timestamp*> written_;
  std::vector<Place> places_;
};

TEST(TimeScale, InterpolatesAndExtrapolates) {
  const EvenScale scale({"1500", "1502", "1520"});
  EXPECT_EQ(scale.At(11), "1501");
  EXPECT_EQ(scale.At(13), "1511");
  EXPECT_EQ(scale.At(16), "1530");
  EXPECT_EQ(scale.At(9), "1495");
}

TEST(TimeScale, IsAsExactAsItsDatesAndInTheirZone) {
  EXPECT_EQ(EvenScale({"2001-03-04", "2001-03-08"}).At(11), "2001-03-06");
  EXPECT_EQ(EvenScale({"2001-03-04", "2001-07"}).At(11), "2001-05");
  EXPECT_EQ(
      EvenScale({"2001-03-04T08:00+09:00", "2001-03-04T08:03+09:00"}).At(11),
      "2001-03-04T08:01:00+09:00");
}

TEST(TimeScale, IsNotCoarsenedByAYearThatHoldsTheOtherDates) {
  EXPECT_EQ(EvenScale({"2001-03-04", "2001", "2001-03-08"}).At(11),
            "2001-03-05");
}

TEST(TimeScale, WidensWithDoubtAndWithDistanceFromTheDates) {
  const auto width = [](double place, double reach) {
    const TimeEstimate estimate =
        EvenScale({"1500", "1502", "1520"}).Estimate(place, reach).value();
    return estimate.latest.value().start - estimate.earliest.value().start;
  };
  EXPECT_GT(width(11, 1), width(11, 0));
  EXPECT_GT(width(30, 0), width(20, 0));
}

TEST(TimeScale, LeavesAnEndOpenBeyondLopsidedDates) {
  const EvenScale scale({"1500", "1510", "1520", "1530", "1540", "1550"});
  const TimeEstimate late = scale.Estimate(22, 0, true).value();
  EXPECT_TRUE(late.earliest && !late.latest);
  const TimeEstimate early = scale.Estimate(8, 0, true).value();
  EXPECT_TRUE(!early.earliest && early.latest);
}

TEST(TimeScale, NeedsTwoDifferentDates) {
  EXPECT_FALSE(EvenScale({"1500"}).Estimate(1));
  EXPECT_FALSE(EvenScale({"1500", "1500"}).Estimate(11));
}

}  // namespace
}  // namespace docdyn
