#ifndef DOCDYN_CORE_LM_TRIGRAM_MODEL_H_
#define DOCDYN_CORE_LM_TRIGRAM_MODEL_H_

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "core/text/token_corpus.h"

namespace docdyn {

// How well a model predicts a text. Each word is out of the vocabulary, or else
// a hit of the highest order that the model holds. A ratio of nothing is NaN.
struct ModelFit {
  uint32_t oovs = 0;
  uint32_t unigram_hits = 0;
  uint32_t bigram_hits = 0;
  uint32_t trigram_hits = 0;
  // Over the hits. NaN if the model gives one of them no probability.
  double perplexity = std::numeric_limits<double>::quiet_NaN();

  uint32_t hits() const { return unigram_hits + bigram_hits + trigram_hits; }
  double OovRate() const;
  double UnigramHitRatio() const;
  double TrigramHitRatio() const;
};

// The trigram back-off model of one text, as the CMU-Cambridge toolkit builds
// it by default. The text is one stream of words, with no sentence marks.
class TrigramModel {
 public:
  // A shorter text gives a vocabulary, but no probabilities or perplexities.
  static constexpr size_t kFewestWords = 3;

  struct Unigram {
    bool known = false;
    double probability = 0;
    double backoff = 1;
  };

  // `word` after `context`, which is a token for a bigram and an index into
  // bigrams() for a trigram.
  struct Ngram {
    uint32_t context = 0;
    Token word = 0;
    double probability = 0;
    double backoff = 1;  // Unused in trigrams.
  };

  explicit TrigramModel(TokenSpan text);

  // `text` has the same numbering of tokens. Thread-safe.
  ModelFit Evaluate(TokenSpan text) const;

  // By token, up to the highest that is known.
  absl::Span<const Unigram> unigrams() const { return unigrams_; }
  // Only those that begin a trigram, so the text's last one may be missing.
  absl::Span<const Ngram> bigrams() const { return bigrams_.ngrams; }
  absl::Span<const Ngram> trigrams() const { return trigrams_.ngrams; }
  double unknown_word_probability() const { return unknown_word_probability_; }

 private:
  static constexpr uint32_t kAbsent = std::numeric_limits<uint32_t>::max();

  // The n-grams of one order, as they first occur.
  struct Table {
    // Counts one occurrence, and returns the n-gram's index.
    uint32_t Add(uint32_t context, Token word);
    // The n-gram's index, or kAbsent.
    uint32_t Find(uint32_t context, Token word) const;

    std::vector<Ngram> ngrams;
    std::vector<uint32_t> counts;
    absl::flat_hash_map<uint64_t, uint32_t> indices;
  };

  // `counted` is the words that begin a trigram.
  void EstimateUnigrams(TokenSpan counted);
  void EstimateBackoffWeights();

  // P(word | previous). `bigram` is their index, and `previous` a known word;
  // either may be kAbsent.
  double BigramProbability(Token previous, Token word, uint32_t bigram) const;

  std::vector<Unigram> unigrams_;
  Table bigrams_;
  Table trigrams_;
  // For each trigram, the bigram of its last two words, or kAbsent.
  std::vector<uint32_t> suffixes_;
  double unknown_word_probability_ = 0;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_LM_TRIGRAM_MODEL_H_
