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

void ExpectSoundEstimate(const TimeEstimate& estimate, absl::Time latest_date) {
  EXPECT_GT(estimate.time.end() + absl::Minutes(1), latest_date);
  EXPECT_LE(estimate.earliest.value_or(estimate.time).start,
            estimate.time.start);
  EXPECT_GE(estimate.latest.value_or(estimate.time).start, estimate.time.start);
}

// What must hold of any timeline.
void ExpectSound(const Timeline& timeline, const Times& dates,
                 std::optional<uint32_t> named_root = 0) {
  const size_t size = timeline.placements.size();
  std::vector<size_t> order(size, size);
  for (size_t text = 0; text < size; ++text) {
    const Placement& placement = timeline.placements[text];
    order.at(placement.position - 1) = text;
    EXPECT_GE(placement.position_low, 1);
    EXPECT_LE(placement.position_low, placement.position);
    EXPECT_GE(placement.position_high, placement.position);
    EXPECT_LE(placement.position_high, size);
  }
  ASSERT_THAT(order, Each(testing::Lt(size)));
  EXPECT_GE(timeline.direction_confidence, 0);
  EXPECT_LE(timeline.direction_confidence, 1);
  if (named_root) {
    EXPECT_EQ(order.front(), named_root);
    order.erase(order.begin());
  }
  absl::Time latest_date = absl::InfinitePast();
  for (const size_t text : order) {
    const std::optional<TimeEstimate>& estimate =
        timeline.placements[text].estimate;
    if (const std::optional<Timestamp>& date = dates[text]) {
      EXPECT_FALSE(estimate);
      EXPECT_GT(date->end(), latest_date);
      latest_date = std::max(latest_date, date->begin());
    } else if (estimate) {
      ExpectSoundEstimate(*estimate, latest_date);
    }
  }
}

// The share of the undated texts whose intervals hold their Hour.
double ShareHeld(const Timeline& timeline, const Times& dates) {
  double held = 0;
  for (size_t text = 0; text < dates.size(); ++text) {
    if (dates[text]) continue;
    const auto [time, earliest, latest] =
        timeline.placements[text].estimate.value();
    const Timestamp truth = Hour(text);
    if (earliest.value_or(truth).start <= truth.start &&
        truth.start <= latest.value_or(truth).start) {
      ++held;
    }
  }
  return held / std::ranges::count(dates, std::optional<Timestamp>());
}

// Each text shares most with the few others on its topic, which may be of any
// time, and only a little with those of its time.
std::vector<std::string> LooseReports(size_t size) {
  std::mt19937 random(1);
  std::vector<std::string> texts(size);
  for (size_t text = 0; text < size; ++text) {
    const size_t topic = random() % (size / 6);
    for (int word = 0; word < 30; ++word) {
      absl::StrAppend(&texts[text], " topic", topic, "x", random() % 60);
      absl::StrAppend(&texts[text], " time", 60 * text / size + random() % 60);
    }
  }
  return texts;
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
  const Times dates = EveryNthDate(size_, 10);
  const Timeline timeline = OrderedCluster(family_.texts).Find(dates);
  ExpectSound(timeline, dates);
  EXPECT_GT(TauWithOrder(Positions(timeline)), 0.99);
  EXPECT_GE(ShareHeld(timeline, dates), 0.9);
  for (size_t text = 0; text < size_; ++text) {
    const Placement& placement = timeline.placements[text];
    EXPECT_FALSE(placement.date_contradicted);
    EXPECT_LT(placement.position_high - placement.position_low, 10);
    if (dates[text]) continue;
    const TimeEstimate estimate = placement.estimate.value();
    EXPECT_LT(absl::AbsDuration(estimate.time.start - Hour(text).start),
              absl::Hours(3));
    EXPECT_TRUE(estimate.earliest && estimate.latest);
  }
}

TEST_P(ChronologyOfSize, DatesLooseReportsByFaintResemblances) {
  const Times dates = EveryNthDate(size_, 5);
  const Timeline timeline = OrderedCluster(LooseReports(size_)).Find(dates);
  ExpectSound(timeline, dates);
  EXPECT_GT(TauWithOrder(Positions(timeline)), 0.3);
}

TEST_P(ChronologyOfSize, FollowsFiguresWhereWordsSayNothing) {
  std::mt19937 random(1);
  std::vector<std::string> texts(size_);
  for (size_t day = 0; day < size_; ++day) {
    texts[day] =
        absl::StrCat("the river stands at ", 8500 + 3 * day, " mm and carries ",
                     7000 - 7 * day, " tons, after ", 300 + 2 * day,
                     " days and ", 90000 + 11 * day, " drops");
    for (int word = 0; word < 10; ++word) {
      absl::StrAppend(&texts[day], " w", random() % 5000);
    }
  }
  EXPECT_GT(TauWithOrder(OrderedCluster(texts).Walk()), 0.9);
}

TEST_P(ChronologyOfSize, FlagsAWrongDateAndIsNotMisledByIt) {
  Times dates = EveryNthDate(size_, 2);
  dates[10] = Hour(size_ - 6.25);
  const Timeline timeline = OrderedCluster(family_.texts).Find(dates);
  ExpectSound(timeline, dates);
  for (size_t text = 0; text < size_; ++text) {
    EXPECT_EQ(timeline.placements[text].date_contradicted, text == 10) << text;
  }
  EXPECT_LT(timeline.placements[11].position, 15);
}

TEST_P(ChronologyOfSize, PlacesTheEarlyTextsWhenOnlyTheLateAreDated) {
  Times dates = EveryNthDate(size_, 1);
  std::fill_n(dates.begin(), size_ / 2, std::nullopt);
  OrderedCluster cluster(family_.texts);
  const Timeline timeline = cluster.Find(dates, std::nullopt);
  EXPECT_EQ(timeline.root, size_ / 2);
  EXPECT_GT(TauWithOrder(Positions(timeline)), 0.99);
  EXPECT_FALSE(timeline.placements[3].estimate.value().earliest);
  EXPECT_TRUE(timeline.placements[3].estimate.value().latest);
  ExpectSound(cluster.Find(dates, size_ / 2), dates, size_ / 2);
}

TEST_P(ChronologyOfSize, OrdersTextsOfOneDateByTheirWordsAndSoFindsTheRoot) {
  Times dates(size_);
  for (size_t text = 0; text < size_; ++text) {
    dates[text] = Hour(text - text % 20);
  }
  const Timeline timeline =
      OrderedCluster(family_.texts).Find(dates, std::nullopt);
  ExpectSound(timeline, dates, std::nullopt);
  EXPECT_GT(TauWithOrder(Positions(timeline)), 0.99);
  EXPECT_EQ(timeline.root, 0);
  EXPECT_EQ(timeline.earliest_count, 20);
}

TEST_P(ChronologyOfSize, LinesUpAChainWithNoRootAndAdmitsItsDoubt) {
  const Timeline timeline =
      OrderedCluster(family_.texts).Find(Times(size_), std::nullopt);
  ExpectSound(timeline, Times(size_), std::nullopt);
  EXPECT_FALSE(timeline.root);
  EXPECT_GT(std::abs(TauWithOrder(Positions(timeline))), 0.99);
  // Words were only replaced, so nothing tells one end from the other.
  EXPECT_LT(timeline.direction_confidence, 0.9);
  const auto& placements = timeline.placements;
  EXPECT_GT(
      placements.front().chance_of_first + placements.back().chance_of_first,
      0.6);
  EXPECT_EQ(placements.front().position_low, 1);
  EXPECT_EQ(placements.back().position_low, 1);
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
  const Times dates = EveryNthDate(size_, 4);
  ExpectSound(cluster.Find(dates), dates);
  ExpectSound(cluster.Find(Times(size_), std::nullopt), Times(size_),
              std::nullopt);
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
  Times dates = EveryNthDate(size_, 5);
  const std::vector<double> positions =
      Positions(OrderedCluster(texts).Find(dates));
  std::ranges::reverse(texts);
  std::ranges::reverse(dates);
  WithThreads(3, [&] {
    EXPECT_THAT(
        Positions(OrderedCluster(texts).Find(dates, size_ - 1)),
        testing::ElementsAreArray(positions.rbegin(), positions.rend()));
  });
}

TEST_P(ChronologyOfSize, ReportsProgressAndCanBeCancelledAndResumed) {
  const OrderedCluster cluster(family_.texts);
  const auto& [corpus, source_index, words] = cluster.tokens();
  const Times dates(size_);
  std::vector<double> reports;
  ASSERT_OK_AND_ASSIGN(
      const Timeline wanted,
      Chronology(corpus, words)
          .FindTimeline(std::nullopt, dates, [&](double fraction) {
            reports.push_back(fraction);
            return absl::OkStatus();
          }));
  for (size_t i = 1; i < reports.size(); ++i) {
    ASSERT_GE(reports[i], reports[i - 1] - 1e-12);
  }
  EXPECT_GE(reports.front(), 0);
  EXPECT_LE(reports.back(), 1);
  for (size_t left : {size_t{1}, reports.size()}) {
    Chronology chronology(corpus, words);
    const ProgressFn cancel = [&](double /*fraction*/) {
      return --left == 0 ? absl::CancelledError("stop") : absl::OkStatus();
    };
    EXPECT_ERROR(chronology.FindTimeline(std::nullopt, dates, cancel),
                 kCancelled, "stop");
    ASSERT_OK_AND_ASSIGN(
        const Timeline resumed,
        chronology.FindTimeline(std::nullopt, dates, IgnoreProgress));
    EXPECT_EQ(Positions(resumed), Positions(wanted));
  }
}

TEST(Chronology, OrdersOneToThreeTexts) {
  EXPECT_THAT(OrderedCluster({"a"}).Walk(), ElementsAre(0));
  EXPECT_THAT(OrderedCluster({"a b", ""}).Walk(), ElementsAre(0, 1));
  const auto scores = OrderedCluster({"a b c d", "x y z d", "a b z d"}).Walk();
  EXPECT_GT(scores[1], scores[2]);
}

TEST(Chronology, TiesAllCopiesOfOneText) {
  OrderedCluster cluster(std::vector<std::string>(1000, "the same words"));
  EXPECT_THAT(cluster.Walk(), Each(0));
  const Times dates = EveryNthDate(1000, 3);
  ExpectSound(cluster.Find(dates), dates);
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

TEST(Chronology, PutsEachCopyAfterItsSource) {
  const Family family = MakeFamily(50, 6, 50);
  const std::vector<double> scores = OrderedCluster(family.texts).Walk();
  for (size_t text = 1; text < scores.size(); ++text) {
    EXPECT_GT(scores[text], scores[family.sources[text]]) << text;
  }
}

TEST(Chronology, EstimatesNoTimeFromOneDate) {
  OrderedCluster cluster(MakeFamily(9, 8).texts);
  const Timeline timeline = cluster.Find(EveryNthDate(9, 9));
  EXPECT_EQ(TauWithOrder(Positions(timeline)), 1);
  for (const Placement& placement : timeline.placements) {
    EXPECT_FALSE(placement.estimate);
  }
}

TEST(Chronology, HoldsLooseReportsWhenOnlyTheEarlyAreDated) {
  Times dates = EveryNthDate(60, 1);
  std::fill(dates.begin() + 30, dates.end(), std::nullopt);
  const Timeline timeline =
      OrderedCluster(LooseReports(60)).Find(dates, std::nullopt);
  EXPECT_GE(ShareHeld(timeline, dates), 0.75);
}

TEST(Chronology, IsSoundOnRandomSmallClusters) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    SCOPED_TRACE(trial);
    std::vector<std::string> texts(1 + random() % 14);
    Times dates(texts.size());
    const size_t dated_in_four = random() % 5;
    for (size_t text = 0; text < texts.size(); ++text) {
      for (int words = random() % 6; words > 0; --words) {
        absl::StrAppend(&texts[text], random() % 4, " ");
      }
      if (random() % 4 >= dated_in_four) continue;
      const std::string year = absl::StrCat(1500 + random() % 9);
      const std::vector<std::string> forms = {year,           year + "-03",
                                              year + "/1509", "../" + year,
                                              year + "/..",   year + "~"};
      dates[text] = ParseTimestamp(forms[random() % forms.size()]).value();
    }
    std::optional<uint32_t> named_root;
    if (random() % 2 == 0) named_root = 0;
    OrderedCluster cluster(texts);
    EXPECT_THAT(cluster.Walk(), Each(testing::Ge(0)));
    ExpectSound(cluster.Find(dates, named_root), dates, named_root);
  }
}

}  // namespace
}  // namespace docdyn
