// Average-link clustering. The mean cosine between two groups is the product of
// their mean vectors, so it is known for all their pairs, and the links only
// say which groups to compare. A link waits at the level of its last
// similarity. When that level's turn comes it is measured again, between the
// groups that its texts are now in, and either joins them or moves to a lower
// level.

#include "core/grouping/hierarchy.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/parallel.h"
#include "core/base/status_macros.h"

namespace docdyn {
namespace {

// Similarities within 4% of each other are on one level.
constexpr float kLevelsPerHalving = 16;
constexpr double kSecondsPerDay = 86400;
// What is left of the odds that two groups are one, however far apart in time.
constexpr double kDistantOdds = 0.3;
constexpr size_t kPrefetchedLinks = 4;

size_t LevelOf(float similarity) {
  return -kLevelsPerHalving * std::log2(std::clamp(similarity, 1e-6F, 1.0F));
}

// The cosine of each link.
absl::StatusOr<std::vector<float>> MeasureLinks(
    const CorpusSketch& corpus, absl::Span<const TextLink> links,
    const ProgressFn& progress) {
  constexpr size_t kSliceLinks = 1 << 16;
  std::vector<float> cosines(links.size());
  std::vector<SketchAlgebra> algebras(std::min(AvailableThreads(), 16),
                                      SketchAlgebra(corpus.terms.size()));
  for (size_t first = 0; first < links.size();
       first += kSliceLinks * algebras.size()) {
    ParallelFor(algebras.size(), [&](size_t slice) {
      const size_t begin = first + slice * kSliceLinks;
      const size_t end = std::min(begin + kSliceLinks, links.size());
      for (size_t i = begin; i < end; ++i) {
        corpus.sketches[links[std::min(i + kPrefetchedLinks, end - 1)].to]
            .Prefetch();
        cosines[i] = algebras[slice].Dot(corpus.sketches[links[i].from],
                                         corpus.sketches[links[i].to]);
      }
    });
    RETURN_IF_ERROR(progress(static_cast<double>(first) / links.size()));
  }
  return cosines;
}

// How far apart in time related texts are in this corpus, be it days or
// centuries: a few times the usual gap between a text and its closest ones.
double TimeScale(const CorpusSketch& corpus, absl::Span<const TextLink> links,
                 absl::Span<const float> cosines) {
  constexpr size_t kClosest = 3;  // Each text's best links come first.
  std::vector<float> gaps;
  for (size_t i = 0; i < links.size(); ++i) {
    const bool close =
        cosines[i] > 0.1 &&
        (i < kClosest || links[i - kClosest].from != links[i].from);
    const TimeSpan& from = corpus.texts[links[i].from].setting.time;
    if (!close || from.empty()) continue;
    const TimeSpan& to = corpus.texts[links[i].to].setting.time;
    if (!to.empty()) gaps.push_back(std::abs(from.middle() - to.middle()));
  }
  if (gaps.empty()) return kSecondsPerDay;
  const auto usual = gaps.begin() + gaps.size() * 3 / 4;
  std::ranges::nth_element(gaps, usual);
  return std::max<double>(4 * *usual, kSecondsPerDay);
}

class Groups {
 public:
  Groups(CorpusSketch& corpus, double time_scale)
      : means_(corpus.sketches.data()),
        texts_with_term_(corpus.texts_with_term),
        algebra_(corpus.terms.size()),
        time_scale_(time_scale),
        leaders_(corpus.texts.size()) {
    std::iota(leaders_.begin(), leaders_.end(), 0);
    groups_.reserve(corpus.texts.size());
    for (const DistinctText& text : corpus.texts) {
      groups_.push_back({.time = text.setting.time});
      corpus_time_.Include(text.setting.time);
    }
  }

  // Replaces each link's texts by their groups, and drops repeats.
  void Update(std::vector<TextLink>& links) {
    for (TextLink& link : links) link = Between(link);
    std::erase_if(links, [](TextLink link) { return link.from == link.to; });
    std::ranges::sort(links, {}, [](TextLink link) {
      return uint64_t{link.from} << 32 | link.to;
    });
    links.erase(std::ranges::unique(links).begin(), links.end());
  }

  TextLink Between(TextLink link) {
    const uint32_t from = LeaderOf(link.from);
    const uint32_t to = LeaderOf(link.to);
    return {std::min(from, to), std::max(from, to)};
  }

  void Prefetch(TextLink link) const {
    for (const uint32_t group : {link.from, link.to}) {
      means_[group].Prefetch();
      __builtin_prefetch(&groups_[group]);
    }
  }

  float Similarity(TextLink link) {
    const Group& a = groups_[link.from];
    const Group& b = groups_[link.to];
    const float alike =
        std::min(1.0F, algebra_.Dot(means_[link.from], means_[link.to]) *
                           (a.lift * b.lift));
    if (a.time.empty() || b.time.empty()) return alike;
    // Distance in time cuts the odds, so that it hardly touches near copies. A
    // story that has already run for long may reach further.
    const double gap = (a.time.middle() - b.time.middle()) /
                       (time_scale_ + (a.time.length() + b.time.length()) / 2);
    const double kept = kDistantOdds + (1 - kDistantOdds) / (1 + gap * gap);
    return alike * kept / (1 - alike + alike * kept);
  }

  GroupMerge Merge(TextLink link, float similarity) {
    auto [larger, smaller] = link;
    if (groups_[larger].size < groups_[smaller].size)
      std::swap(larger, smaller);
    Group& a = groups_[larger];
    const Group& b = groups_[smaller];
    Sketch& mean = means_[larger];
    const float share = static_cast<float>(a.size) / (a.size + b.size);
    a.cohesion = share * share * a.cohesion +
                 (1 - share) * (1 - share) * b.cohesion +
                 2 * share * (1 - share) * algebra_.Dot(mean, means_[smaller]);
    a.lift = std::pow(a.cohesion, -0.125F);
    a.size += b.size;
    a.time.Include(b.time);
    mean = algebra_.Blend(mean, means_[smaller], share);
    leaders_[smaller] = larger;
    return {larger, smaller, similarity, OwnCosine(a, mean), KeyTermsOf(mean)};
  }

 private:
  struct Group {
    TimeSpan time;
    uint32_t size = 1;
    // The mean cosine among its texts, each with itself included.
    float cohesion = 1;
    // Texts that differ among themselves cannot be very like any other, so a
    // loose group's cosines are raised by this.
    float lift = 1;
  };

  float OwnCosine(const Group& group, const Sketch& mean) const {
    // All the texts on a template do own its words. They are told from a great
    // story by going on, without being copies, for as long as the corpus does.
    const bool standing = !group.time.empty() && group.cohesion < 0.6 &&
                          group.time.length() > 0.9 * corpus_time_.length() &&
                          corpus_time_.length() > 30 * kSecondsPerDay &&
                          group.size < groups_.size() / 2;
    const float size = standing ? std::min(group.size, 200U) : group.size;
    float sum = 0;
    for (const TermEntry entry : mean.entries) {
      const float owned =
          entry.value * std::min(1.0F, size / texts_with_term_[entry.term]);
      sum += owned * owned;
    }
    return sum * mean.scale * mean.scale;
  }

  uint32_t LeaderOf(uint32_t text) {
    while (leaders_[text] != text) {
      text = leaders_[text] = leaders_[leaders_[text]];
    }
    return text;
  }

  Sketch* means_;
  absl::Span<const float> texts_with_term_;
  TimeSpan corpus_time_;
  SketchAlgebra algebra_;
  double time_scale_;
  std::vector<uint32_t> leaders_;
  std::vector<Group> groups_;
};

}  // namespace

absl::StatusOr<Hierarchy> MergeGroups(CorpusSketch& corpus,
                                      std::vector<TextLink> links, float least,
                                      const ProgressFn& progress) {
  ASSIGN_OR_RETURN(std::vector<float> cosines,
                   MeasureLinks(corpus, links, PartOf(progress, 0, 0.3)));
  Groups groups(corpus, TimeScale(corpus, links, cosines));
  std::vector<std::vector<TextLink>> levels(LevelOf(least));
  const auto queue = [&](TextLink link, size_t level) {
    if (level < levels.size()) levels[level].push_back(link);
  };
  Hierarchy hierarchy = {.closeness = std::vector<float>(corpus.texts.size())};
  for (size_t i = 0; i < links.size(); ++i) {
    queue(links[i], LevelOf(cosines[i]));
    float& closeness = hierarchy.closeness[links[i].from];
    closeness = std::max(closeness, cosines[i]);
  }
  links = std::vector<TextLink>();
  cosines = std::vector<float>();

  for (size_t level = 0; level < levels.size(); ++level) {
    std::vector<TextLink> waiting = std::move(levels[level]);
    groups.Update(waiting);
    const float similarity = std::exp2(-(level + 0.5F) / kLevelsPerHalving);
    for (size_t i = 0; i < waiting.size(); ++i) {
      if (i % 65536 == 0) {
        RETURN_IF_ERROR(progress(0.3 + 0.7 * level / levels.size()));
      }
      groups.Prefetch(
          waiting[std::min(i + kPrefetchedLinks, waiting.size() - 1)]);
      const TextLink link = groups.Between(waiting[i]);
      if (link.from == link.to) continue;
      const size_t now = LevelOf(groups.Similarity(link));
      if (now > level) {
        queue(link, now);
      } else {
        hierarchy.merges.push_back(groups.Merge(link, similarity));
      }
    }
  }
  corpus.sketches = {};
  return hierarchy;
}

}  // namespace docdyn
