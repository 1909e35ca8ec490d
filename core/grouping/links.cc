// The index lists, for each term and part, the texts in which the term is among
// the heaviest. A text scores those that stand near it in each of its lists.
// Lists are in the corpus's order, so in a long one these are the texts nearest
// in time, and copies meet the same neighbours in every list.

#include "core/grouping/links.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "core/base/stop.h"
#include "core/grouping/flat.h"

namespace docdyn {
namespace {

constexpr size_t kIndexedTerms = 24;  // Of each text.
constexpr int kReach = 24;            // Along a list, each way.
constexpr size_t kBestLinks = 6;
constexpr int kLowerBands = kMostLinksOfText - kBestLinks;
// A weight of 1, and a score that amounts to a cosine of 0.1.
constexpr uint32_t kFullWeight = 127;
constexpr uint32_t kLeastBandScore = kFullWeight * kFullWeight / 10;

// Calls visit(term, posting) with each posting, in the order of the texts. Each
// part's share of a list begins with a separator.
template <typename Visit>
void ForEachPosting(const CorpusSketch& corpus, Visit visit) {
  std::vector<int64_t> last_parts(corpus.terms.size(), -1);
  for (uint32_t text = 0; text < corpus.texts.size(); ++text) {
    const Sketch& sketch = corpus.sketches[text];
    const int64_t part = corpus.texts[text].setting.part;
    for (size_t i = 0; i < kIndexedTerms && sketch.entries[i].value > 0; ++i) {
      const TermEntry entry = sketch.entries[i];
      if (std::exchange(last_parts[entry.term], part) != part) {
        visit(entry.term, Posting{text, 0});
      }
      const uint32_t weight =
          1 + (kFullWeight - 1) * sketch.scale * entry.value;
      visit(entry.term, Posting{text, weight});
    }
  }
}

struct ShardRange {
  size_t texts;  // In the corpus.
  size_t begin;
  size_t end;
};

// Scores the texts around one, and chooses its links.
class LinkChooser {
 public:
  explicit LinkChooser(size_t texts)
      : scores_(texts), met_(kIndexedTerms * 2 * kReach) {}

  // `own` is the text's place in one list.
  void ScoreList(const Posting* own) {
    const uint32_t weight = own->weight;
    uint32_t* const scores = scores_.data();
    uint32_t* next = met_.data() + met_count_;
    for (const int step : {-1, 1}) {
      for (int i = 1; i <= kReach; ++i) {
        const Posting other = own[i * step];
        if (other.weight == 0) break;
        *next = other.text;
        next += scores[other.text] == 0 ? 1 : 0;
        scores[other.text] += weight * other.weight;
      }
    }
    met_count_ = next - met_.data();
  }

  // Links the text to those that scored best, and to the best in each of some
  // lower bands of score. Without the latter, a text with many copies would be
  // linked to nothing else.
  void Choose(uint32_t text, std::vector<TextLink>& links) {
    std::array<uint32_t, kBands> band_sizes = {};
    std::array<uint64_t, kBands> band_best = {};
    ranked_.resize(std::exchange(met_count_, 0));
    for (size_t i = 0; i < ranked_.size(); ++i) {
      const uint64_t score = std::exchange(scores_[met_[i]], 0);
      ranked_[i] = score << 32 | met_[i];
      const int band = BandOf(score);
      ++band_sizes[band];
      band_best[band] = std::max(band_best[band], ranked_[i]);
    }
    int band = kBands;
    for (size_t above = 0; band > 0 && above < kBestLinks;) {
      above += band_sizes[--band];
    }
    std::erase_if(ranked_,
                  [&](uint64_t one) { return BandOf(one >> 32) < band; });
    const size_t best = std::min(kBestLinks, ranked_.size());
    std::partial_sort(ranked_.begin(), ranked_.begin() + best, ranked_.end(),
                      std::greater());
    ranked_.resize(best);
    const int lowest = std::max(BandOf(kLeastBandScore), band - kLowerBands);
    while (--band >= lowest) {
      if (band_sizes[band] > 0) ranked_.push_back(band_best[band]);
    }
    for (const uint64_t one : ranked_) {
      links.push_back({text, static_cast<uint32_t>(one)});
    }
  }

 private:
  // Four to each doubling of a score, which is at least 1.
  static constexpr int kBands = 4 * 32;
  static int BandOf(uint32_t score) {
    return (std::bit_cast<uint32_t>(static_cast<float>(score)) >> 21) - 4 * 127;
  }

  std::vector<uint32_t> scores_;  // By text.
  std::vector<uint32_t> met_;     // The texts that have a score.
  size_t met_count_ = 0;
  std::vector<uint64_t> ranked_;  // Each is a score and then a text.
};

}  // namespace

TextIndex::TextIndex(const CorpusSketch& corpus, size_t shard_texts)
    : texts_(corpus.texts.size()),
      shard_texts_(shard_texts),
      shards_((texts_ + shard_texts - 1) / shard_texts) {
  struct List {
    size_t next = 0;  // Where its next posting goes.
    size_t past_shard =
        0;  // The end of the last shard that has a stretch of it.
    size_t stretch = 0;
  };
  std::vector<List> lists(corpus.terms.size());
  ForEachPosting(corpus, [&](uint32_t term, Posting) { ++lists[term].next; });
  size_t total = 0;
  for (List& list : lists) total += std::exchange(list.next, total);
  postings_.resize(total + 1);
  size_t shard = 0;
  ForEachPosting(corpus, [&](uint32_t term, Posting posting) {
    while (posting.text >= (shard + 1) * shard_texts) ++shard;
    List& list = lists[term];
    if (posting.text >= list.past_shard) {
      StopIfRequested();
      list.past_shard = (shard + 1) * shard_texts;
      list.stretch = shards_[shard].size();
      shards_[shard].push_back({list.next, 0});
    }
    postings_[list.next++] = posting;
    shards_[shard][list.stretch].end = list.next;
  });
}

size_t TextIndex::MostShardBytes(size_t shard) const {
  return sizeof(Posting) * (2 * kIndexedTerms * std::min(shard_texts_, texts_) +
                            shards_[shard].size() * (2 * kReach + 1));
}

std::string TextIndex::Shard(size_t shard) const {
  std::vector<Posting> excerpt(1);
  for (const Stretch& stretch : shards_[shard]) {
    const Posting* begin = &postings_[stretch.begin];
    const Posting* end = &postings_[stretch.end];
    for (int i = 0; i < kReach && begin->weight != 0; ++i) --begin;
    for (int i = 0; i < kReach && end->weight != 0; ++i) ++end;
    excerpt.insert(excerpt.end(), begin, end);
    excerpt.push_back({});
  }
  std::string bytes;
  AppendArray<ShardRange>({{texts_, shard * shard_texts_,
                            std::min(texts_, (shard + 1) * shard_texts_)}},
                          bytes);
  AppendArray(excerpt, bytes);
  return bytes;
}

absl::StatusOr<std::vector<TextLink>> FindLinks(absl::string_view shard) {
  absl::Status damaged = absl::DataLossError("a shard of the index is damaged");
  std::vector<ShardRange> range;
  std::vector<Posting> postings;
  if (!TakeArray(shard, range) || !TakeArray(shard, postings) ||
      range.size() != 1 || postings.empty() || postings.front().weight != 0 ||
      postings.back().weight != 0) {
    return damaged;
  }
  const auto [texts, begin, end] = range[0];
  if (begin > end || end > texts || texts > kMaxIndexedTexts) return damaged;

  // Where each text of the range stands in its lists.
  std::vector<absl::InlinedVector<uint32_t, kIndexedTerms>> places(end - begin);
  for (uint32_t place = 0; place < postings.size(); ++place) {
    const size_t text = postings[place].text;
    if (text >= texts) return damaged;
    if (text < begin || text >= end || postings[place].weight == 0) continue;
    if (places[text - begin].size() == kIndexedTerms) return damaged;
    places[text - begin].push_back(place);
  }

  LinkChooser chooser(texts);
  std::vector<TextLink> links;
  for (size_t text = begin; text < end; ++text) {
    StopIfRequested();
    for (const uint32_t place : places[text - begin]) {
      chooser.ScoreList(&postings[place]);
    }
    chooser.Choose(text, links);
  }
  return links;
}

}  // namespace docdyn
