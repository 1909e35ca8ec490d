#ifndef DOCDYN_CORE_TEXT_TOKEN_CORPUS_H_
#define DOCDYN_CORE_TEXT_TOKEN_CORPUS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/types/span.h"

namespace docdyn {

// A word's number in its cluster's vocabulary. Numbers are dense from zero.
using Token = uint32_t;
using TokenSpan = absl::Span<const Token>;

// A list of tokenised texts over one vocabulary, stored back to back.
class TokenCorpus {
 public:
  TokenCorpus() = default;

  // Text i is from starts[i] to starts[i + 1].
  TokenCorpus(std::vector<Token> tokens, std::vector<size_t> starts,
              Token vocabulary_size)
      : tokens_(std::move(tokens)),
        starts_(std::move(starts)),
        vocabulary_size_(vocabulary_size) {}

  void Add(TokenSpan text) {
    tokens_.insert(tokens_.end(), text.begin(), text.end());
    starts_.push_back(tokens_.size());
    Token bound = vocabulary_size_;  // A local can stay in a register.
    for (const Token token : text) bound = std::max(bound, token + 1);
    vocabulary_size_ = bound;
  }

  size_t size() const { return starts_.size() - 1; }
  TokenSpan operator[](size_t index) const {
    return {tokens_.data() + starts_[index],
            starts_[index + 1] - starts_[index]};
  }

  size_t token_count() const { return tokens_.size(); }

  // Every token is less than this.
  Token vocabulary_size() const { return vocabulary_size_; }

 private:
  std::vector<Token> tokens_;
  std::vector<size_t> starts_ = {0};
  Token vocabulary_size_ = 0;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_TEXT_TOKEN_CORPUS_H_
