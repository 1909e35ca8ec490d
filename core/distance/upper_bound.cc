#include "core/distance/upper_bound.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace docdyn {
namespace {

// Runs are found by looking up phrases of this many words.
constexpr int64_t kPhraseWords = 4;
// How many places of a repeated phrase are considered.
constexpr int kMostPlaces = 16;
// How many earlier runs each one may continue, besides the best so far.
constexpr size_t kRecentRuns = 6;

bool SamePhrase(const Token* a, const Token* b) {
  return std::memcmp(a, b, kPhraseWords * sizeof(Token)) == 0;
}

// How many words, up to `most`, are the same from `a` and `b` on.
int64_t SharedLength(const Token* a, const Token* b, int64_t most) {
  int64_t length = 0;
  while (length + kPhraseWords <= most && SamePhrase(a + length, b + length)) {
    length += kPhraseWords;
  }
  while (length < most && a[length] == b[length]) ++length;
  return length;
}

}  // namespace

UpperBound::UpperBound(TokenSpan text)
    : text_(text),
      bucket_bits_(std::bit_width(text.size()) + 1),
      first_place_(size_t{1} << bucket_bits_, -1),
      next_place_(text.size()) {
  for (int64_t place = std::ssize(text) - kPhraseWords; place >= 0; --place) {
    next_place_[place] =
        std::exchange(first_place_[Bucket(&text[place])], place);
  }
}

size_t UpperBound::Bucket(const Token* phrase) const {
  uint64_t halves[2];
  static_assert(sizeof(halves) == kPhraseWords * sizeof(Token));
  std::memcpy(halves, phrase, sizeof(halves));
  return (halves[0] * 0x9E3779B97F4A7C15 + halves[1] * 0xC2B2AE3D27D4EB4F) >>
         (64 - bucket_bits_);
}

int64_t UpperBound::Find(const Token* phrase, int64_t expected) const {
  if (expected + kPhraseWords <= std::ssize(text_) &&
      SamePhrase(phrase, &text_[expected])) {
    return expected;
  }
  int64_t found = -1;
  int64_t place = first_place_[Bucket(phrase)];
  for (int tries = 0; tries < kMostPlaces && place >= 0; ++tries) {
    if (found >= 0 && place - expected >= expected - found) break;
    if (SamePhrase(phrase, &text_[place])) found = place;
    place = next_place_[place];
  }
  return found;
}

void UpperBound::Chain(Run& run, int64_t length, const Run& best) const {
  const auto cost_after = [&](const Run& earlier) {
    const int64_t other_gap = run.other_end - earlier.other_end;
    const int64_t text_gap = run.text_end - earlier.text_end;
    const int64_t usable = std::min({length, other_gap, text_gap});
    return usable < 0 ? INT64_MAX
                      : earlier.cost + std::max(other_gap, text_gap) - usable;
  };
  run.cost = std::min(cost_after(Run()), cost_after(best));
  for (size_t i = runs_.size() - std::min(runs_.size(), kRecentRuns);
       i < runs_.size(); ++i) {
    run.cost = std::min(run.cost, cost_after(runs_[i]));
  }
}

uint32_t UpperBound::To(TokenSpan other, size_t most_runs) {
  const int64_t other_size = other.size();
  const int64_t text_size = text_.size();
  const auto total = [&](const Run& run) {
    return run.cost +
           std::max(other_size - run.other_end, text_size - run.text_end);
  };
  Run best;
  runs_.assign(2, Run());
  int64_t at = 0;
  while (at + kPhraseWords <= other_size && runs_.size() - 2 < most_runs) {
    const int64_t found = Find(&other[at], at + best.text_end - best.other_end);
    if (found < 0) {
      // Hurry through long stretches that the texts do not share.
      at += 1 + std::min<int64_t>((at - runs_.back().other_end) / 16, 30);
      continue;
    }
    // The run may overlap the last one, which may have been a false lead.
    const int64_t most_before = std::min(found, at - runs_.end()[-2].other_end);
    int64_t before = 0;
    while (before < most_before &&
           other[at - before - 1] == text_[found - before - 1]) {
      ++before;
    }
    const int64_t after =
        SharedLength(&other[at], &text_[found],
                     std::min(other_size - at, text_size - found));
    Run run = {at + after, found + after};
    Chain(run, before + after, best);
    if (total(run) < total(best)) best = run;
    runs_.push_back(run);
    at += after;
  }
  return total(best);
}

}  // namespace docdyn
