#include "core/distance/upper_bound.h"

#include <algorithm>
#include <vector>

#include "tests/core/distance/sample_texts.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

TEST(UpperBoundTest, LiesBetweenTheDistanceAndTheLongerLength) {
  for (uint32_t seed = 0; seed < 400; ++seed) {
    SampleTexts sample(seed, 1 << seed % 10);
    const std::vector<Text> versions =
        sample.Versions(4, sample.Between(0, 300), sample.Between(0, 12),
                        sample.Between(1, 40));
    for (const Text& text : versions) {
      UpperBound bound(text);
      for (const Text& other : versions) {
        const uint32_t found = bound.To(other, sample.Between(0, 60));
        ASSERT_GE(found, NaiveDistance(text, other)) << "seed " << seed;
        ASSERT_LE(found, std::max(text.size(), other.size()))
            << "seed " << seed;
      }
    }
  }
}

TEST(UpperBoundTest, IsCloseForVersionsOfOneText) {
  for (const size_t reach : {1, 10, 100}) {
    SampleTexts sample(reach, 2000);
    const Text text = sample.Fresh(5000);
    const Text edited = sample.Edited(text, 200 / reach + 5, reach);
    EXPECT_LE(UpperBound(text).To(edited, 1000),
              1.4 * NaiveDistance(text, edited));
  }
}

TEST(UpperBoundTest, FollowsTheNearerCopyOfARepeatedSection) {
  SampleTexts sample(1, 2000);
  const Text section = sample.Fresh(1000);
  Text text = section;
  text.insert(text.end(), section.begin(), section.end());
  Text shorter = text;
  shorter.erase(shorter.begin() + 1100, shorter.begin() + 1110);
  EXPECT_EQ(UpperBound(text).To(shorter, 100), 10);
}

}  // namespace
}  // namespace docdyn
