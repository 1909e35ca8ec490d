#include "core/ordering/dating.h"

#include "tests/core/ordering/versions.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

TimeScale UnevenScale() {
  return TimeScale({Hour(0), std::nullopt, Hour(2), Hour(20)},
                   {{10}, {11}, {12}, {14}});
}

TEST(TimeScale, InterpolatesAndExtrapolates) {
  const TimeScale scale = UnevenScale();
  EXPECT_EQ(scale.At(11), Hour(1));
  EXPECT_EQ(scale.At(12), Hour(2));
  EXPECT_EQ(scale.At(13), Hour(11));
  EXPECT_EQ(scale.At(16), Hour(30));
  EXPECT_EQ(scale.At(9), Hour(-5));
}

TEST(TimeScale, WidensWithDoubtAndWithDistanceFromTheDates) {
  const auto width = [](Place place) {
    const TimeEstimate estimate =
        UnevenScale().Estimate(place).value_or(TimeEstimate());
    return estimate.latest - estimate.earliest;
  };
  EXPECT_EQ(width({11, 0}), absl::Hours(2));
  EXPECT_GT(width({11, 1}), width({11, 0}));
  EXPECT_GT(width({30, 0}), width({20, 0}));
}

TEST(TimeScale, NeedsTwoDifferentDates) {
  EXPECT_FALSE(TimeScale(Dates(1), {{0}}).Estimate({1}));
  EXPECT_FALSE(TimeScale({Hour(3), Hour(3)}, {{0}, {2}}).Estimate({1}));
}

}  // namespace
}  // namespace docdyn
