#include "core/ordering/direction.h"

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "tests/core/ordering/versions.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

constexpr size_t kChainLength = 24;

// A chain whose direction shows only in what `sign` adds to each text.
void ExpectDirectionFrom(const std::function<std::string(size_t)>& sign) {
  std::vector<std::string> texts = MakeFamily(kChainLength, 6).texts;
  for (size_t i = 0; i < texts.size(); ++i) texts[i] += " " + sign(i);
  OrderedCluster cluster(texts);
  const Times undated(kChainLength);
  const Timeline timeline = cluster.Find(undated, std::nullopt);
  EXPECT_GT(TauWithOrder(Positions(timeline)), 0.95);
  EXPECT_GT(timeline.direction_confidence, 0.9);
  EXPECT_GT(timeline.placements[0].chance_of_first, 0.4);
  EXPECT_FALSE(cluster.Find(undated, 0).texts_run_backwards);
  EXPECT_TRUE(cluster.Find(undated, kChainLength - 1).texts_run_backwards);
}

TEST(Direction, FollowsGrowth) {
  ExpectDirectionFrom([](size_t text) {
    std::string added;
    for (size_t i = 0; i < 20 * text; ++i) absl::StrAppend(&added, " new", i);
    return added;
  });
}

TEST(Direction, FollowsRisingFigures) {
  ExpectDirectionFrom(
      [](size_t i) { return absl::StrCat("cases ", 3000 + i * i, " so far"); });
}

TEST(Direction, FollowsWrittenDates) {
  ExpectDirectionFrom([](size_t i) {
    constexpr std::array kMonths = {"märz", "april", "mai",
                                    "juni", "juli",  "august"};
    return absl::StrCat("am ", 1 + i % 4 * 7, " ", kMonths[i / 4]);
  });
}

TEST(Direction, FollowsWeekdays) {
  ExpectDirectionFrom([](size_t i) {
    constexpr std::array kDays = {"lunes",   "martes", "miércoles", "jueves",
                                  "viernes", "sábado", "domingo"};
    return kDays[i % kDays.size()];
  });
}

}  // namespace
}  // namespace docdyn
