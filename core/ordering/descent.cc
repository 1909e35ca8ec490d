#include "core/ordering/descent.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <optional>
#include <queue>
#include <tuple>

namespace docdyn {
namespace {

// A text this similar to its source is a near copy, and surely follows it.
constexpr float kCopySimilarity = 0.55;

// Enough to settle which of two texts is first, without passing any other.
constexpr double kNudge = 1e-4;

// Counts, nearly, the pairs of adjacent words in which two texts differ. Each
// pair flips one bit of its text's sketch, so the pairs that both have cancel.
class ChangeCounter {
 public:
  explicit ChangeCounter(absl::Span<const TokenSpan> texts) {
    // Few changes then fall on one bit.
    constexpr size_t kBitsPerWord = 8;
    size_t words = 0;
    for (const TokenSpan text : texts) words += text.size();
    width_ = std::bit_ceil(1 + kBitsPerWord * words / texts.size() / 64);
    bits_.resize(texts.size() * width_);
    for (size_t text = 0; text < texts.size(); ++text) {
      uint64_t pair = 0;
      for (const Token token : texts[text]) {
        pair = pair << 32 | (token + 1);
        const uint64_t hash = Mix(pair);
        bits_[text * width_ + (hash >> 6 & (width_ - 1))] ^= 1ULL
                                                             << (hash & 63);
      }
    }
  }

  uint32_t Between(uint32_t a, uint32_t b) const {
    uint32_t changes = 0;
    for (size_t i = 0; i < width_; ++i) {
      changes += std::popcount(bits_[a * width_ + i] ^ bits_[b * width_ + i]);
    }
    return changes;
  }

 private:
  // Unlike absl::Hash, it is the same in every process.
  static uint64_t Mix(uint64_t value) {
    constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    value *= kGoldenRatio;
    return (value ^ value >> 32) * kGoldenRatio >> 32;
  }

  size_t width_;
  std::vector<uint64_t> bits_;
};

// From 0 at `zero` to 1 at `one`, and level beyond them.
double Ramp(double value, double zero, double one) {
  return std::clamp((value - zero) / (one - zero), 0.0, 1.0);
}

// From 0 to 1, as a tree of `size` nodes is shallow. Its mean depth is measured
// from 0, as when each node chose any earlier one, to 1 for a chain.
double Bushiness(double mean_depth, size_t size, double likeness) {
  double at_random = 0;
  for (size_t i = 1; i < size; ++i) at_random += 1.0 / i;
  const double chain = size / 2.0;
  const double depth =
      (mean_depth - at_random) / std::max(0.5, chain - at_random);
  // Among close revisions most side branches are edits that were soon undone,
  // so there only the shallowest trees count.
  const double revised = Ramp(likeness, 0.8, 0.9);
  return Ramp(depth, std::lerp(0.35, 0.12, revised),
              std::lerp(0.1, 0.02, revised));
}

// From 0 to 1, as more texts lie on long branches, well away from the trunk
// that leads to the `deepest`. `edges` start at the root, each source before
// its copies.
double Forkedness(absl::Span<const Descent::Copy> edges, uint32_t deepest,
                  size_t size) {
  constexpr int kLongBranch = 3;
  std::vector<bool> on_trunk(size);
  on_trunk[deepest] = true;
  for (size_t left = edges.size(); left > 0; --left) {
    const auto [source, text] = edges[left - 1];
    if (on_trunk[text]) on_trunk[source] = true;
  }
  std::vector<int> from_trunk(size);
  double far = 0;
  for (const auto [source, text] : edges) {
    if (!on_trunk[text]) from_trunk[text] = from_trunk[source] + 1;
    if (from_trunk[text] >= kLongBranch) ++far;
  }
  return Ramp(far / edges.size(), 0.2, 0.35);
}

}  // namespace

double TypicalLikeness(const SparseRows& nearest) {
  std::vector<float> best(nearest.size());
  for (size_t text = 0; text < best.size(); ++text) {
    for (const Weighted other : nearest[text]) {
      best[text] = std::max(best[text], other.weight);
    }
  }
  const auto median = best.begin() + best.size() / 2;
  std::ranges::nth_element(best, median);
  return *median;
}

Descent TraceDescent(absl::Span<const TokenSpan> texts,
                     const SparseRows& nearest, uint32_t root) {
  const double typical = TypicalLikeness(nearest);
  if (typical <= kMostLikenessOfReports) return {};

  // Prim's algorithm. An offer is the changes, source, text and similarity.
  using Offer = std::tuple<uint32_t, uint32_t, uint32_t, float>;
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers;
  const ChangeCounter counter(texts);
  std::vector<uint32_t> fewest(texts.size(),
                               std::numeric_limits<uint32_t>::max());
  double depth_sum = 0;
  std::vector<Descent::Copy> edges;
  uint32_t deepest = root;
  Descent descent;
  std::vector<std::optional<uint32_t>> depths(texts.size());
  offers.emplace(0, root, root, 0);
  while (!offers.empty()) {
    const auto [changes, source, text, similarity] = offers.top();
    offers.pop();
    if (depths[text]) continue;
    depths[text] = text == root ? 0 : *depths[source] + 1;
    depth_sum += *depths[text];
    if (depths[text] > depths[deepest]) deepest = text;
    if (text != root) edges.push_back({source, text});
    if (similarity > kCopySimilarity) descent.copies.push_back({source, text});
    for (const auto [other, likeness] : nearest[text]) {
      if (depths[other]) continue;
      const uint32_t count = counter.Between(text, other);
      if (count >= fewest[other]) continue;
      fewest[other] = count;
      offers.emplace(count, text, other, likeness);
    }
  }
  if (edges.size() < 2) return descent;
  descent.branching =
      Ramp(typical, kMostLikenessOfReports, kLeastLikenessOfCopies) *
      std::max(Bushiness(depth_sum / edges.size(), edges.size() + 1, typical),
               Forkedness(edges, deepest, texts.size()));
  return descent;
}

void PutSourcesFirst(const Descent& descent, const Constraints& constraints,
                     std::vector<Place>& places) {
  // The latest place that leaves room for a text's dated descendants.
  std::vector<double> limits(places.size(),
                             std::numeric_limits<double>::infinity());
  for (size_t left = descent.copies.size(); left > 0; --left) {
    const auto [source, text] = descent.copies[left - 1];
    if (constraints.dates[text]) limits[text] = places[text].mean;
    limits[source] = std::min(limits[source], limits[text] - kNudge);
  }
  for (const auto [source, text] : descent.copies) {
    if (constraints.dates[text]) continue;
    double& place = places[text].mean;
    place =
        std::max(std::min(place, limits[text]), places[source].mean + kNudge);
  }
}

}  // namespace docdyn
