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
#include "core/base/message.h"
#include "core/base/parallel.h"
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
  for (size_t offset = 0; offset < kBlockBytes; offset += 8) {
    uint64_t bytes = 0;
    std::memcpy(&bytes, block + offset, 8);
    const auto at_least = [low = bytes & 0x7F * kEachByte](char bound) {
      return low + (0x80 - bound) * kEachByte;
    };
    const uint64_t spaces = (at_least('\t') ^ at_least('\r' + 1)) |
                            (at_least(' ') ^ at_least(' ' + 1));
    bits |= (spaces & ~bytes & 0x80 * kEachByte) * kGatherTopBits >> 56
                                                                << offset;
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
      : pool_(std::min<size_t>(bytes / 4, 16 * std::sqrt(bytes))),
        tokenizer_(tokenizer) {
    tokens_.reserve(bytes / 5);
    for (const absl::string_view text : texts) {
      ForEachPiece(text, [&](absl::string_view piece) {
        const uint32_t id = pool_.Intern(piece, text.end());
        if (id < meanings_.size() && meanings_[id].size == 1) [[likely]] {
          tokens_.push_back(meanings_[id].word_or_start);
        } else {
          AddUnusualPiece(piece, id);
        }
      });
      ends_.push_back(tokens_.size());
    }
  }

  StringPool& pool() { return pool_; }

  // Renumbers the words as `pool` does.
  void MoveInto(StringPool& pool) {
    std::vector<Token> renumbered(pool_.size());
    for (uint32_t id = 0; id < pool_.size(); ++id) {
      renumbered[id] = pool.Intern(pool_[id]);
    }
    for (Token& token : tokens_) token = renumbered[token];
  }

  void AppendTexts(std::vector<absl::Span<Token>>& texts) {
    size_t start = 0;
    for (const size_t end : ends_) {
      texts.emplace_back(tokens_.data() + start, end - start);
      start = end;
    }
  }

 private:
  // The words of a piece: just one, or a range of `tokens_` where it first was.
  struct Meaning {
    static constexpr uint32_t kUnknown = std::numeric_limits<uint32_t>::max();
    size_t word_or_start = 0;
    uint32_t size = kUnknown;
  };

  // For a piece that is new, or is not exactly one word.
  void AddUnusualPiece(absl::string_view piece, uint32_t id) {
    if (id >= meanings_.size()) meanings_.resize(2 * id + 64);
    Meaning& meaning = meanings_[id];
    if (meaning.size != Meaning::kUnknown) {
      for (size_t i = 0; i < meaning.size; ++i) {
        tokens_.push_back(tokens_[meaning.word_or_start + i]);
      }
      return;
    }
    const size_t start = tokens_.size();
    SplitWords(piece, tokenizer_, [&](absl::string_view word) {
      tokens_.push_back(word == piece ? id : pool_.Intern(word));
    });
    meaning.size = tokens_.size() - start;
    meaning.word_or_start = meaning.size == 1 ? tokens_.back() : start;
  }

  StringPool pool_;  // Holds both pieces and words.
  Tokenizer tokenizer_;
  std::vector<Meaning> meanings_;
  std::vector<Token> tokens_;
  std::vector<size_t> ends_;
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
// appear in that order. Overwrites the texts.
TokenizedTexts Canonicalize(absl::Span<const absl::Span<Token>> texts,
                            const StringPool& pool) {
  TokenizedTexts result;
  result.source_index.resize(texts.size());
  std::iota(result.source_index.begin(), result.source_index.end(), 0);
  std::ranges::sort(result.source_index, [&](uint32_t a, uint32_t b) {
    if (texts[a].size() != texts[b].size()) {
      return texts[a].size() < texts[b].size();
    }
    const auto [in_a, in_b] = std::ranges::mismatch(texts[a], texts[b]);
    return in_a == texts[a].end() ? a < b : pool[*in_a] < pool[*in_b];
  });

  size_t token_count = 0;
  for (const TokenSpan text : texts) token_count += text.size();
  result.corpus.Reserve(texts.size(), token_count);
  result.words.reserve(pool.size());
  constexpr Token kUnseen = std::numeric_limits<Token>::max();
  std::vector<Token> renumbered(pool.size(), kUnseen);
  for (const uint32_t index : result.source_index) {
    for (Token& token : texts[index]) {
      if (renumbered[token] == kUnseen) {
        renumbered[token] = result.words.size();
        result.words.emplace_back(pool[token]);
      }
      token = renumbered[token];
    }
    result.corpus.Add(texts[index]);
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
    shard->AppendTexts(numbered);
  }
  return Canonicalize(numbered, pool);
}

std::string UnicodeVersion() {
  return "Unicode " U_UNICODE_VERSION ", ICU " U_ICU_VERSION;
}

}  // namespace docdyn
