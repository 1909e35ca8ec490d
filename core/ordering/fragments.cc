#include "core/ordering/fragments.h"

#include <algorithm>

namespace docdyn {
namespace {

// A fragment is this many times shorter than the median of the texts within
// kFragmentReach places.
constexpr size_t kFragmentFactor = 3;
constexpr size_t kFragmentReach = 3;

}  // namespace

std::vector<bool> FindFragments(const TokenCorpus& texts,
                                absl::Span<const Placement> timeline) {
  std::vector<size_t> lengths(texts.size());
  for (size_t text = 0; text < texts.size(); ++text) {
    lengths[timeline[text].position - 1] = texts[text].size();
  }
  std::vector<bool> fragments(texts.size());
  std::vector<size_t> around;
  for (size_t text = 0; text < texts.size(); ++text) {
    const size_t place = timeline[text].position - 1;
    const size_t begin = place - std::min(place, kFragmentReach);
    const size_t end = std::min(place + kFragmentReach + 1, texts.size());
    around.assign(lengths.begin() + begin, lengths.begin() + end);
    std::ranges::sort(around);
    fragments[text] =
        kFragmentFactor * texts[text].size() < around[around.size() / 2];
  }
  return fragments;
}

}  // namespace docdyn
