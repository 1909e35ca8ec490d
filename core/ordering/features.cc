#include "core/ordering/features.h"

#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/status_macros.h"

namespace docdyn {
namespace {

// A text's first word weighs this much more than one far down, and the surplus
// has halved after kLeadWords.
constexpr float kLeadSurplus = 1.5;
constexpr float kLeadWords = 40;

constexpr size_t kOccurrencesPerReport = 1 << 20;

struct Occurrence {
  uint32_t text;
  uint32_t position;
};

// Sorts all occurrences of words, so that those of one feature lie together.
class FeatureFinder {
 public:
  FeatureFinder(absl::Span<const TokenSpan> texts, size_t vocabulary_size)
      : texts_(texts), vocabulary_size_(vocabulary_size) {
    size_t words = 0;
    for (const TokenSpan text : texts) words += text.size();
    occurrences_.reserve(words);
    for (uint32_t text = 0; text < texts.size(); ++text) {
      rarity_.push_back(std::sqrt(std::log((texts.size() + 1.0) / (text + 1))));
      for (uint32_t position = 0; position < texts[text].size(); ++position) {
        occurrences_.push_back({text, position});
      }
    }
  }

  // Adds the runs of `length` words to `features`. Lengths come in turn from 1,
  // each being one more pass of a radix sort.
  absl::Status AddRuns(uint32_t length, const ProgressFn& progress,
                       SparseRows& features) {
    RETURN_IF_ERROR(SortByWordAt(length - 1, PartOf(progress, 0, 0.5)));
    const size_t first_entry = features.entries.size();
    std::vector<double> squares(texts_.size());
    counts_.assign(texts_.size(), 0);
    for (size_t begin = 0, next_report = 0; begin < occurrences_.size();) {
      if (begin >= next_report) {
        RETURN_IF_ERROR(progress(0.5 + 0.5 * begin / occurrences_.size()));
        next_report = begin + kOccurrencesPerReport;
      }
      size_t end = begin + 1;
      while (end < occurrences_.size() &&
             SameRun(occurrences_[begin], occurrences_[end], length)) {
        ++end;
      }
      AddFeature({&occurrences_[begin], end - begin}, squares, features);
      begin = end;
    }
    std::vector<float> scales(texts_.size());
    for (size_t text = 0; text < texts_.size(); ++text) {
      if (squares[text] > 0) scales[text] = 1 / std::sqrt(2 * squares[text]);
    }
    for (Weighted& entry :
         absl::MakeSpan(features.entries).subspan(first_entry)) {
      entry.weight *= scales[entry.index];
    }
    return absl::OkStatus();
  }

  // How many different runs of the last length each text has.
  const std::vector<uint32_t>& counts() const { return counts_; }

 private:
  Token WordAt(Occurrence start, uint32_t offset) const {
    return texts_[start.text][start.position + offset];
  }

  bool SameRun(Occurrence a, Occurrence b, uint32_t length) const {
    for (uint32_t offset = 0; offset < length; ++offset) {
      if (WordAt(a, offset) != WordAt(b, offset)) return false;
    }
    return true;
  }

  // Stable. Drops the occurrences that have no word at `offset`.
  absl::Status SortByWordAt(uint32_t offset, const ProgressFn& progress) {
    std::vector<size_t> next(vocabulary_size_ + 1);
    for (const TokenSpan text : texts_) {
      for (size_t i = offset; i < text.size(); ++i) ++next[text[i] + 1];
    }
    std::partial_sum(next.begin(), next.end(), next.begin());
    std::vector<Occurrence> sorted(next.back());
    for (size_t i = 0; i < occurrences_.size(); ++i) {
      if (i % kOccurrencesPerReport == 0) {
        RETURN_IF_ERROR(progress(1.0 * i / occurrences_.size()));
      }
      const Occurrence start = occurrences_[i];
      if (start.position + offset < texts_[start.text].size()) {
        sorted[next[WordAt(start, offset)]++] = start;
      }
    }
    occurrences_ = std::move(sorted);
    return absl::OkStatus();
  }

  // Only a text's first occurrence counts.
  void AddFeature(absl::Span<const Occurrence> occurrences,
                  std::vector<double>& squares, SparseRows& features) {
    std::vector<Weighted>& entries = features.entries;
    const size_t begin = entries.size();
    for (const auto [text, position] : occurrences) {
      if (entries.size() > begin && entries.back().index == text) continue;
      entries.push_back(
          {text, 1 + kLeadSurplus * kLeadWords / (kLeadWords + position)});
    }
    const size_t holders = entries.size() - begin;
    for (Weighted& entry : absl::MakeSpan(entries).subspan(begin)) {
      entry.weight *= rarity_[holders - 1];
      squares[entry.index] += entry.weight * entry.weight;
      ++counts_[entry.index];
    }
    if (holders > 1) {
      features.EndRow();
    } else {
      entries.pop_back();
    }
  }

  absl::Span<const TokenSpan> texts_;
  size_t vocabulary_size_;
  std::vector<float> rarity_;  // Of a feature that 1, 2, ... texts hold.
  std::vector<Occurrence> occurrences_;
  std::vector<uint32_t> counts_;
};

}  // namespace

absl::StatusOr<Features> FindFeatures(absl::Span<const TokenSpan> texts,
                                      size_t vocabulary_size,
                                      const ProgressFn& progress) {
  FeatureFinder finder(texts, vocabulary_size);
  Features features;
  RETURN_IF_ERROR(finder.AddRuns(1, PartOf(progress, 0, 0.5), features.shared));
  features.word_counts = finder.counts();
  features.first_pair = features.shared.size();
  RETURN_IF_ERROR(finder.AddRuns(2, PartOf(progress, 0.5, 1), features.shared));
  features.pair_counts = finder.counts();
  return features;
}

}  // namespace docdyn
