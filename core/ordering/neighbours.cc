#include "core/ordering/neighbours.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

#include "core/base/parallel.h"
#include "core/base/status_macros.h"

namespace docdyn {
namespace {

constexpr size_t kNeighbours = 6;
// How many texts are compared in full to find them.
constexpr size_t kCandidates = 24;
// For each feature of a text, how many holders of its features are visited.
constexpr size_t kVisitsPerFeature = 32;

struct Link {
  uint32_t from = 0;
  uint32_t to = 0;
  float similarity = 0;
};

// Leaves the `count` heaviest, from the heaviest.
void KeepHeaviest(size_t count, std::vector<Weighted>& entries) {
  const auto end = entries.begin() + std::min(count, entries.size());
  std::ranges::partial_sort(entries, end, {}, [](Weighted entry) {
    return std::pair(-entry.weight, entry.index);
  });
  entries.erase(end, entries.end());
}

// For each text its features, from the rarest.
absl::StatusOr<SparseRows> FeaturesByText(size_t size,
                                          const SparseRows& features,
                                          const ProgressFn& progress) {
  constexpr size_t kFeaturesPerReport = 1024;
  std::vector<std::vector<uint32_t>> by_holders(size + 1);
  for (uint32_t feature = 0; feature < features.size(); ++feature) {
    by_holders[features[feature].size()].push_back(feature);
  }
  SparseRows texts = {std::vector<Weighted>(features.entries.size()),
                      std::vector<size_t>(size + 1)};
  for (const Weighted holder : features.entries) {
    ++texts.starts[holder.index + 1];
  }
  std::partial_sum(texts.starts.begin(), texts.starts.end(),
                   texts.starts.begin());
  std::vector<size_t> next = texts.starts;
  size_t done = 0;
  for (const std::vector<uint32_t>& equally_rare : by_holders) {
    for (const uint32_t feature : equally_rare) {
      if (done++ % kFeaturesPerReport == 0) {
        RETURN_IF_ERROR(progress(1.0 * done / features.size()));
      }
      for (const auto [text, weight] : features[feature]) {
        texts.entries[next[text]++] = {feature, weight};
      }
    }
  }
  return texts;
}

// The groups of texts that are connected so far.
class Groups {
 public:
  Groups(size_t size, const SparseRows& features)
      : features_(features), leaders_(size), confined_(features.size()) {
    std::iota(leaders_.begin(), leaders_.end(), 0);
  }

  uint32_t Of(uint32_t text) const { return leaders_[text]; }

  // Whether only one group holds `feature`.
  bool Confines(uint32_t feature) const { return confined_[feature]; }

  void Join(absl::Span<const Link> links) {
    for (const Link& link : links) leaders_[Find(link.from)] = Find(link.to);
    for (uint32_t text = 0; text < leaders_.size(); ++text) {
      leaders_[text] = Find(text);
    }
    for (size_t feature = 0; feature < features_.size(); ++feature) {
      const absl::Span<const Weighted> holders = features_[feature];
      confined_[feature] =
          confined_[feature] || std::ranges::all_of(holders, [&](Weighted h) {
            return Of(h.index) == Of(holders.front().index);
          });
    }
  }

  // The group with the most texts.
  uint32_t Largest() const {
    std::vector<uint32_t> sizes(leaders_.size());
    for (const uint32_t leader : leaders_) ++sizes[leader];
    return std::ranges::max_element(sizes) - sizes.begin();
  }

 private:
  uint32_t Find(uint32_t text) {
    while (leaders_[text] != text) {
      text = leaders_[text] = leaders_[leaders_[text]];
    }
    return text;
  }

  const SparseRows& features_;
  std::vector<uint32_t> leaders_;
  std::vector<bool> confined_;
};

// Up to `count` of a feature's holders, with `text` in the middle. Groups still
// connect, since two of them that hold a feature are adjacent somewhere.
absl::Span<const Weighted> HoldersAround(uint32_t text,
                                         absl::Span<const Weighted> holders,
                                         size_t count) {
  if (holders.size() <= count) return holders;
  const size_t place =
      std::ranges::lower_bound(holders, text, {}, &Weighted::index) -
      holders.begin();
  return holders.subspan(place - std::min(place, count / 2), count);
}

// One thread's working memory for finding similar texts.
class Searcher {
 public:
  Searcher(const SparseRows& features, const SparseRows& texts)
      : features_(features),
        texts_(texts),
        scores_(texts.size()),
        weights_(features.size()) {}

  // The texts outside the group of `text` that are most like it.
  std::vector<Weighted> Search(uint32_t text, const Groups& groups) {
    GatherCandidates(text, groups);
    KeepHeaviest(kCandidates, candidates_);
    for (const auto [feature, weight] : texts_[text])
      weights_[feature] = weight;
    for (Weighted& candidate : candidates_) {
      candidate.weight = 0;
      for (const auto [feature, weight] : texts_[candidate.index]) {
        candidate.weight += weight * weights_[feature];
      }
    }
    for (const Weighted feature : texts_[text]) weights_[feature.index] = 0;
    KeepHeaviest(kNeighbours, candidates_);
    return candidates_;
  }

 private:
  // Scores other texts by the rarest features alone, which say the most and
  // have the fewest holders to visit.
  void GatherCandidates(uint32_t text, const Groups& groups) {
    constexpr size_t kLeastVisits = 2048;
    const size_t most_visits =
        std::max(kLeastVisits, kVisitsPerFeature * texts_[text].size());
    size_t visits = most_visits;
    candidates_.clear();
    for (const auto [feature, weight] : texts_[text]) {
      if (groups.Confines(feature)) continue;
      for (const Weighted holder :
           HoldersAround(text, features_[feature], most_visits)) {
        float& score = scores_[holder.index];
        if (score == 0) candidates_.push_back({holder.index});
        score += weight * holder.weight;
      }
      if (features_[feature].size() >= visits) break;
      visits -= features_[feature].size();
    }
    for (Weighted& candidate : candidates_) {
      candidate.weight = std::exchange(scores_[candidate.index], 0);
    }
    std::erase_if(candidates_, [&](Weighted candidate) {
      return groups.Of(candidate.index) == groups.Of(text);
    });
  }

  const SparseRows& features_;
  const SparseRows& texts_;
  std::vector<float> scores_;   // For each text; zero between searches.
  std::vector<float> weights_;  // For each feature; zero between searches.
  std::vector<Weighted> candidates_;
};

// The best links out of each group that has one of `seekers`.
absl::StatusOr<std::vector<Link>> LinkGroups(absl::Span<const uint32_t> seekers,
                                             const Groups& groups,
                                             std::vector<Searcher>& searchers,
                                             const ProgressFn& progress) {
  const size_t batch = 64 * searchers.size();
  std::vector<std::vector<Weighted>> found(seekers.size());
  for (size_t begin = 0; begin < seekers.size(); begin += batch) {
    RETURN_IF_ERROR(progress(1.0 * begin / seekers.size()));
    const size_t end = std::min(begin + batch, seekers.size());
    ParallelFor(searchers.size(), [&](size_t thread) {
      for (size_t i = begin + thread; i < end; i += searchers.size()) {
        found[i] = searchers[thread].Search(seekers[i], groups);
      }
    });
  }
  std::vector<Link> links;
  for (size_t i = 0; i < seekers.size(); ++i) {
    for (const auto [other, similarity] : found[i]) {
      links.push_back({seekers[i], other, similarity});
    }
  }
  std::ranges::sort(links, {}, [&](const Link& link) {
    return std::tuple(groups.Of(link.from), -link.similarity, link.from,
                      link.to);
  });
  std::vector<Link> best;
  for (size_t i = 0; i < links.size(); ++i) {
    if (i < kNeighbours ||
        groups.Of(links[i - kNeighbours].from) != groups.Of(links[i].from)) {
      best.push_back(links[i]);
    }
  }
  return best;
}

SparseRows BothWays(size_t size, absl::Span<const Link> links) {
  std::vector<std::vector<Weighted>> rows(size);
  for (const auto [from, to, similarity] : links) {
    rows[from].push_back({to, similarity});
    rows[to].push_back({from, similarity});
  }
  SparseRows graph;
  for (std::vector<Weighted>& row : rows) {
    // Both ends add up a similarity in the same order, so its copies are equal.
    KeepHeaviest(row.size(), row);
    std::ranges::unique_copy(row, std::back_inserter(graph.entries), {},
                             &Weighted::index);
    graph.EndRow();
  }
  return graph;
}

}  // namespace

absl::StatusOr<SparseRows> LinkNeighbours(size_t size,
                                          const SparseRows& features,
                                          const ProgressFn& progress) {
  ASSIGN_OR_RETURN(const SparseRows texts,
                   FeaturesByText(size, features, PartOf(progress, 0, 0.1)));
  // Each searcher takes memory for every feature.
  constexpr int kMostSearchers = 16;
  std::vector<Searcher> searchers(std::min(AvailableThreads(), kMostSearchers),
                                  Searcher(features, texts));
  Groups groups(size, features);
  std::vector<uint32_t> seekers(size);
  std::iota(seekers.begin(), seekers.end(), 0);
  std::vector<Link> links;
  // Borůvka's rounds, in the first of which every text is a group.
  for (double done = 0.1; !seekers.empty();) {
    const double next = done + 0.8 * (1 - done);
    ASSIGN_OR_RETURN(
        const std::vector<Link> added,
        LinkGroups(seekers, groups, searchers, PartOf(progress, done, next)));
    if (added.empty()) break;
    done = next;
    links.insert(links.end(), added.begin(), added.end());
    groups.Join(added);
    // The largest group is found by the others.
    const uint32_t largest = groups.Largest();
    seekers.clear();
    for (uint32_t text = 0; text < size; ++text) {
      if (groups.Of(text) != largest) seekers.push_back(text);
    }
  }
  return BothWays(size, links);
}

}  // namespace docdyn
