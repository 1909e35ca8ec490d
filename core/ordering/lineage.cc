#include "core/ordering/lineage.h"

#include <algorithm>
#include <limits>

#include "core/base/parallel.h"

namespace docdyn {
namespace {

// Two texts are close when the words that the edit distance leaves in place are
// this share of the geometric mean of their lengths. That admits an excerpt,
// but not the chance matches of a short text with a long one.
constexpr double kLeastSharedShare = 0.25;

// A fragment is this many times shorter than the median of the texts within
// kFragmentReach places.
constexpr size_t kFragmentFactor = 3;
constexpr size_t kFragmentReach = 3;

bool AreClose(size_t length, size_t other_length, uint32_t distance) {
  const double shared =
      static_cast<double>(std::max(length, other_length)) - distance;
  return shared > 0 && shared * shared >= kLeastSharedShare *
                                              kLeastSharedShare * length *
                                              other_length;
}

// For each text, the one equal to it that comes first in the timeline.
std::vector<uint32_t> FirstCopies(const TokenCorpus& texts,
                                  absl::Span<const uint32_t> positions) {
  std::vector<uint32_t> firsts(texts.size());
  for (size_t begin = 0, end = 0; begin < texts.size(); begin = end) {
    uint32_t first = begin;
    for (++end; end < texts.size() && texts[end] == texts[begin]; ++end) {
      if (positions[end] < positions[first]) first = end;
    }
    std::fill(firsts.begin() + begin, firsts.begin() + end, first);
  }
  return firsts;
}

}  // namespace

std::vector<std::optional<Parent>> FindParents(
    const TokenCorpus& texts, const DistanceMatrix& distances,
    absl::Span<const Placement> timeline,
    absl::Span<const std::optional<absl::Time>> times, size_t root) {
  std::vector<uint32_t> positions;
  positions.reserve(timeline.size());
  for (const Placement& placement : timeline) {
    positions.push_back(placement.position);
  }
  std::vector<std::optional<Parent>> parents(texts.size());
  const std::vector<uint32_t> firsts = FirstCopies(texts, positions);
  distances.Visit([&](const auto& table) {
    ParallelFor(texts.size(), [&](size_t text) {
      if (firsts[text] != text) return;
      const auto* row = table.Row(text);
      const size_t length = texts[text].size();
      Parent best = {0, std::numeric_limits<uint32_t>::max()};
      for (uint32_t other = 0; other < positions.size(); ++other) {
        // Of equally near texts, the latest is the likeliest source.
        if (row[other] > best.distance || firsts[other] != other ||
            !AreClose(length, texts[other].size(), row[other]) ||
            positions[other] >= positions[text] ||
            (row[other] == best.distance &&
             positions[other] < positions[best.index])) {
          continue;
        }
        best = {other, row[other]};
        parents[text] = best;
      }
    });
  });
  for (size_t text = 0; text < texts.size(); ++text) {
    const uint32_t first = firsts[text];
    if (first == text || texts[text].empty()) continue;
    const bool twins = first != root && times[first] == times[text];
    parents[text] = twins ? parents[first] : Parent{first, 0};
  }
  return parents;
}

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
