#include "core/ordering/descent.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <queue>
#include <tuple>

namespace docdyn {
namespace {

// Texts this similar are taken to be copies.
constexpr float kCopySimilarity = 0.5;

// Copies branch when they are this share of the texts, and no one line of them
// holds this share of all their changes.
constexpr double kLeastCopiedShare = 0.7;
constexpr double kTrunkShare = 0.6;

// Enough to settle which of two texts is first, without passing any other.
constexpr double kNudge = 1e-4;

struct Copy {
  uint32_t source = 0;
  uint32_t text = 0;
  float change = 0;
};

// Prim's maximum spanning tree, each source before its copies.
std::vector<Copy> TraceCopies(const Sequencer& sequencer, uint32_t root,
                              size_t size) {
  constexpr float kTraced = std::numeric_limits<float>::infinity();
  std::vector<Copy> copies;
  std::vector<float> best(size, kCopySimilarity);
  std::priority_queue<std::tuple<float, uint32_t, uint32_t>> offers;
  offers.emplace(1, root, root);
  while (!offers.empty()) {
    const auto [similarity, source, text] = offers.top();
    offers.pop();
    if (best[text] == kTraced) continue;
    best[text] = kTraced;
    if (text != root) copies.push_back({source, text, 1 - similarity});
    for (const Weighted other : sequencer.Nearest(text)) {
      if (other.weight <= best[other.index]) continue;
      best[other.index] = other.weight;
      offers.emplace(other.weight, text, other.index);
    }
  }
  return copies;
}

}  // namespace

bool CopiesBranch(const Sequencer& sequencer, uint32_t root, size_t size) {
  const std::vector<Copy> copies = TraceCopies(sequencer, root, size);
  std::vector<double> depths(size);
  double all_changes = 0;
  for (const auto [source, text, change] : copies) {
    depths[text] = depths[source] + change;
    all_changes += change;
  }
  return copies.size() >= kLeastCopiedShare * size &&
         std::ranges::max(depths) < kTrunkShare * all_changes;
}

void PutSourcesFirst(const Sequencer& sequencer, const Clues& clues,
                     std::vector<Place>& places) {
  if (!clues.root_is_first) return;
  const std::vector<Copy> copies =
      TraceCopies(sequencer, clues.root, places.size());
  // The latest place that leaves room for a text's dated descendants.
  std::vector<double> limits(places.size(),
                             std::numeric_limits<double>::infinity());
  for (size_t left = copies.size(); left > 0; --left) {
    const auto [source, text, change] = copies[left - 1];
    if (clues.dates[text]) limits[text] = places[text].mean;
    limits[source] = std::min(limits[source], limits[text] - kNudge);
  }
  for (const auto [source, text, change] : copies) {
    if (clues.dates[text]) continue;
    double& place = places[text].mean;
    place =
        std::max(std::min(place, limits[text]), places[source].mean + kNudge);
  }
}

}  // namespace docdyn
