#include <algorithm>

#include "core/base/parallel.h"
#include "core/ordering/chronology.h"

namespace docdyn {

std::vector<std::optional<Parent>> FindParents(
    const TokenCorpus& texts, const DistanceMatrix& distances,
    absl::Span<const Placement> timeline) {
  std::vector<std::optional<Parent>> parents(texts.size());
  ParallelFor(texts.size(), [&](size_t text) {
    std::optional<Parent>& best = parents[text];
    for (uint32_t other = 0; other < texts.size(); ++other) {
      if (timeline[other].position >= timeline[text].position) continue;
      const uint32_t distance = distances.At(text, other);
      const size_t longer = std::max(texts[text].size(), texts[other].size());
      if (distance < 0.7 * longer && (!best || distance < best->distance)) {
        best = {other, distance};
      }
    }
  });
  return parents;
}

std::vector<bool> FindFragments(const TokenCorpus& texts,
                                absl::Span<const Placement> timeline) {
  std::vector<size_t> lengths(texts.size());
  for (size_t text = 0; text < texts.size(); ++text) {
    lengths[timeline[text].position - 1] = texts[text].size();
  }
  std::vector<bool> fragments(texts.size());
  for (size_t text = 0; text < texts.size(); ++text) {
    const size_t place = timeline[text].position - 1;
    const size_t before = lengths[place > 0 ? place - 1 : place];
    const size_t after = lengths[std::min(place + 1, texts.size() - 1)];
    fragments[text] = 4 * texts[text].size() < std::min(before, after);
  }
  return fragments;
}

}  // namespace docdyn
