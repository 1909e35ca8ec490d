#include "core/distance/all_pairs.h"

#include <algorithm>
#include <vector>

namespace docdyn {
namespace {

// Myers' algorithm, 64 rows at a time. `matches` is all zeros between calls.
uint32_t EditDistance(TokenSpan a, TokenSpan b, std::vector<uint64_t>& matches) {
  std::vector<int8_t> steps(b.size(), 1);
  for (size_t top = 0; top < a.size(); top += 64) {
    const TokenSpan strip = a.subspan(top, 64);
    for (size_t i = 0; i < strip.size(); ++i) matches[strip[i]] |= 1ULL << i;
    uint64_t up = ~0ULL;
    uint64_t down = 0;
    for (size_t j = 0; j < b.size(); ++j) {
      const uint64_t x = matches[b[j]] | (steps[j] < 0);
      const uint64_t same = (((x & up) + up) ^ up) | x | down;
      const uint64_t plus = down | ~(same | up);
      const uint64_t minus = same & up;
      const uint64_t plus_in = plus << 1 | (steps[j] > 0);
      up = minus << 1 | (steps[j] < 0) | ~(same | plus_in);
      down = plus_in & same;
      const size_t last = strip.size() - 1;
      steps[j] = (plus >> last & 1) - (minus >> last & 1);
    }
    for (const Token token : strip) matches[token] = 0;
  }
  uint32_t distance = a.size();
  for (const int8_t step : steps) distance += step;
  return distance;
}

}  // namespace

DistanceMatrix AllPairsDistances(const TokenCorpus& texts) {
  size_t longest = 0;
  for (size_t i = 0; i < texts.size(); ++i) {
    longest = std::max(longest, texts[i].size());
  }
  DistanceMatrix matrix(texts.size(), texts.size(),
                        DistanceMatrix::NeedsWide(longest));
  std::vector<uint64_t> matches(texts.vocabulary_size());
  matrix.Visit([&](auto& table) {
    for (size_t i = 0; i < texts.size(); ++i) {
      table.Row(i)[i] = 0;
      for (size_t j = 0; j < i; ++j) {
        table.Row(i)[j] = table.Row(j)[i] =
            EditDistance(texts[i], texts[j], matches);
      }
    }
  });
  return matrix;
}

double EstimateDistanceSeconds(size_t /*texts*/, size_t words) {
  return 0.5 * words * words / 1.5e10;
}

}  // namespace docdyn
