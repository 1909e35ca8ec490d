#include "core/trace/search.h"

#include <utility>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/base/digest.h"
#include "core/trace/terms.h"

namespace docdyn {
namespace {

// A filter passes a word that it lacks about one time in 300.
constexpr int kBitsPerWord = 12;
constexpr int kProbes = 6;
// Each character is kNoBits plus six bits.
constexpr int kBitsPerCharacter = 6;
constexpr char kNoBits = '@' - 1;

void AppendHashes(absl::string_view text, std::vector<uint64_t>& hashes) {
  thread_local std::vector<tracing::Term> terms;
  terms.clear();
  tracing::AppendTerms(text, terms, tracing::Unspaced::kByCharacter);
  for (const tracing::Term& term : terms) {
    const std::string folded =
        tracing::FoldTerm(text.substr(term.begin, term.end - term.begin));
    absl::string_view word = folded;
    if (word.size() > 3 && !absl::ConsumeSuffix(&word, "'s")) {
      absl::ConsumeSuffix(&word, "s");
    }
    hashes.push_back(Checksum(word));
  }
}

// Calls `visit` with the character and the mask of each bit that a word sets.
void ForEachProbe(uint64_t hash, size_t characters, const auto& visit) {
  for (int probe = 0; probe < kProbes; ++probe) {
    hash = hash * 0x9E3779B97F4A7C15 + 1;
    const uint64_t bit = (hash >> 32) * (characters * kBitsPerCharacter) >> 32;
    visit(bit / kBitsPerCharacter, 1 << bit % kBitsPerCharacter);
  }
}

}  // namespace

void WordFilterBuilder::Add(absl::string_view text) {
  AppendHashes(text, hashes_);
}

std::string WordFilterBuilder::Finish() {
  const absl::flat_hash_set<uint64_t> distinct(hashes_.begin(), hashes_.end());
  hashes_.clear();
  std::string filter(1 + distinct.size() * kBitsPerWord / kBitsPerCharacter, 0);
  for (const uint64_t hash : distinct) {
    ForEachProbe(hash, filter.size(),
                 [&](size_t i, int mask) { filter[i] |= mask; });
  }
  for (char& bits : filter) bits += kNoBits;
  return filter;
}

WordQuery::WordQuery(absl::string_view words) {
  for (const absl::string_view piece :
       absl::StrSplit(words, absl::ByAnyChar(" \t\r\n"))) {
    std::vector<uint64_t> run;
    AppendHashes(piece, run);
    if (!run.empty()) runs_.push_back(std::move(run));
  }
}

bool WordQuery::Matches(absl::string_view text) const {
  std::vector<uint64_t> hashes;
  AppendHashes(text, hashes);
  return absl::c_all_of(runs_, [&](const std::vector<uint64_t>& run) {
    return absl::c_search(hashes, run) != hashes.end();
  });
}

bool WordQuery::MayMatch(absl::string_view filter) const {
  if (filter.empty()) return true;
  bool all = true;
  for (const std::vector<uint64_t>& run : runs_) {
    for (const uint64_t hash : run) {
      ForEachProbe(hash, filter.size(), [&](size_t i, int mask) {
        all = all && ((filter[i] - kNoBits) & mask) != 0;
      });
    }
  }
  return all;
}

}  // namespace docdyn
