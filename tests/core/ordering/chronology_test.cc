#include "core/ordering/chronology.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/base/parallel.h"
#include "tests/core/ordering/versions.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;

// What must hold of any timeline whose root is the first text.
void ExpectSound(const std::vector<Placement>& timeline, const Dates& dates,
                 bool root_is_named) {
  std::vector<size_t> order(timeline.size(), timeline.size());
  for (size_t text = 0; text < timeline.size(); ++text) {
    order.at(timeline[text].position - 1) = text;
  }
  ASSERT_THAT(order, Each(testing::Lt(timeline.size())));
  if (root_is_named) {
    EXPECT_EQ(order.front(), 0);
    order.erase(order.begin());
  }
  absl::Time latest_date = absl::InfinitePast();
  absl::Time latest_estimate = absl::InfinitePast();
  for (const size_t text : order) {
    const std::optional<TimeEstimate>& estimate = timeline[text].estimate;
    if (const std::optional<absl::Time>& date = dates[text]) {
      EXPECT_FALSE(estimate);
      EXPECT_GE(*date, latest_date);
      latest_date = *date;
    } else if (estimate) {
      EXPECT_GE(estimate->time, std::max(latest_date, latest_estimate));
      EXPECT_LE(estimate->earliest, estimate->time);
      EXPECT_GE(estimate->latest, estimate->time);
      EXPECT_LT(estimate->latest, absl::InfiniteFuture());
      latest_estimate = estimate->time;
    }
  }
}

// The larger size is past the limit for comparing every two texts.
class ChronologyOfSize : public testing::TestWithParam<size_t> {
 protected:
  const size_t size_ = GetParam();
  Family family_ = MakeFamily(size_, 8);
};
INSTANTIATE_TEST_SUITE_P(, ChronologyOfSize, testing::Values(60, 600));

TEST_P(ChronologyOfSize, WalksAChainFromEitherEnd) {
  OrderedCluster cluster(family_.texts);
  EXPECT_GT(TauWithOrder(cluster.Walk()), 0.99);
  EXPECT_LT(TauWithOrder(cluster.Walk(size_ - 1)), -0.99);
}

TEST_P(ChronologyOfSize, EstimatesTimesBetweenAndBeyondTheDates) {
  const Dates dates = EveryNthDate(size_, 10);
  const auto timeline = OrderedCluster(family_.texts).Timeline(dates);
  ExpectSound(timeline, dates, true);
  EXPECT_GT(TauWithOrder(Positions(timeline)), 0.99);
  size_t covered = 0;
  for (size_t text = 0; text < size_; ++text) {
    EXPECT_FALSE(timeline[text].date_contradicted);
    if (dates[text]) continue;
    const TimeEstimate estimate =
        timeline[text].estimate.value_or(TimeEstimate());
    EXPECT_LT(absl::AbsDuration(estimate.time - Hour(text)), absl::Hours(3));
    covered += estimate.earliest <= Hour(text) && Hour(text) <= estimate.latest;
  }
  EXPECT_GE(covered, 0.9 * 0.9 * size_);
}

// Each text shares most with the few others on its topic, which may be of any
// time, and only a little with those of its time.
TEST_P(ChronologyOfSize, DatesLooseReportsByFaintResemblances) {
  std::mt19937 random(1);
  std::vector<std::string> texts(size_);
  for (size_t text = 0; text < size_; ++text) {
    const size_t topic = random() % (size_ / 6);
    for (int word = 0; word < 30; ++word) {
      absl::StrAppend(&texts[text], " topic", topic, "x", random() % 60);
      absl::StrAppend(&texts[text], " time", 60 * text / size_ + random() % 60);
    }
  }
  const Dates dates = EveryNthDate(size_, 5);
  const auto timeline = OrderedCluster(texts).Timeline(dates);
  ExpectSound(timeline, dates, true);
  EXPECT_GT(TauWithOrder(Positions(timeline)), 0.4);
}

TEST_P(ChronologyOfSize, FlagsAWrongDateAndIsNotMisledByIt) {
  Dates dates = EveryNthDate(size_, 2);
  dates[10] = Hour(size_ - 6.5);
  const auto timeline = OrderedCluster(family_.texts).Timeline(dates);
  ExpectSound(timeline, dates, true);
  for (size_t text = 0; text < size_; ++text) {
    EXPECT_EQ(timeline[text].date_contradicted, text == 10) << text;
  }
  EXPECT_LT(timeline[11].position, 15);
}

TEST_P(ChronologyOfSize, PlacesTextsBeforeARootThatWasNotNamed) {
  Dates dates = EveryNthDate(size_, 5);
  dates[0].reset();
  OrderedCluster cluster(family_.texts);
  const auto timeline = cluster.Timeline(dates, false, 5);
  EXPECT_LT(timeline[0].position, timeline[5].position);
  EXPECT_EQ(cluster.Timeline(dates, true, 5)[5].position, 1);
}

TEST_P(ChronologyOfSize, OrdersTextsOfOneDateByTheirWords) {
  Dates dates(size_);
  for (size_t text = 0; text < size_; ++text) {
    dates[text] = Hour(text - text % 20);
  }
  const auto timeline = OrderedCluster(family_.texts).Timeline(dates);
  ExpectSound(timeline, dates, true);
  EXPECT_GT(TauWithOrder(Positions(timeline)), 0.99);
}

TEST_P(ChronologyOfSize, GivesEqualTextsEqualScores) {
  family_.texts.push_back(family_.texts[0]);
  family_.texts.push_back(family_.texts[7]);
  const std::vector<double> scores = OrderedCluster(family_.texts).Walk();
  EXPECT_EQ(scores[size_], 0);
  EXPECT_EQ(scores[size_ + 1], scores[7]);
}

TEST_P(ChronologyOfSize, CopesWithTextsThatShareNothing) {
  std::vector<std::string> texts = {""};
  for (size_t i = 1; i < size_; ++i) texts.push_back(absl::StrCat("only", i));
  OrderedCluster cluster(texts);
  for (const double score : cluster.Walk()) EXPECT_TRUE(std::isfinite(score));
  const Dates dates = EveryNthDate(size_, 4);
  ExpectSound(cluster.Timeline(dates), dates, true);
}

TEST_P(ChronologyOfSize, KeepsItsOrderBesideAnUnrelatedFamily) {
  std::ranges::copy(MakeFamily(20, 8, 1, 1).texts,
                    std::back_inserter(family_.texts));
  std::vector<double> scores = OrderedCluster(family_.texts).Walk();
  scores.resize(size_);
  EXPECT_GT(TauWithOrder(scores), 0.95);
}

TEST_P(ChronologyOfSize, DependsOnNeitherThreadsNorInputOrder) {
  std::vector<std::string> texts = MakeFamily(size_, 70, 5).texts;
  Dates dates = EveryNthDate(size_, 5);
  OrderedCluster serial(texts);
  const std::vector<double> scores = serial.Walk();
  const std::vector<double> positions = Positions(serial.Timeline(dates));
  std::ranges::reverse(texts);
  std::ranges::reverse(dates);
  WithThreads(3, [&] {
    OrderedCluster parallel(texts);
    EXPECT_THAT(
        Positions(parallel.Timeline(dates, true, size_ - 1)),
        testing::ElementsAreArray(positions.rbegin(), positions.rend()));
    EXPECT_THAT(parallel.Walk(size_ - 1),
                testing::ElementsAreArray(scores.rbegin(), scores.rend()));
  });
}

TEST_P(ChronologyOfSize, ReportsProgressAndCanBeCancelledAndResumed) {
  const OrderedCluster cluster(family_.texts);
  const auto& [corpus, source_index, words] = cluster.tokens();
  const Dates dates = EveryNthDate(size_, 7);
  std::vector<double> reports;
  ASSERT_OK_AND_ASSIGN(const auto wanted,
                       Chronology(corpus, words)
                           .Timeline(0, true, dates, {}, [&](double fraction) {
                             reports.push_back(fraction);
                             return absl::OkStatus();
                           }));
  EXPECT_TRUE(std::ranges::is_sorted(reports));
  EXPECT_GE(reports.front(), 0);
  EXPECT_LE(reports.back(), 1);
  for (size_t left : {size_t{1}, reports.size() / 2, reports.size()}) {
    Chronology chronology(corpus, words);
    const ProgressFn cancel = [&](double /*fraction*/) {
      return --left == 0 ? absl::CancelledError("stop") : absl::OkStatus();
    };
    EXPECT_ERROR(chronology.Timeline(0, true, dates, {}, cancel), kCancelled,
                 "stop");
    ASSERT_OK_AND_ASSIGN(
        const auto resumed,
        chronology.Timeline(0, true, dates, {}, IgnoreProgress));
    EXPECT_EQ(Positions(resumed), Positions(wanted));
  }
}

TEST(Chronology, OrdersOneToThreeTexts) {
  EXPECT_THAT(OrderedCluster({"a"}).Walk(), ElementsAre(0));
  EXPECT_THAT(OrderedCluster({"a b", ""}).Walk(), ElementsAre(0, 1));
  EXPECT_THAT(OrderedCluster({"a b c d", "x y z d", "a b z d"}).Walk(),
              ElementsAre(0, testing::Gt(1.9), testing::Lt(1.1)));
}

TEST(Chronology, TiesAllCopiesOfOneText) {
  OrderedCluster cluster(std::vector<std::string>(1000, "the same words"));
  EXPECT_THAT(cluster.Walk(), Each(0));
  const Dates dates = EveryNthDate(1000, 3);
  ExpectSound(cluster.Timeline(dates), dates, true);
}

TEST(Chronology, FollowsFiguresWhereWordsSayNothing) {
  std::vector<std::string> texts;
  texts.reserve(25);
  for (int day = 0; day < 25; ++day) {
    texts.push_back(absl::StrCat("the river stands at ", 85 + 3 * day,
                                 " cm and carries ", 1100 - 7 * day, " tons"));
  }
  EXPECT_GT(TauWithOrder(OrderedCluster(texts).Walk()), 0.95);
}

TEST(Chronology, InterleavesBranchesThatGrewSideBySide) {
  const std::string root = MakeFamily(1, 0).texts[0];
  std::vector<std::string> texts = {root};
  for (int step = 1; step < 25; ++step) {
    const std::string& source = step > 2 ? texts[step - 2] : root;
    texts.push_back(absl::StrCat(source, " new", step, " more", step));
  }
  EXPECT_GT(TauWithOrder(OrderedCluster(texts).Walk()), 0.9);
}

TEST(Chronology, EstimatesNoTimeFromOneDate) {
  OrderedCluster cluster(MakeFamily(9, 8).texts);
  const auto timeline = cluster.Timeline(EveryNthDate(9, 9));
  EXPECT_EQ(TauWithOrder(Positions(timeline)), 1);
  for (const Placement& placement : timeline) EXPECT_FALSE(placement.estimate);
}

TEST(Chronology, IsSoundOnRandomSmallClusters) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    SCOPED_TRACE(trial);
    std::vector<std::string> texts(1 + random() % 14);
    Dates dates(texts.size());
    for (size_t text = 0; text < texts.size(); ++text) {
      for (int words = random() % 6; words > 0; --words) {
        absl::StrAppend(&texts[text], random() % 4, " ");
      }
      if (random() % 2 == 0) dates[text] = Hour(random() % 8);
    }
    const bool root_is_named = random() % 2 == 0;
    if (!root_is_named) dates[0] = Hour(0);
    OrderedCluster cluster(texts);
    EXPECT_THAT(cluster.Walk(), Each(testing::Ge(0)));
    ExpectSound(cluster.Timeline(dates, root_is_named), dates, root_is_named);
  }
}

}  // namespace
}  // namespace docdyn
