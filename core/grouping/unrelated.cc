#include "core/grouping/unrelated.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "core/grouping/clusters.h"

namespace docdyn {
namespace {

constexpr size_t kLeastTextsToJudge = 8;

// The openings of up to `count` texts, evenly spaced.
std::vector<TokenSpan> SampleOpenings(const TokenCorpus& texts, size_t count,
                                      size_t words) {
  std::vector<TokenSpan> sample(std::min(count, texts.size()));
  for (size_t i = 0; i < sample.size(); ++i) {
    sample[i] = texts[i * texts.size() / sample.size()].subspan(0, words);
  }
  return sample;
}

// The mean cosine of pairs of texts, in their sets of longer words. Short words
// are left out because unrelated texts share them too.
double MeanOverlap(absl::Span<const TokenSpan> texts,
                   absl::Span<const std::string> words) {
  struct Use {
    double weight = 0;  // Summed over the texts so far.
    const TokenSpan* last_text = nullptr;
  };
  absl::flat_hash_map<Token, Use> uses;
  double overlap = 0;
  std::vector<Token> distinct;
  for (const TokenSpan& text : texts) {
    distinct.clear();
    for (const Token token : text) {
      if (words[token].size() >= 5 &&
          std::exchange(uses[token].last_text, &text) != &text) {
        distinct.push_back(token);
      }
    }
    for (const Token token : distinct) {
      const double weight = 1 / std::sqrt(distinct.size());
      double& earlier = uses[token].weight;
      overlap += weight * earlier;
      earlier += weight;
    }
  }
  return 2 * overlap / texts.size() / (texts.size() - 1);
}

// The share of the texts that their largest coarse cluster holds.
double LargestShare(absl::Span<const TokenSpan> texts,
                    absl::Span<const std::string> words) {
  std::vector<std::string> spelled(texts.size());
  for (size_t i = 0; i < texts.size(); ++i) {
    for (const Token token : texts[i]) {
      absl::StrAppend(&spelled[i], words[token], " ");
    }
  }
  // It fails only on damaged input or when it is stopped.
  const std::vector<FoundCluster> clusters = *FindClusters(
      std::vector<absl::string_view>(spelled.begin(), spelled.end()),
      std::vector<DocumentSetting>(texts.size()), Tokenizer::kWhitespace, 0.6);
  size_t largest = 1;
  for (const FoundCluster& cluster : clusters) {
    largest = std::max(largest, cluster.documents.size());
  }
  return static_cast<double>(largest) / texts.size();
}

}  // namespace

bool AreUnrelated(const TokenCorpus& texts,
                  absl::Span<const std::string> words) {
  // The first test is the cheap one, and nearly every story passes it.
  return texts.size() >= kLeastTextsToJudge &&
         MeanOverlap(SampleOpenings(texts, 24, 300), words) < 0.085 &&
         LargestShare(SampleOpenings(texts, 100, 500), words) < 0.25;
}

}  // namespace docdyn
