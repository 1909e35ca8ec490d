// No one similarity parts stories from their neighbours in every kind of text:
// reports of one event may share less than two firms' terms of service do. So
// the threshold is taken to be uncertain. A group of the hierarchy is a cluster
// if the threshold lies between the similarity at which it formed and that at
// which it joined another, and its worth is the chance of that, for each of its
// texts. The groups chosen are those whose worths have the greatest sum.

#include "core/grouping/clusters.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/base/status_macros.h"
#include "core/grouping/hierarchy.h"

namespace docdyn {
namespace {

// The likeliest threshold for a group is this share of its texts' mean cosine
// to their closest others: high among copies, and low among reports.
constexpr double kThresholdShare = 0.545;
// A mean below this says that the texts are unrelated, not that they are loose.
constexpr double kLeastCloseness = 0.35;
// No cluster forms below this similarity, at granularity 1.
constexpr double kLeastSimilarity = 0.05;
// What a text is worth when alone, and the own cosine at which a group's texts
// are worth 1 each.
constexpr double kWorthAlone = 0.7;
constexpr double kEnoughOwnCosine = 0.1;
// A group's end is seen only when it meets another, so one that is most of the
// corpus lasts for want of rivals. The whole corpus loses this share of worth.
constexpr double kWholeCorpusDiscount = 0.4;

constexpr uint32_t kNoMerge = std::numeric_limits<uint32_t>::max();

// Follows the hierarchy upwards, keeping the best choice within each group.
class ClusterChooser {
 public:
  ClusterChooser(absl::Span<const float> closeness, double granularity)
      : granularity_(granularity) {
    groups_.reserve(closeness.size());
    for (const float one : closeness) groups_.push_back({.closeness = one});
  }

  void Add(const GroupMerge& merge) {
    Group& larger = groups_[merge.larger];
    Group& smaller = groups_[merge.smaller];
    const double worth = End(larger, merge.similarity);
    End(smaller, merge.similarity);
    // A group that takes in a much smaller one is still the same group.
    const double sameness = 1 - static_cast<double>(smaller.size) / larger.size;
    larger = {.size = larger.size + smaller.size,
              .merge = static_cast<uint32_t>(whole_.size()),
              .closeness = larger.closeness + smaller.closeness,
              .formed_at = merge.similarity,
              .text_worth = std::min(1.0, merge.own_cosine / kEnoughOwnCosine),
              .inherited = worth * sameness,
              .best = larger.best + smaller.best};
    smaller.size = 0;
    whole_.push_back(false);
  }

  // For each merge, whether its union is worth more than any of its divisions.
  std::vector<bool> Finish() && {
    for (Group& group : groups_) {
      if (group.size > 0) End(group, 0);
    }
    return std::move(whole_);
  }

 private:
  struct Group {
    uint32_t size = 1;
    uint32_t merge = kNoMerge;  // That formed it.
    double closeness = 0;       // Summed over its texts.
    double formed_at = 1;
    double text_worth = kWorthAlone;
    double inherited = 0;
    double best = 0;  // The greatest sum of worths within it.
  };

  // Ends a group's life at `similarity`, and returns its worth.
  double End(Group& group, double similarity) {
    const double likeliest =
        granularity_ * kThresholdShare *
        std::max(group.closeness / group.size, kLeastCloseness);
    // The threshold has a log-logistic distribution.
    const auto chance_below = [&](double bound) {
      return bound * bound / (bound * bound + likeliest * likeliest);
    };
    const double chance =
        chance_below(group.formed_at) - chance_below(similarity);
    const double worth =
        group.inherited +
        chance * group.size * group.text_worth *
            (1 - kWholeCorpusDiscount * group.size / groups_.size());
    if (group.merge != kNoMerge) whole_[group.merge] = worth > group.best;
    group.best = std::max(group.best, worth);
    return worth;
  }

  double granularity_;
  std::vector<Group> groups_;
  std::vector<bool> whole_;
};

// For each text, the last merge of its cluster, or kNoMerge.
std::vector<uint32_t> CutHierarchy(const Hierarchy& hierarchy,
                                   double granularity) {
  const std::vector<GroupMerge>& merges = hierarchy.merges;
  ClusterChooser chooser(hierarchy.closeness, granularity);
  for (const GroupMerge& merge : merges) chooser.Add(merge);
  const std::vector<bool> whole = std::move(chooser).Finish();
  std::vector<uint32_t> merge_of(hierarchy.closeness.size(), kNoMerge);
  for (size_t i = merges.size(); i-- > 0;) {
    uint32_t& last = merge_of[merges[i].larger];
    if (last == kNoMerge && whole[i]) last = i;
    merge_of[merges[i].smaller] = last;
  }
  return merge_of;
}

// A cluster, while its members are gathered.
struct Gathering {
  void Add(uint32_t document, const DistinctText& text) {
    documents.push_back(document);
    if (earliest == nullptr ||
        std::tie(text.setting.time.first, text.digest) <
            std::tie(earliest->setting.time.first, earliest->digest)) {
      earliest = &text;
    }
  }

  const DistinctText* earliest = nullptr;
  std::vector<uint32_t> documents;
};

}  // namespace

absl::Status CheckGranularity(double granularity) {
  if (granularity >= 0.1 && granularity <= 10) return absl::OkStatus();
  return absl::InvalidArgumentError("the granularity must be from 0.1 to 10");
}

absl::StatusOr<std::vector<FoundCluster>> ChooseClusters(
    CorpusSketch corpus, std::vector<TextLink> links, double granularity,
    const ProgressFn& progress) {
  const size_t texts = corpus.texts.size();
  std::vector<KeyTerms> terms(texts);
  for (size_t text = 0; text < texts; ++text) {
    terms[text] = KeyTermsOf(corpus.sketches[text]);
  }
  ASSIGN_OR_RETURN(const Hierarchy hierarchy,
                   MergeGroups(corpus, std::move(links),
                               kLeastSimilarity * granularity, progress));
  const std::vector<uint32_t> merge_of = CutHierarchy(hierarchy, granularity);

  // A cluster is gathered at the text by which its group is known.
  std::vector<Gathering> gathered(texts);
  for (uint32_t document = 0; document < corpus.text_of.size(); ++document) {
    const uint32_t text = corpus.text_of[document];
    if (text == CorpusSketch::kNoWords) continue;
    uint32_t leader = text;
    if (merge_of[text] != kNoMerge) {
      leader = hierarchy.merges[merge_of[text]].larger;
      terms[leader] = hierarchy.merges[merge_of[text]].terms;
    }
    gathered[leader].Add(document, corpus.texts[text]);
  }

  std::vector<FoundCluster> clusters;
  absl::flat_hash_map<std::pair<uint32_t, std::string>, int> namesakes;
  for (size_t leader = 0; leader < texts; ++leader) {
    Gathering& members = gathered[leader];
    if (members.documents.size() < 2) continue;
    FoundCluster& cluster = clusters.emplace_back(FoundCluster{
        .name = absl::StrFormat("c%012x", members.earliest->digest >> 16),
        .part = members.earliest->setting.part,
        .documents = std::move(members.documents),
        .typical_document = corpus.texts[leader].document});
    if (const int count = ++namesakes[{cluster.part, cluster.name}];
        count > 1) {
      absl::StrAppend(&cluster.name, "-", count);
    }
    for (const uint32_t term : terms[leader]) {
      if (term != 0) cluster.terms.push_back(corpus.terms[term]);
    }
  }
  return clusters;
}

absl::StatusOr<std::vector<FoundCluster>> FindClusters(
    absl::Span<const absl::string_view> texts,
    absl::Span<const DocumentSetting> settings, Tokenizer tokenizer,
    double granularity) {
  TermCounts counts = CountTerms(texts, tokenizer);
  ASSIGN_OR_RETURN(
      CorpusSketch corpus,
      SketchCorpus(
          settings, 1, [&](size_t) { return counts; }, IgnoreProgress));
  const TextIndex index(corpus);
  std::vector<TextLink> links;
  for (size_t shard = 0; shard < index.shard_count(); ++shard) {
    ASSIGN_OR_RETURN(const auto some, FindLinks(index.Shard(shard)));
    links.insert(links.end(), some.begin(), some.end());
  }
  return ChooseClusters(std::move(corpus), std::move(links), granularity,
                        IgnoreProgress);
}

}  // namespace docdyn
