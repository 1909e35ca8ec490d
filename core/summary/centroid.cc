#include "core/summary/centroid.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "core/base/rounding.h"
#include "core/base/stop.h"
#include "core/text/token_corpus.h"

namespace docdyn {
namespace {

// MEAD's defaults.
constexpr double kCentroidThreshold = 3;
constexpr size_t kFewestCentroidWords = 8;
constexpr size_t kFewestScoringWords = 9;
constexpr double kRedundantCosine = 0.7;

// One document, with its words numbered as they first occur so that tables by
// word are small.
struct CompactDocument {
  TokenCorpus sentences;
  std::vector<double> idf;
};

CompactDocument Compact(const Sentences& sentences,
                        absl::Span<const double> idf) {
  size_t words = 0;
  for (const TokenSpan sentence : sentences) words += sentence.size();
  absl::flat_hash_map<Token, Token> numbers;
  numbers.reserve(std::min(words, idf.size()));

  CompactDocument document;
  std::vector<Token> renumbered;
  for (const TokenSpan sentence : sentences) {
    renumbered.clear();
    for (const Token word : sentence) {
      const auto [entry, is_new] = numbers.try_emplace(word, numbers.size());
      if (is_new) document.idf.push_back(idf[word]);
      renumbered.push_back(entry->second);
    }
    document.sentences.Add(renumbered);
  }
  return document;
}

// For each word its tf x idf, or zero if it is not in the centroid.
std::vector<double> Centroid(const CompactDocument& document) {
  std::vector<double> values(document.idf.size());
  for (size_t i = 0; i < document.sentences.size(); ++i) {
    for (const Token word : document.sentences[i]) ++values[word];
  }
  for (size_t i = 0; i < values.size(); ++i) values[i] *= document.idf[i];

  // Words that tie for the last of the guaranteed places are all kept.
  std::vector<double> top(std::min(kFewestCentroidWords, values.size()));
  std::partial_sort_copy(values.begin(), values.end(), top.begin(), top.end(),
                         std::greater());
  for (double& value : values) {
    if (value <= kCentroidThreshold && value < top.back()) value = 0;
  }
  return values;
}

std::vector<double> SentenceScores(const CompactDocument& document) {
  const std::vector<double> centroid = Centroid(document);
  std::vector<double> scores(document.sentences.size());
  for (size_t i = 0; i < scores.size(); ++i) {
    for (const Token word : document.sentences[i]) scores[i] += centroid[word];
  }
  const double largest = std::ranges::max(scores);
  for (size_t i = 0; i < scores.size(); ++i) {
    const double position = 1 / std::sqrt(static_cast<double>(i + 1));
    scores[i] = document.sentences[i].size() < kFewestScoringWords
                    ? 0
                    : scores[i] / largest + position;
  }
  return scores;
}

// Sentences no two of which have tf-idf vectors with a high cosine.
class DistinctSentences {
 public:
  explicit DistinctSentences(absl::Span<const double> idf)
      : idf_(idf), weights_(idf.size()), holders_(idf.size()) {}

  // Returns false if `sentence` is too like one that was added.
  bool Add(TokenSpan sentence) {
    words_.clear();
    for (const Token word : sentence) {
      if (weights_[word] == 0) words_.push_back(word);
      weights_[word] += idf_[word] * idf_[word];
    }
    const double norm = std::sqrt(Dot(sentence));
    const bool distinct = !HasTwin(norm);
    for (const Token word : words_) {
      weights_[word] = 0;
      if (distinct) holders_[word].push_back(added_.size());
    }
    if (distinct) added_.push_back({sentence, norm});
    return distinct;
  }

 private:
  struct Added {
    TokenSpan words;
    double norm;
  };

  // Sharing only words that make up less than kRedundantCosine of the norm is
  // not enough, so those that most sentences have are not looked up.
  bool HasTwin(double norm) {
    std::ranges::sort(words_, std::greater(),
                      [&](Token word) { return holders_[word].size(); });
    const double enough = kRedundantCosine * norm;
    constexpr double kRoundingMargin = 0.999;
    double squares = 0;
    for (const Token word : words_) {
      squares += std::pow(weights_[word] / idf_[word], 2);
      if (squares < kRoundingMargin * enough * enough) continue;
      for (const uint32_t holder : holders_[word]) {
        const Added& other = added_[holder];
        if (Dot(other.words) >= enough * other.norm) return true;
      }
    }
    return false;
  }

  // The product of the vectors of `other` and of the sentence being added.
  double Dot(TokenSpan other) const {
    double sum = 0;
    for (const Token word : other) sum += weights_[word];
    return sum;
  }

  absl::Span<const double> idf_;
  std::vector<double> weights_;  // tf x idf x idf of the sentence being added.
  std::vector<Token> words_;     // Its words, once each.
  std::vector<Added> added_;
  std::vector<absl::InlinedVector<uint32_t, 4>> holders_;  // Of each word.
};

}  // namespace

std::vector<double> InverseDocumentFrequencies(
    absl::Span<const Sentences> documents, Token vocabulary_size) {
  std::vector<uint32_t> counts(vocabulary_size);
  std::vector<uint32_t> last_seen(vocabulary_size);  // Documents are from 1.
  std::vector<double> by_count(documents.size() + 1);
  for (uint32_t number = 1; number <= documents.size(); ++number) {
    StopIfRequested();
    for (const TokenSpan sentence : documents[number - 1]) {
      for (const Token word : sentence) {
        counts[word] +=
            std::exchange(last_seen[word], number) != number ? 1 : 0;
      }
    }
    by_count[number] =
        DropLowBits(std::log(static_cast<double>(by_count.size()) / number));
  }
  std::vector<double> idf(vocabulary_size);
  for (Token word = 0; word < vocabulary_size; ++word) {
    idf[word] = by_count[counts[word]];
  }
  return idf;
}

std::vector<uint32_t> ChooseSentences(const Sentences& sentences,
                                      absl::Span<const double> idf,
                                      size_t limit,
                                      absl::FunctionRef<bool()> go_on) {
  if (sentences.empty()) return {};
  const CompactDocument document = Compact(sentences, idf);
  const std::vector<double> scores = SentenceScores(document);
  std::vector<uint32_t> by_score(scores.size());
  std::iota(by_score.begin(), by_score.end(), 0);
  std::ranges::sort(by_score, {},
                    [&](uint32_t i) { return std::pair(-scores[i], i); });

  std::vector<uint32_t> chosen;
  DistinctSentences distinct(document.idf);
  constexpr size_t kSentencesBetweenAsking = 1000;
  for (size_t tried = 0; const uint32_t index : by_score) {
    if (chosen.size() == limit) break;
    if (++tried % kSentencesBetweenAsking == 0 && !go_on()) break;
    if (distinct.Add(document.sentences[index])) chosen.push_back(index);
  }
  return chosen;
}

}  // namespace docdyn
