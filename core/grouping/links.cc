// The index lists, for each term and part, the texts in which the term is among
// the heaviest. A text scores those that stand near it in each of its lists.
// Lists are in the corpus's order, so in a long one these are the texts nearest
// in time, and copies meet the same neighbours in every list.

#include "core/grouping/links.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "core/base/status_macros.h"

namespace docdyn {
namespace {

constexpr size_t kIndexedTerms = 24;  // Of each text.
constexpr int kReach = 24;            // Along a list, each way.
constexpr size_t kBestLinks = 6;
constexpr int kLowerBands = 8;
// A weight of 1, and a score that amounts to a cosine of 0.1.
constexpr uint32_t kFullWeight = 127;
constexpr uint32_t kLeastBandScore = kFullWeight * kFullWeight / 10;

// Lists are set apart, and blocks begin and end, with a posting of no weight.
struct Posting {
  uint32_t text : 25;
  uint32_t weight : 7;
};

constexpr ptrdiff_t kPostingBytes = sizeof(Posting);

Posting PostingAt(const char* bytes) {
  Posting posting;
  std::memcpy(&posting, bytes, sizeof(posting));
  return posting;
}

// Calls visit(term, posting) with each posting, in the order of the texts.
template <typename Visit>
void ForEachPosting(const CorpusSketch& corpus, Visit visit) {
  for (uint32_t text = 0; text < corpus.texts.size(); ++text) {
    const Sketch& sketch = corpus.sketches[text];
    for (size_t i = 0; i < kIndexedTerms && sketch.entries[i].value > 0; ++i) {
      const uint32_t weight =
          1 + (kFullWeight - 1) * sketch.scale * sketch.entries[i].value;
      visit(sketch.entries[i].term, Posting{text, weight});
    }
  }
}

// Scores the texts around one, and chooses its links.
class LinkChooser {
 public:
  explicit LinkChooser(size_t texts)
      : scores_(texts), met_(kIndexedTerms * 2 * kReach) {}

  // `own` is the text's place in one list.
  void ScoreList(const char* own) {
    const uint32_t weight = PostingAt(own).weight;
    uint32_t* const scores = scores_.data();
    uint32_t* next = met_.data() + met_count_;
    for (const ptrdiff_t step : {-kPostingBytes, kPostingBytes}) {
      for (int i = 1; i <= kReach; ++i) {
        const Posting other = PostingAt(own + i * step);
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

std::vector<std::string> IndexTexts(const CorpusSketch& corpus,
                                    size_t block_bytes) {
  std::vector<size_t> ends(corpus.terms.size());
  ForEachPosting(corpus, [&](uint32_t term, Posting) { ++ends[term]; });
  size_t total = 0;
  for (size_t& end : ends) total += std::exchange(end, total);
  LargeBuffer<Posting> postings(total);
  ForEachPosting(corpus, [&](uint32_t term, Posting posting) {
    postings[ends[term]++] = posting;
  });

  const std::string separator(sizeof(Posting), '\0');
  std::vector<std::string> blocks;
  const Posting* first = postings.data();
  for (const size_t end : ends) {
    while (first != postings.data() + end) {
      const uint32_t part = corpus.texts[first->text].setting.part;
      const Posting* const last = std::partition_point<const Posting*>(
          first, postings.data() + end, [&](Posting posting) {
            return corpus.texts[posting.text].setting.part == part;
          });
      if (last - first > 1) {
        if (blocks.empty() || blocks.back().size() > block_bytes) {
          blocks.push_back(separator);
        }
        blocks.back()
            .append(reinterpret_cast<const char*>(first),
                    reinterpret_cast<const char*>(last))
            .append(separator);
      }
      first = last;
    }
  }
  return blocks;
}

absl::StatusOr<std::vector<TextLink>> FindLinks(
    absl::Span<const absl::string_view> index, size_t texts, size_t begin,
    size_t end, const ProgressFn& progress) {
  absl::Status damaged = absl::DataLossError("the index is damaged");
  if (begin > end || end > texts || texts > kMaxIndexedTexts) return damaged;
  // Where each text of the range stands in its lists.
  std::vector<const char*> places((end - begin) * kIndexedTerms);
  std::vector<uint8_t> list_counts(end - begin);
  for (const absl::string_view block : index) {
    if (block.empty() || block.size() % sizeof(Posting) != 0 ||
        PostingAt(block.begin()).weight != 0 ||
        PostingAt(block.end() - sizeof(Posting)).weight != 0) {
      return damaged;
    }
    for (const char* at = block.begin(); at != block.end();
         at += sizeof(Posting)) {
      const Posting posting = PostingAt(at);
      if (posting.text >= texts) return damaged;
      const size_t i = posting.text - begin;
      if (i >= end - begin || posting.weight == 0) continue;
      if (list_counts[i] == kIndexedTerms) return damaged;
      places[i * kIndexedTerms + list_counts[i]++] = at;
    }
    RETURN_IF_ERROR(progress(0));
  }

  LinkChooser chooser(texts);
  std::vector<TextLink> links;
  for (size_t i = 0; i < end - begin; ++i) {
    if (i % 1024 == 0) {
      RETURN_IF_ERROR(progress(static_cast<double>(i) / (end - begin)));
    }
    const char** const own = &places[i * kIndexedTerms];
    for (int list = 0; list < list_counts[i]; ++list) {
      __builtin_prefetch(own[list]);
    }
    for (int list = 0; list < list_counts[i]; ++list) {
      chooser.ScoreList(own[list]);
    }
    chooser.Choose(begin + i, links);
  }
  return links;
}

}  // namespace docdyn
