// Texts are cut into pieces at ASCII white space, and the pieces numbered. The
// word rule then runs once for each distinct piece, however often it occurs.

#include "core/text/tokenizer.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/large_buffer.h"
#include "core/base/message.h"
#include "core/base/parallel.h"
#include "core/base/stop.h"
#include "core/text/plain_text.h"
#include "core/text/string_pool.h"
#include "core/text/word_rule.h"

namespace docdyn {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr size_t kBlockBytes = 64;

// Bit i says whether block[i] is ASCII white space. Tests eight bytes at once.
uint64_t WhiteSpaceBits(const char* block) {
  constexpr uint64_t kEachByte = 0x0101010101010101;
  constexpr uint64_t kGatherTopBits = 0x0002040810204081;
  uint64_t bits = 0;
#pragma GCC unroll 8
  for (size_t offset = 0; offset < kBlockBytes; offset += 8) {
    uint64_t bytes = 0;
    std::memcpy(&bytes, block + offset, 8);
    const auto at_least = [low = bytes & 0x7F * kEachByte](char bound) {
      return low + (0x80 - bound) * kEachByte;
    };
    const uint64_t spaces = (at_least('\t') ^ at_least('\r' + 1)) |
                            (at_least(' ') ^ at_least(' ' + 1));
    bits |=
        (spaces & ~bytes & 0x80 * kEachByte) * kGatherTopBits >> 56 << offset;
  }
  return bits;
}

// Calls `visit` with each longest run of `text` without ASCII white space.
template <typename Visit>
void ForEachPiece(absl::string_view text, Visit visit) {
  const char* start = nullptr;  // Of a piece whose end is in a later block.
  for (size_t offset = 0; offset <= text.size(); offset += kBlockBytes) {
    const char* block = text.data() + offset;
    uint64_t spaces = 0;
    if (text.size() - offset >= kBlockBytes) {
      spaces = WhiteSpaceBits(block);
    } else {
      char padded[kBlockBytes];
      std::memset(padded, ' ', kBlockBytes);
      text.copy(padded, kBlockBytes, offset);
      spaces = WhiteSpaceBits(padded);
    }
    const uint64_t after_space = spaces << 1 | (start == nullptr ? 1 : 0);
    uint64_t starts = ~spaces & after_space;
    const auto take_start = [&] {
      start = starts == 0 ? nullptr : block + std::countr_zero(starts);
      starts &= starts - 1;
    };
    if (start == nullptr) take_start();
    for (uint64_t ends = spaces & ~after_space; ends != 0; ends &= ends - 1) {
      visit(absl::string_view(start, block + std::countr_zero(ends) - start));
      take_start();
    }
  }
}

// The words of some of the texts, numbered by a pool of their own.
class Shard {
 public:
  Shard(absl::Span<const absl::string_view> texts, size_t bytes,
        Tokenizer tokenizer)
      // Vocabulary grows about as the square root of the text (Heaps' law).
      : pool_(std::min<size_t>(bytes / 4, 8 * std::sqrt(bytes))),
        tokenizer_(tokenizer),
        // At most, three bytes are four words. What is never written takes no
        // memory.
        tokens_(bytes + bytes / 3 + 1) {
    texts_.reserve(texts.size());
    Token* next = tokens_.data();
    for (const absl::string_view text : texts) {
      StopIfRequested();
      Token* const first = next;
      const size_t phrases_before = phrases_.size();
      may_change_ = false;
      next = WriteText(text, first);
      // Most texts are plain already, and their pieces show that at no cost.
      if (may_change_) {
        if (const PlainText plain(text, tokenizer); plain.is_changed()) {
          ForgetPhrasesFrom(phrases_before);
          next = WriteText(plain.view(), first);
        }
      }
      texts_.emplace_back(first, next - first);
    }
  }

  StringPool& pool() { return pool_; }
  absl::Span<const absl::Span<Token>> texts() const { return texts_; }

  // Renumbers the words as `pool` does.
  void MoveInto(StringPool& pool) {
    std::vector<Token> renumbered(pool_.size());
    for (uint32_t id = 0; id < pool_.size(); ++id) {
      StopIfRequested();
      renumbered[id] = pool.Intern(pool_[id]);
    }
    for (const absl::Span<Token> text : texts_) {
      StopIfRequested();
      for (Token& token : text) token = renumbered[token];
    }
  }

 private:
  // A piece means one word, or kPhrase plus an index into `phrases_`.
  static constexpr uint32_t kPhrase = 1U << 31;
  static constexpr uint32_t kNewPiece = std::numeric_limits<uint32_t>::max();

  // A piece that is not exactly one word, or that may be markup or half a word.
  struct Phrase {
    TokenSpan words;  // Where they were first written.
    uint32_t id;
    bool may_change;
  };

  // Returns the new end.
  [[gnu::flatten, gnu::noinline]] Token* WriteText(absl::string_view text,
                                                   Token* next) {
    ForEachPiece(text, [&](absl::string_view piece) {
      const uint32_t id = pool_.Intern(piece, text.end());
      const uint32_t meaning = meanings_[id];
      if (meaning < kPhrase) [[likely]] {
        *next++ = meaning;
      } else {
        next = WriteUnusualPiece(piece, id, next);
      }
    });
    return next;
  }

  // Needed before their words are written over.
  void ForgetPhrasesFrom(size_t first) {
    for (; phrases_.size() > first; phrases_.pop_back()) {
      meanings_[phrases_.back().id] = kNewPiece;
    }
  }

  // For a piece that is new, or a phrase. Returns the new end.
  [[gnu::noinline]] Token* WriteUnusualPiece(absl::string_view piece,
                                             uint32_t id, Token* next) {
    if (meanings_[id] != kNewPiece) {
      const Phrase& phrase = phrases_[meanings_[id] - kPhrase];
      may_change_ |= phrase.may_change;
      return std::ranges::copy(phrase.words, next).out;
    }
    StopIfRequested();
    Token* const first = next;
    SplitWords(piece, tokenizer_, [&](absl::string_view word) {
      *next++ = word.data() == piece.data() && word.size() == piece.size()
                    ? id
                    : pool_.Intern(word);
    });
    if (pool_.size() >= meanings_.size())
      meanings_.resize(2 * pool_.size(), kNewPiece);
    // A piece that is its own word has no punctuation to suspect.
    const bool may_change =
        (next == first || *first != id) && PlainText::MayChange(piece);
    may_change_ |= may_change;
    if (next - first == 1 && !may_change) {
      meanings_[id] = *first;
    } else {
      meanings_[id] = kPhrase + phrases_.size();
      phrases_.push_back({TokenSpan(first, next - first), id, may_change});
    }
    return next;
  }

  StringPool pool_;  // Holds both pieces and words.
  Tokenizer tokenizer_;
  LargeBuffer<Token> tokens_;
  std::vector<absl::Span<Token>> texts_;
  // By id, with room for the next one.
  std::vector<uint32_t> meanings_ = std::vector<uint32_t>(1024, kNewPiece);
  std::vector<Phrase> phrases_;
  bool may_change_ = false;  // Said of a piece of the current text.
};

// Divides the texts evenly among as many threads as are worth starting.
std::vector<std::optional<Shard>> MakeShards(
    absl::Span<const absl::string_view> texts, Tokenizer tokenizer) {
  constexpr size_t kLeastShardBytes = 1 << 20;
  std::vector<size_t> offsets = {0};
  for (const absl::string_view text : texts) {
    offsets.push_back(offsets.back() + text.size());
  }
  const size_t count = std::clamp<size_t>(offsets.back() / kLeastShardBytes, 1,
                                          AvailableThreads());
  const auto first_text = [&](size_t shard) -> size_t {
    if (shard == count) return texts.size();
    return std::ranges::lower_bound(offsets, offsets.back() / count * shard) -
           offsets.begin();
  };
  std::vector<std::optional<Shard>> shards(count);
  ParallelFor(count, [&](size_t shard) {
    const size_t begin = first_text(shard);
    const size_t end = first_text(shard + 1);
    shards[shard].emplace(texts.subspan(begin, end - begin),
                          offsets[end] - offsets[begin], tokenizer);
  });
  return shards;
}

// Orders the texts by length and then spelling, and numbers the words as they
// appear in that order.
TokenizedTexts Canonicalize(absl::Span<const absl::Span<Token>> texts,
                            const StringPool& pool) {
  TokenizedTexts result;
  result.source_index.resize(texts.size());
  std::iota(result.source_index.begin(), result.source_index.end(), 0);
  std::ranges::sort(result.source_index, [&](uint32_t a, uint32_t b) {
    if (texts[a].size() != texts[b].size()) {
      return texts[a].size() < texts[b].size();
    }
    StopIfRequested();
    const auto [in_a, in_b] = std::ranges::mismatch(texts[a], texts[b]);
    return in_a == texts[a].end() ? a < b : pool[*in_a] < pool[*in_b];
  });

  size_t token_count = 0;
  for (const TokenSpan text : texts) token_count += text.size();
  std::vector<Token> tokens(token_count);
  std::vector<size_t> starts = {0};
  constexpr Token kUnseen = std::numeric_limits<Token>::max();
  std::vector<Token> renumbered(pool.size(), kUnseen);
  std::vector<uint32_t> ids(pool.size() + 1);  // In the pool, by new number.
  Token word_count = 0;
  Token* next = tokens.data();
  for (const uint32_t index : result.source_index) {
    StopIfRequested();
    // Without a branch, since which word is new cannot be predicted.
    for (const uint32_t id : texts[index]) {
      const Token known = renumbered[id];
      *next++ = renumbered[id] = std::min(known, word_count);
      ids[word_count] = id;
      word_count += known == kUnseen ? 1 : 0;
    }
    starts.push_back(next - tokens.data());
  }
  result.corpus = TokenCorpus(std::move(tokens), std::move(starts), word_count);
  result.words.reserve(word_count);
  for (Token word = 0; word < word_count; ++word) {
    result.words.emplace_back(pool[ids[word]]);
  }
  return result;
}

}  // namespace

absl::string_view TokenizerName(Tokenizer tokenizer) {
  return tokenizer == Tokenizer::kWords ? "words" : "whitespace";
}

absl::StatusOr<Tokenizer> ParseTokenizer(absl::string_view name) {
  for (const Tokenizer known : {Tokenizer::kWords, Tokenizer::kWhitespace}) {
    if (name == TokenizerName(known)) return known;
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "there is no tokenizer ", Quoted(name), "; use words or whitespace"));
}

TokenizedTexts Tokenize(absl::Span<const absl::string_view> texts,
                        Tokenizer tokenizer) {
  std::vector<std::optional<Shard>> shards = MakeShards(texts, tokenizer);
  StringPool& pool = shards[0]->pool();
  std::vector<absl::Span<Token>> numbered;
  numbered.reserve(texts.size());
  for (std::optional<Shard>& shard : shards) {
    if (&shard->pool() != &pool) shard->MoveInto(pool);
    numbered.insert(numbered.end(), shard->texts().begin(),
                    shard->texts().end());
  }
  return Canonicalize(numbered, pool);
}

std::string UnicodeVersion() {
  return "Unicode " U_UNICODE_VERSION ", ICU " U_ICU_VERSION;
}

}  // namespace docdyn
