#include "core/distance/pair_distance.h"

#include <cstddef>

#include "gtest/gtest.h"
#include "tests/core/distance/sample_texts.h"

namespace docdyn {
namespace {

TEST(PairDistance, MatchesTheTextbookOnVersionsAndStrangers) {
  constexpr Token kWords = 300;
  SampleTexts samples(1, kWords);
  PairDistance distance(kWords);
  for (const size_t length : {0, 1, 5, 64, 400, 1500}) {
    const Text text = samples.Fresh(length);
    for (const Text& other :
         {text, samples.Edited(text, 1, 1), samples.Edited(text, 6, 3),
          samples.Edited(text, 20, 100), samples.Fresh(length / 2 + 1)}) {
      const uint32_t wanted = NaiveDistance(text, other);
      EXPECT_EQ(distance(text, other), wanted) << length;
      EXPECT_EQ(distance(other, text), wanted) << length;
    }
  }
}

}  // namespace
}  // namespace docdyn
