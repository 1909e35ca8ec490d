#include "core/trace/word_pairs.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "core/base/status_macros.h"

namespace docdyn::tracing {

absl::StatusOr<Wordings> Wordings::Of(const ClusterText& text,
                                      const ProgressFn& progress) {
  constexpr uint32_t kEdge = UINT32_MAX;
  constexpr uint32_t kAnyNumeral = UINT32_MAX - 1;
  std::vector<uint32_t> words(text.terms.size());
  std::ranges::transform(text.terms, words.begin(), &Term::word);

  Wordings result;
  absl::flat_hash_map<absl::Span<const uint32_t>, uint32_t> wordings;
  absl::flat_hash_map<uint64_t, uint32_t> pairs(words.size() / 2);
  std::vector<uint32_t> last_holder;  // By pair.
  for (uint32_t i = 0; i < text.sentences.size(); ++i) {
    if (i % 4096 == 0)
      RETURN_IF_ERROR(progress(1.0 * i / text.sentences.size()));
    const absl::Span<const Term> terms = text.TermsOf(i);
    const auto [found, is_new] = wordings.try_emplace(
        absl::MakeSpan(&words[text.sentences[i].first_term], terms.size()),
        wordings.size());
    const uint32_t wording = found->second;
    result.wordings_.push_back(wording);
    if (!is_new) continue;
    uint64_t key = kEdge;
    const auto add_pair = [&](uint32_t second) {
      key = key << 32 | second;
      const uint32_t pair = pairs.try_emplace(key, pairs.size()).first->second;
      if (pair == last_holder.size()) last_holder.push_back(UINT32_MAX);
      if (std::exchange(last_holder[pair], wording) != wording) {
        result.pairs_.push_back(pair);
      }
    };
    for (const Term& term : terms) {
      add_pair(term.kind == TermKind::kNumeral ? kAnyNumeral : term.word);
    }
    add_pair(kEdge);
    result.starts_.push_back(result.pairs_.size());
  }
  result.pair_count_ = pairs.size();
  return result;
}

absl::InlinedVector<WordingIndex::Match, 3> WordingIndex::Find(
    uint32_t wording) {
  const absl::Span<const uint32_t> pairs = wordings_.Pairs(wording);
  sought_.Clear();
  votes_.clear();
  for (const uint32_t pair : pairs) {
    sought_.Set(pair);
    if (holders_.Has(pair)) votes_.push_back(holders_[pair]);
  }
  absl::c_sort(votes_);
  absl::InlinedVector<std::pair<uint32_t, uint32_t>, 16> tally;
  for (size_t begin = 0, end = 0; begin < votes_.size(); begin = end) {
    while (end < votes_.size() && votes_[end] == votes_[begin]) ++end;
    if (end - begin > 1) tally.emplace_back(end - begin, votes_[begin]);
  }
  absl::c_sort(tally, std::greater());

  absl::InlinedVector<Match, 3> matches;
  for (size_t i = 0; i < std::min<size_t>(tally.size(), 3); ++i) {
    const absl::Span<const uint32_t> other = wordings_.Pairs(tally[i].second);
    const uint32_t shared = absl::c_count_if(
        other, [&](uint32_t pair) { return sought_.Has(pair); });
    matches.push_back({tally[i].second, shared,
                       2.0F * shared / (pairs.size() + other.size())});
  }
  std::ranges::sort(matches, std::greater(), [](const Match& match) {
    return std::pair(match.dice, match.wording);
  });
  return matches;
}

}  // namespace docdyn::tracing
