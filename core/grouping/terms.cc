#include "core/grouping/terms.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "core/base/digest.h"
#include "core/grouping/flat.h"

namespace docdyn {
namespace {

constexpr int kStemLetters = 6;
constexpr size_t kLabelWords = 4;

absl::string_view Stem(absl::string_view word) {
  if (std::ranges::any_of(word, absl::ascii_isdigit)) return word;
  int letters = 0;
  for (size_t i = 0; i < word.size(); ++i) {
    const uint8_t byte = word[i];
    if ((byte & 0xC0) == 0x80) continue;
    if (letters >= kStemLetters) return word.substr(0, i);
    const bool korean_syllable = byte >= 0xEA && byte <= 0xED;
    letters += korean_syllable ? 2 : 1;
  }
  return word;
}

// Whether it is one character from U+3000 to U+9FFF: kana or an ideograph.
bool IsIdeograph(absl::string_view word) {
  return word.size() == 3 && static_cast<uint8_t>(word[0]) >= 0xE3 &&
         static_cast<uint8_t>(word[0]) <= 0xE9;
}

uint64_t ChainHash(uint64_t first, uint64_t second) {
  return (std::rotl(first, 23) ^ second) * 0x9E3779B97F4A7C15;
}

// Numbers the terms of some tokenised texts.
class TermNumbers {
 public:
  explicit TermNumbers(const std::vector<std::string>& words) {
    numbers_.reserve(words.size());
    words_.reserve(words.size());
    for (const std::string& word : words) {
      words_.push_back({.hash = Checksum(word),
                        .term = Number(Checksum(Stem(word))),
                        .ideograph = IsIdeograph(word)});
    }
  }

  // Calls visit(term, words) with each term of `text` and the words that make
  // it, and returns a digest of the text.
  template <typename Visit>
  uint64_t ForEachTerm(TokenSpan text, Visit visit) {
    uint64_t digest = 1;
    const WordTerm* previous = nullptr;
    for (const Token& token : text) {
      const WordTerm& word = words_[token];
      digest = ChainHash(digest, word.hash);
      visit(word.term, TokenSpan(&token, 1));
      if (word.ideograph && previous != nullptr && previous->ideograph) {
        visit(Number(ChainHash(previous->hash, word.hash)),
              TokenSpan(&token - 1, 2));
      }
      previous = &word;
    }
    return digest;
  }

  const std::vector<TermHash>& hashes() const { return hashes_; }

 private:
  struct WordTerm {
    uint64_t hash;
    uint32_t term;
    bool ideograph;
  };

  uint32_t Number(TermHash hash) {
    const auto [found, is_new] = numbers_.try_emplace(hash, hashes_.size());
    if (is_new) hashes_.push_back(hash);
    return found->second;
  }

  absl::flat_hash_map<TermHash, uint32_t> numbers_;
  std::vector<TermHash> hashes_;
  std::vector<WordTerm> words_;
};

// The texts in the order in which they were given.
std::vector<TokenSpan> InGivenOrder(const TokenizedTexts& tokenized) {
  std::vector<TokenSpan> texts(tokenized.corpus.size());
  for (size_t i = 0; i < texts.size(); ++i) {
    texts[tokenized.source_index[i]] = tokenized.corpus[i];
  }
  return texts;
}

// Figures and the shortest words are used only if there is nothing better.
std::string JoinLabel(std::vector<std::string> words) {
  const auto unreadable = [](const std::string& word) {
    return word.size() < 4 || absl::ascii_isdigit(word[0]) ||
           absl::ascii_ispunct(word[0]);
  };
  std::erase(words, "");
  if (!std::ranges::all_of(words, unreadable)) std::erase_if(words, unreadable);
  words.resize(std::min(words.size(), kLabelWords));
  return absl::StrJoin(words, " ");
}

}  // namespace

std::string TermCounts::Serialize() const {
  std::string bytes;
  AppendArray(terms, bytes);
  AppendArray(digests, bytes);
  AppendArray(starts, bytes);
  AppendArray(entries, bytes);
  return bytes;
}

absl::StatusOr<TermCounts> TermCounts::Parse(absl::string_view bytes) {
  TermCounts counts;
  const auto known = [&](TermEntry entry) {
    return entry.term < counts.terms.size();
  };
  if (TakeArray(bytes, counts.terms) && TakeArray(bytes, counts.digests) &&
      TakeArray(bytes, counts.starts) && TakeArray(bytes, counts.entries) &&
      bytes.empty() && counts.starts.size() == counts.size() + 1 &&
      std::ranges::is_sorted(counts.starts) &&
      counts.starts.back() == counts.entries.size() &&
      std::ranges::all_of(counts.entries, known)) {
    return counts;
  }
  return absl::DataLossError("the counts of terms are damaged");
}

TermCounts CountTerms(absl::Span<const absl::string_view> texts,
                      Tokenizer tokenizer) {
  const TokenizedTexts tokenized = Tokenize(texts, tokenizer);
  TermNumbers numbers(tokenized.words);
  TermCounts counts;
  counts.entries.reserve(tokenized.corpus.token_count());
  std::vector<uint32_t> uses;  // By term, in the current text.
  std::vector<uint32_t> distinct;
  for (const TokenSpan text : InGivenOrder(tokenized)) {
    uses.resize(numbers.hashes().size() + text.size());
    distinct.resize(2 * text.size());
    size_t size = 0;
    counts.digests.push_back(
        numbers.ForEachTerm(text, [&](uint32_t term, TokenSpan) {
          // Without a branch, since which term is new cannot be predicted.
          distinct[size] = term;
          size += uses[term]++ == 0 ? 1 : 0;
        }));
    for (const uint32_t term : absl::MakeSpan(distinct.data(), size)) {
      counts.entries.push_back(
          {term, std::min(std::exchange(uses[term], 0), TermEntry::kMaxValue)});
    }
    counts.starts.push_back(counts.entries.size());
  }
  counts.terms = numbers.hashes();
  return counts;
}

std::vector<std::string> SpellLabels(
    absl::Span<const absl::string_view> texts,
    absl::Span<const absl::Span<const TermHash>> terms, Tokenizer tokenizer) {
  const TokenizedTexts tokenized = Tokenize(texts, tokenizer);
  TermNumbers numbers(tokenized.words);
  std::vector<std::string> labels;
  for (const TokenSpan text : InGivenOrder(tokenized)) {
    const absl::Span<const TermHash> wanted = terms[labels.size()];
    std::vector<std::string> spellings(wanted.size());
    numbers.ForEachTerm(text, [&](uint32_t term, TokenSpan words) {
      const size_t rank =
          std::ranges::find(wanted, numbers.hashes()[term]) - wanted.begin();
      if (rank == wanted.size() || !spellings[rank].empty()) return;
      for (const Token word : words) spellings[rank] += tokenized.words[word];
    });
    labels.push_back(JoinLabel(std::move(spellings)));
  }
  return labels;
}

}  // namespace docdyn
