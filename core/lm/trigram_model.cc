#include "core/lm/trigram_model.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "absl/types/span.h"
#include "core/base/rounding.h"
#include "core/base/stop.h"
#include "core/lm/good_turing.h"
#include "core/text/token_corpus.h"

namespace docdyn {
namespace {

using Ngram = TrigramModel::Ngram;

double Share(uint32_t part, uint32_t whole) {
  return whole == 0 ? std::numeric_limits<double>::quiet_NaN()
                    : static_cast<double>(part) / whole;
}

uint64_t NgramKey(uint32_t context, Token word) {
  return uint64_t{context} << 32 | word;
}

// Sets the probabilities of `ngrams`, and returns the count of each of their
// `contexts` contexts. A context none of whose successors is discounted gains
// one count, so that it has something left for unseen words.
std::vector<uint32_t> EstimateOrder(std::vector<Ngram>& ngrams,
                                    absl::Span<const uint32_t> counts,
                                    const GoodTuring& discounts,
                                    size_t contexts) {
  std::vector<uint32_t> totals(contexts);
  std::vector<bool> discounted(contexts);
  for (size_t i = 0; i < ngrams.size(); ++i) {
    totals[ngrams[i].context] += counts[i];
    if (discounts.Discounts(counts[i])) discounted[ngrams[i].context] = true;
  }
  for (size_t context = 0; context < contexts; ++context) {
    if (!discounted[context]) ++totals[context];
  }
  for (size_t i = 0; i < ngrams.size(); ++i) {
    ngrams[i].probability =
        discounts.Discounted(counts[i]) / totals[ngrams[i].context];
  }
  return totals;
}

// The probability that a context leaves for the words not seen after it, and
// that the order below leaves for the same words.
class UnseenMass {
 public:
  void Remove(double probability, double lower_order_probability) {
    own_ -= probability;
    lower_order_ -= lower_order_probability;
  }

  double BackoffWeight() const {
    constexpr double kRoundingError = 1e-10;
    return std::min(own_, lower_order_) < kRoundingError ? 0
                                                         : own_ / lower_order_;
  }

 private:
  double own_ = 1;
  double lower_order_ = 1;
};

// A product that cannot underflow, which spares a logarithm for each factor.
class ScaledProduct {
 public:
  void Multiply(double factor) {
    scaled_ *= factor;
    if (scaled_ < 0x1p-256) {
      scaled_ *= 0x1p256;
      exponent_ -= 256;
    }
  }

  double Log2() const { return std::log2(scaled_) + exponent_; }

 private:
  double scaled_ = 1;
  double exponent_ = 0;
};

}  // namespace

double ModelFit::OovRate() const { return Share(oovs, oovs + hits()); }
double ModelFit::UnigramHitRatio() const { return Share(unigram_hits, hits()); }
double ModelFit::TrigramHitRatio() const { return Share(trigram_hits, hits()); }

uint32_t TrigramModel::Table::Add(uint32_t context, Token word) {
  const auto [entry, is_new] =
      indices.try_emplace(NgramKey(context, word), ngrams.size());
  if (is_new) {
    ngrams.push_back({.context = context, .word = word});
    counts.push_back(0);
  }
  ++counts[entry->second];
  return entry->second;
}

inline uint32_t TrigramModel::Table::Find(uint32_t context, Token word) const {
  if (context == kAbsent) return kAbsent;
  const auto entry = indices.find(NgramKey(context, word));
  return entry == indices.end() ? kAbsent : entry->second;
}

TrigramModel::TrigramModel(TokenSpan text) {
  if (text.empty()) return;
  unigrams_.resize(*std::max_element(text.begin(), text.end()) + 1);
  for (const Token word : text) unigrams_[word].known = true;
  if (text.size() < kFewestWords) return;

  // Every count comes from the trigrams, so the last two words add to no lower
  // order.
  const size_t positions = text.size() - 2;
  bigrams_.indices.reserve(positions);
  trigrams_.indices.reserve(positions);
  for (size_t i = 0; i < positions; ++i) {
    StopIfRequested();
    trigrams_.Add(bigrams_.Add(text[i], text[i + 1]), text[i + 2]);
  }
  for (const Ngram& trigram : trigrams()) {
    StopIfRequested();
    suffixes_.push_back(
        bigrams_.Find(bigrams()[trigram.context].word, trigram.word));
  }

  EstimateUnigrams(text.first(positions));
  // The counts that bigrams gain as contexts also raise their own
  // probabilities, but do not change the discounts.
  const std::vector<uint32_t> raised_counts =
      EstimateOrder(trigrams_.ngrams, trigrams_.counts,
                    GoodTuring(trigrams_.counts), bigrams().size());
  EstimateOrder(bigrams_.ngrams, raised_counts, GoodTuring(bigrams_.counts),
                unigrams_.size());
  EstimateBackoffWeights();
}

void TrigramModel::EstimateUnigrams(TokenSpan counted) {
  std::vector<uint32_t> counts(unigrams_.size());
  for (const Token word : counted) ++counts[word];
  double singletons = 0;
  double uncounted = 1;  // The unknown word.
  for (size_t word = 0; word < counts.size(); ++word) {
    if (counts[word] == 1) ++singletons;
    if (counts[word] == 0 && unigrams_[word].known) ++uncounted;
  }
  // Singletons share their mass evenly with the words that have no count.
  const auto total = static_cast<double>(counted.size());
  unknown_word_probability_ = singletons / (singletons + uncounted) / total;
  for (size_t word = 0; word < counts.size(); ++word) {
    unigrams_[word].probability =
        counts[word] > 1 ? counts[word] / total : unknown_word_probability_;
  }
}

void TrigramModel::EstimateBackoffWeights() {
  std::vector<UnseenMass> unseen(unigrams_.size());
  for (const Ngram& bigram : bigrams()) {
    unseen[bigram.context].Remove(bigram.probability,
                                  unigrams_[bigram.word].probability);
  }
  for (size_t i = 0; i < unseen.size(); ++i) {
    unigrams_[i].backoff = unseen[i].BackoffWeight();
  }

  unseen.assign(bigrams().size(), {});
  for (size_t i = 0; i < trigrams().size(); ++i) {
    StopIfRequested();
    const Ngram& trigram = trigrams()[i];
    const Token previous = bigrams()[trigram.context].word;
    unseen[trigram.context].Remove(
        trigram.probability,
        BigramProbability(previous, trigram.word, suffixes_[i]));
  }
  for (size_t i = 0; i < unseen.size(); ++i) {
    bigrams_.ngrams[i].backoff = unseen[i].BackoffWeight();
  }
}

double TrigramModel::BigramProbability(Token previous, Token word,
                                       uint32_t bigram) const {
  if (bigram != kAbsent) return bigrams()[bigram].probability;
  const double backoff = previous == kAbsent ? 1 : unigrams_[previous].backoff;
  return backoff * unigrams_[word].probability;
}

ModelFit TrigramModel::Evaluate(TokenSpan text) const {
  ModelFit fit;
  ScaledProduct probability;
  Token previous = kAbsent;
  uint32_t context = kAbsent;  // The bigram of the two words before.
  for (const Token word : text) {
    if (word >= unigrams_.size() || !unigrams_[word].known) {
      ++fit.oovs;
      previous = context = kAbsent;
      continue;
    }
    if (const uint32_t trigram = trigrams_.Find(context, word);
        trigram != kAbsent) {
      ++fit.trigram_hits;
      probability.Multiply(trigrams()[trigram].probability);
      context = suffixes_[trigram];
    } else {
      const double backoff =
          context == kAbsent ? 1 : bigrams()[context].backoff;
      context = bigrams_.Find(previous, word);
      ++(context == kAbsent ? fit.unigram_hits : fit.bigram_hits);
      probability.Multiply(backoff *
                           BigramProbability(previous, word, context));
    }
    previous = word;
  }
  if (fit.hits() > 0 && !trigrams().empty()) {
    // Infinite if the model gives some word no chance, which measures nothing.
    const double perplexity = std::exp2(-probability.Log2() / fit.hits());
    if (std::isfinite(perplexity)) fit.perplexity = DropLowBits(perplexity);
  }
  return fit;
}

}  // namespace docdyn
