#include "core/lineage/nominator.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace docdyn::lineage {
namespace {

// How many sources are nominated for a text, and how many of them by the most
// votes.
constexpr size_t kMostNominees = 12;
constexpr size_t kPopularNominees = 2;

// With this many phrases to a pair of words of sightings, about one in ten of
// those that occur once is taken to recur.
constexpr size_t kPhrasesPerSightings = 8;

uint64_t SightingBit(Phrase phrase) { return uint64_t{1} << (phrase >> 58); }

size_t SightingPlace(Phrase phrase, size_t size) {
  return (phrase >> 16 & UINT32_MAX) * size >> 32;
}

}  // namespace

Nominator::Nominator(size_t texts, size_t phrases)
    : sightings_(1 + phrases / kPhrasesPerSightings), ballots_(texts) {}

void Nominator::Preview(TokenSpan words) {
  size_t count = 0;
  for (size_t place = 0; place < PhraseCount(words); ++place) {
    const Phrase phrase = PhraseAt(words, place);
    Sightings& seen = sightings_[SightingPlace(phrase, sightings_.size())];
    const uint64_t again = seen.once & SightingBit(phrase);
    count += (again & ~seen.twice) != 0;
    seen = {seen.once | SightingBit(phrase), seen.twice | again};
  }
  recurring_count_ += count;
}

void Nominator::ListRecurring(TokenSpan words) {
  recurring_.resize(PhraseCount(words));
  size_t count = 0;
  for (uint32_t place = 0; place < recurring_.size(); ++place) {
    const Phrase phrase = PhraseAt(words, place);
    recurring_[count] = {static_cast<uint32_t>(phrase >> 32), place};
    count += (sightings_[SightingPlace(phrase, sightings_.size())].twice &
              SightingBit(phrase)) != 0;
  }
  recurring_.resize(count);
}

Origins Nominator::Add(uint32_t text, TokenSpan words, HolderCount* counts) {
  constexpr size_t kLookahead = 8;
  // Phrases that were taken for one another need entries of their own.
  if (text == 0) index_.reserve(recurring_count_ + recurring_count_ / 2);
  ListRecurring(words);
  std::fill_n(counts, PhraseCount(words), 0);
  uint32_t repeated = 0;
  uint32_t borrowed = 0;
  // Phrases in a row mostly have the same holders, and vote together.
  Holders run;
  uint32_t run_length = 0;
  for (size_t i = 0; i < recurring_.size(); ++i) {
    index_.prefetch(
        recurring_[std::min(i + kLookahead, recurring_.size() - 1)].key);
    const auto [key, place] = recurring_[i];
    Holders& holders = index_[key];
    if (holders.count == 0) {
      holders.first = text;
    } else if (holders.latest[0] == text) {
      counts[place] = kRepeated;
      ++repeated;
      continue;
    } else {
      counts[place] = std::min<uint32_t>(holders.count, kRepeated - 1);
      ++borrowed;
      if (holders != run) {
        CastVotes(std::exchange(run, holders), std::exchange(run_length, 0));
      }
      ++run_length;
    }
    std::shift_right(holders.latest.begin(), holders.latest.end(), 1);
    holders.latest[0] = text;
    ++holders.count;
  }
  CastVotes(run, run_length);
  const uint32_t phrases = PhraseCount(words) - repeated;
  return {phrases, phrases - borrowed, CountVotes()};
}

void Nominator::CastVotes(const Holders& holders, uint32_t phrases) {
  if (phrases == 0) return;
  const float count = holders.count;
  const auto vote = [&](uint32_t text) {
    Ballot& ballot = ballots_[text];
    if (ballot.votes == 0) nominees_.push_back(text);
    ballot.votes += phrases;
    ballot.rare_votes += phrases / (count * count);
  };
  vote(holders.first);
  ballots_[holders.first].inherited += phrases;
  std::for_each_n(holders.latest.begin(),
                  std::min<size_t>(holders.count - 1, holders.latest.size()),
                  vote);
}

std::vector<Source> Nominator::CountVotes() {
  std::vector<Source> winners(std::min(nominees_.size(), kMostNominees));
  const auto elect = [&](size_t begin, size_t end, auto Ballot::* votes) {
    std::ranges::partial_sort(
        nominees_.begin() + begin, nominees_.begin() + end, nominees_.end(),
        std::greater(),
        [&](uint32_t text) { return std::pair(ballots_[text].*votes, text); });
  };
  const size_t popular = std::min(winners.size(), kPopularNominees);
  elect(0, popular, &Ballot::votes);
  elect(popular, winners.size(), &Ballot::rare_votes);
  for (size_t i = 0; i < winners.size(); ++i) {
    winners[i].text = nominees_[i];
    winners[i].shared = ballots_[nominees_[i]].votes;
    winners[i].inherited = ballots_[nominees_[i]].inherited;
  }
  for (const uint32_t text : nominees_) ballots_[text] = {};
  nominees_.clear();
  return winners;
}

}  // namespace docdyn::lineage
