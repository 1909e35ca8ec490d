#ifndef DOCDYN_CORE_LINEAGE_NOMINATOR_H_
#define DOCDYN_CORE_LINEAGE_NOMINATOR_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/lineage/phrases.h"
#include "core/lineage/sources.h"
#include "core/text/token_corpus.h"

namespace docdyn::lineage {

// Takes texts from early to late, and nominates a few sources for each. A
// phrase votes for the text that brought it in and for the latest three to
// hold it, so boilerplate costs no more than other words. The most votes find
// the text's family, and those of rare phrases its place in the family.
class Nominator {
 public:
  Nominator(size_t texts, size_t phrases);

  // Every text must be previewed before the first is added. That keeps the
  // phrases that occur only once, which are most, out of the index.
  void Preview(TokenSpan words);

  // Returns the text's origins, with the nominees as sources. Their `shared`
  // counts only the phrases that voted for them, and they have no `credit`.
  // Sets one of `counts` for each phrase.
  Origins Add(uint32_t text, TokenSpan words, HolderCount* counts);

 private:
  struct Holders {
    uint32_t count = 0;
    uint32_t first = 0;
    std::array<uint32_t, 3> latest = {};  // From the last.

    friend bool operator==(const Holders&, const Holders&) = default;
  };
  struct Ballot {
    uint32_t votes = 0;
    float rare_votes = 0;  // Each over the square of the phrase's holders.
    uint32_t inherited = 0;
  };
  // A bit in each for a 64th of the phrases that fall to this pair.
  struct Sightings {
    uint64_t once = 0;
    uint64_t twice = 0;
  };

  void ListRecurring(TokenSpan words);
  void CastVotes(const Holders& holders, uint32_t phrases);
  std::vector<Source> CountVotes();

  std::vector<Sightings> sightings_;
  size_t recurring_count_ = 0;
  absl::flat_hash_map<uint32_t, Holders> index_;

  // Of the text in hand.
  struct Occurrence {
    uint32_t key = 0;
    uint32_t place = 0;
  };
  std::vector<Occurrence> recurring_;
  std::vector<Ballot> ballots_;
  std::vector<uint32_t> nominees_;
};

}  // namespace docdyn::lineage

#endif  // DOCDYN_CORE_LINEAGE_NOMINATOR_H_
