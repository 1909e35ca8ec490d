#include "core/trace/series.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <utility>

#include "absl/algorithm/container.h"
#include "core/base/status_macros.h"
#include "core/trace/path.h"

namespace docdyn::tracing {
namespace {

// These bound the work for each figure.
constexpr size_t kMostSeeds = 300;
constexpr size_t kMostSearches = 250;
constexpr size_t kMostSeries = 100;
constexpr int kRounds = 3;

constexpr double kLeastEvidence = 2;
// A word that has less weight in a figure's context does not lead to it.
constexpr float kLeadingWeight = 0.22F;
// The least likeness of a candidate, and of a member's value said again.
constexpr float kCandidateLikeness = 0.2F;
constexpr float kRestatedLikeness = 0.4F;

class SeriesFinder {
 public:
  SeriesFinder(absl::Span<const Value> figures,
               absl::Span<const Mention> mentions, const Contexts& contexts)
      : figures_(figures),
        mentions_(mentions),
        profile_(contexts),
        scratch_(contexts),
        leads_(contexts.feature_count()),
        taken_(mentions.size()) {
    for (uint32_t i = 0; i < mentions.size(); ++i) {
      for (const auto [feature, weight] : contexts[mentions[i].value]) {
        if (Contexts::IsNearby(feature) && weight >= kLeadingWeight) {
          leads_[feature].push_back(i);
        }
      }
    }
    for (const Value& figure : figures) {
      levels_.push_back(std::asinh(*figure.number));
    }
  }

  absl::StatusOr<std::vector<ScoredSeries>> FindAll(
      const ProgressFn& progress) {
    std::vector<Search> queue = Seeds();
    std::vector<ScoredSeries> found;
    for (size_t searches = 0; !queue.empty() && found.size() < kMostSeries;) {
      RETURN_IF_ERROR(progress(1.0 * searches / kMostSearches));
      const auto best = std::ranges::max_element(queue, {}, &Search::evidence);
      if (best->evidence < kLeastEvidence) break;
      if (IsReady(*best)) {
        found.push_back(Take(*best));
      } else if (const double hope = Hope(best->seed); hope < best->evidence) {
        *best = {.seed = best->seed, .evidence = hope};
      } else if (searches < kMostSearches) {
        ++searches;
        *best = SearchFrom(best->seed);
      } else {
        queue.erase(best);
      }
    }
    return found;
  }

 private:
  struct Search {
    uint32_t seed = 0;               // A feature.
    std::vector<uint32_t> members;   // Mentions, in order.
    std::vector<uint32_t> restated;  // Others with the same document and value.
    double evidence = 0;             // Until there are members, only a hope.
  };

  bool IsReady(const Search& search) const {
    return !search.members.empty() &&
           absl::c_none_of(search.members,
                           [&](uint32_t i) { return taken_[i]; });
  }

  // The evidence of a perfect series among the free figures to which `seed`
  // leads. Searching only when this is the best on offer spares most searches,
  // since the words of one phrase all lead to the same figures.
  double Hope(uint32_t seed) const {
    int documents = 0;
    uint32_t last = UINT32_MAX;
    for (const uint32_t i : leads_[seed]) {
      if (taken_[i] || mentions_[i].document == last) continue;
      last = mentions_[i].document;
      ++documents;
    }
    return kMostEvidence * (documents - 1);
  }

  std::vector<Search> Seeds() const {
    std::vector<Search> seeds;
    for (uint32_t feature = 0; feature < leads_.size(); ++feature) {
      const double hope = Hope(feature);
      if (hope > 0) seeds.push_back({.seed = feature, .evidence = hope});
    }
    std::ranges::sort(seeds, {}, [](const Search& search) {
      return std::pair(-search.evidence, search.seed);
    });
    seeds.resize(std::min(seeds.size(), kMostSeeds));
    return seeds;
  }

  // The free mentions to which any of `features` leads, in order.
  std::vector<uint32_t> Reach(absl::Span<const uint32_t> features) const {
    std::vector<uint32_t> reached;
    for (const uint32_t feature : features) {
      std::vector<uint32_t> both;
      absl::c_set_union(reached, leads_[feature], std::back_inserter(both));
      reached = std::move(both);
    }
    std::erase_if(reached, [&](uint32_t mention) { return taken_[mention]; });
    return reached;
  }

  // The words by which to look further: the seed, and the profile's main ones,
  // unless they lead to far more figures than the series has.
  std::vector<uint32_t> Leads(const Search& search) const {
    std::vector<uint32_t> features = profile_.MainFeatures(4);
    std::erase_if(features, [&](uint32_t feature) {
      return feature == search.seed ||
             leads_[feature].size() > 6 * search.members.size();
    });
    features.push_back(search.seed);
    return features;
  }

  Search SearchFrom(uint32_t seed) {
    Search search = {.seed = seed, .members = Reach({seed})};
    std::vector<uint32_t> reached = search.members;
    for (int round = 0; round < kRounds; ++round) {
      profile_.Clear();
      for (const uint32_t i : search.members) profile_.Add(mentions_[i].value);
      if (round > 0) reached = Reach(Leads(search));
      std::vector<Candidate> candidates = Candidates(reached, search.members);
      Path path = ChoosePath(absl::MakeSpan(candidates), scratch_);
      if (path.mentions.size() < 2) return {.seed = seed};
      search.evidence = path.evidence;
      if (round > 0 && path.mentions == search.members) break;
      search.members = std::move(path.mentions);
    }
    search.restated = Restatements(reached, search.members);
    return search;
  }

  std::vector<Candidate> Candidates(absl::Span<const uint32_t> reached,
                                    absl::Span<const uint32_t> members) const {
    std::vector<Candidate> candidates;
    for (const uint32_t i : reached) {
      while (!members.empty() && members[0] < i) members.remove_prefix(1);
      const uint32_t figure = mentions_[i].value;
      const float likeness = !members.empty() && members[0] == i
                                 ? profile_.LikenessToRest(figure)
                                 : profile_.Likeness(figure);
      if (likeness < kCandidateLikeness) continue;
      candidates.push_back({i, mentions_[i].document, figure, levels_[figure],
                            likeness, figures_[figure].doubtful});
    }
    return candidates;
  }

  std::vector<uint32_t> Restatements(absl::Span<const uint32_t> reached,
                                     absl::Span<const uint32_t> members) const {
    std::vector<uint32_t> restated;
    for (const uint32_t i : reached) {
      const Mention& mention = mentions_[i];
      while (members.size() > 1 &&
             mentions_[members[0]].document < mention.document) {
        members.remove_prefix(1);
      }
      const Mention& member = mentions_[members[0]];
      if (i != members[0] && member.document == mention.document &&
          figures_[member.value].number == figures_[mention.value].number &&
          figures_[member.value].high == figures_[mention.value].high &&
          profile_.Likeness(mention.value) > kRestatedLikeness) {
        restated.push_back(i);
      }
    }
    return restated;
  }

  ScoredSeries Take(const Search& search) {
    ScoredSeries series = {.evidence = search.evidence,
                           .restatements = search.restated.size()};
    for (const uint32_t i : search.members) {
      taken_[i] = true;
      series.mentions.push_back(mentions_[i]);
    }
    for (const uint32_t i : search.restated) taken_[i] = true;
    return series;
  }

  absl::Span<const Value> figures_;
  absl::Span<const Mention> mentions_;
  Profile profile_;
  Profile scratch_;
  std::vector<std::vector<uint32_t>> leads_;  // Mentions, by feature.
  std::vector<float> levels_;                 // By figure.
  std::vector<bool> taken_;                   // By mention.
};

}  // namespace

absl::StatusOr<std::vector<ScoredSeries>> FindSeries(
    absl::Span<const Value> figures, absl::Span<const Mention> mentions,
    const Contexts& contexts, const ProgressFn& progress) {
  return SeriesFinder(figures, mentions, contexts).FindAll(progress);
}

}  // namespace docdyn::tracing
