#include "core/trace/path.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/algorithm/container.h"

namespace docdyn::tracing {
namespace {

// These bound the work for each figure.
constexpr size_t kCandidatesPerDocument = 4;
constexpr size_t kLookBack = 12;

// The most that a step earns for its value, and for keeping its wording.
constexpr float kSmoothStep = 2;
constexpr float kSameWording = 2;

// Scores one document's candidates, and appends the likeliest few to `kept`.
void KeepLikeliest(absl::Span<Candidate> own, std::vector<Candidate>& kept) {
  // Of those worded well, the main figure tends to be the first and largest.
  const float good =
      0.75F * std::ranges::max(own, {}, &Candidate::likeness).likeness;
  float largest = -HUGE_VALF;
  for (Candidate& candidate : own) {
    const bool is_late = largest > -HUGE_VALF;
    candidate.evidence = 5 * (candidate.likeness - 0.45F) -
                         (candidate.doubtful ? 1 : 0) - (is_late ? 0.4F : 0);
    if (candidate.likeness >= good)
      largest = std::max(largest, candidate.level);
  }
  for (Candidate& candidate : own) {
    if (candidate.level < largest) candidate.evidence -= 0.5F;
  }
  const size_t count = std::min(own.size(), kCandidatesPerDocument);
  std::ranges::partial_sort(
      own, own.begin() + count, {},
      [](const Candidate& c) { return std::pair(-c.evidence, c.mention); });
  kept.insert(kept.end(), own.begin(), own.begin() + count);
}

// The evidence from the value of `next` following that of `last`.
float StepEvidence(const Candidate& last, const Candidate& next) {
  // Small numbers are often close by chance.
  const float most = std::min(kSmoothStep, 0.6F + 0.5F * std::abs(next.level));
  // Counts rise more readily than they fall, and any figure may jump.
  const float rise = next.level - last.level;
  return std::max(most - (rise > 0 ? 2.5F * rise : -5 * rise),
                  -1 - 0.5F * std::abs(rise));
}

// The indices of the best path through `candidates`, and its evidence.
std::pair<std::vector<size_t>, double> BestPath(
    absl::Span<const Candidate> candidates, Profile& scratch) {
  constexpr size_t kStart = SIZE_MAX;
  std::vector<double> totals(candidates.size());  // Of paths that end there.
  std::vector<size_t> previous(candidates.size(), kStart);
  size_t earlier = 0;    // The candidates before this are of earlier documents.
  size_t best = kStart;  // The best of those.
  const auto advance = [&](size_t end) {
    for (; earlier < end; ++earlier) {
      if (best == kStart || totals[earlier] > totals[best]) best = earlier;
    }
  };
  for (size_t i = 0; i < candidates.size(); ++i) {
    if (candidates[i].document != candidates[earlier].document) advance(i);
    scratch.Clear();
    scratch.Add(candidates[i].figure);
    const auto consider = [&](size_t last) {
      double total = totals[last] + kSameWording;
      if (total + kSmoothStep <= totals[i]) return;
      total += StepEvidence(candidates[last], candidates[i]);
      if (total <= totals[i]) return;
      total -=
          2 * kSameWording * (1 - scratch.Likeness(candidates[last].figure));
      if (total <= totals[i]) return;
      totals[i] = total;
      previous[i] = last;
    };
    if (best != kStart) consider(best);
    for (size_t back = 1; back <= std::min(earlier, kLookBack); ++back) {
      if (earlier - back != best) consider(earlier - back);
    }
    totals[i] += candidates[i].evidence;
  }
  advance(candidates.size());
  std::vector<size_t> path;
  for (size_t i = best; i != kStart; i = previous[i]) path.push_back(i);
  absl::c_reverse(path);
  return {path, path.empty() ? 0 : totals[best]};
}

// The medians of a path.
struct Usual {
  float level = 0;
  float likeness = 0;
};

// No figure is so far from the usual level: a factor of about 100,000.
constexpr float kFurthest = 11.5F;

float MedianOn(absl::Span<const Candidate> candidates,
               absl::Span<const size_t> path, float Candidate::* field) {
  std::vector<float> values;
  for (const size_t i : path) values.push_back(candidates[i].*field);
  std::ranges::nth_element(values, values.begin() + values.size() / 2);
  return values[values.size() / 2];
}

// A path gains by straying into another fact where its own is not stated. So a
// stretch between two jumps in value must be worded much as the rest is, and
// the more so the further its values are from theirs.
std::vector<size_t> WithoutStrays(absl::Span<const Candidate> candidates,
                                  absl::Span<const size_t> path, Usual usual) {
  std::vector<size_t> kept;
  for (size_t begin = 0, end = 0; begin < path.size(); begin = end) {
    float likeness = 0;
    float distance = kFurthest;
    do {
      const Candidate& member = candidates[path[end++]];
      likeness += member.likeness;
      distance = std::min(distance, std::abs(member.level - usual.level));
    } while (end < path.size() && StepEvidence(candidates[path[end - 1]],
                                               candidates[path[end]]) > 0.5F);
    const float least = std::min(1.0F, 0.65F + 0.05F * distance);
    if (distance < kFurthest &&
        likeness / (end - begin) >= least * usual.likeness) {
      kept.insert(kept.end(), path.begin() + begin, path.begin() + end);
    }
  }
  return kept;
}

// The mentions on `path`; and from each document that it skips, one worded as
// they are, though its value jumps.
std::vector<uint32_t> WithOutliers(absl::Span<const Candidate> candidates,
                                   absl::Span<const size_t> path, Usual usual) {
  std::vector<uint32_t> mentions;
  for (size_t begin = 0, end = 0; begin < candidates.size(); begin = end) {
    while (end < candidates.size() &&
           candidates[end].document == candidates[begin].document) {
      ++end;
    }
    if (!path.empty() && path[0] < end) {
      mentions.push_back(candidates[path[0]].mention);
      path.remove_prefix(1);
    } else if (std::abs(candidates[begin].level - usual.level) < kFurthest &&
               candidates[begin].likeness >=
                   std::max(0.5F, 0.9F * usual.likeness)) {
      mentions.push_back(candidates[begin].mention);
    }
  }
  return mentions;
}

}  // namespace

Path ChoosePath(absl::Span<Candidate> candidates, Profile& scratch) {
  std::vector<Candidate> kept;  // Each document's best comes first.
  for (size_t begin = 0, end = 0; begin < candidates.size(); begin = end) {
    while (end < candidates.size() &&
           candidates[end].document == candidates[begin].document) {
      ++end;
    }
    KeepLikeliest(candidates.subspan(begin, end - begin), kept);
  }
  const auto [path, evidence] = BestPath(kept, scratch);
  if (path.size() < 2) return {};
  const Usual usual = {MedianOn(kept, path, &Candidate::level),
                       MedianOn(kept, path, &Candidate::likeness)};
  return {WithOutliers(kept, WithoutStrays(kept, path, usual), usual),
          evidence};
}

}  // namespace docdyn::tracing
