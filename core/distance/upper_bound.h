#ifndef DOCDYN_CORE_DISTANCE_UPPER_BOUND_H_
#define DOCDYN_CORE_DISTANCE_UPPER_BOUND_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/text/token_corpus.h"

namespace docdyn {

// Finds upper bounds of one text's edit distances, in about the time it takes
// to read the texts. It lines up the runs of words that two texts share and
// counts everything between them as edits, which for versions of one text is
// close to the distance.
class UpperBound {
 public:
  // `text` must outlive this.
  explicit UpperBound(TokenSpan text);

  // At least the distance to `other` and at most the longer length. Stops
  // looking after `most_runs` runs.
  uint32_t To(TokenSpan other, size_t most_runs);

 private:
  // A shared run, by where it ends in each text, and the cost of a way there.
  struct Run {
    int64_t other_end = 0;
    int64_t text_end = 0;
    int64_t cost = 0;
  };

  size_t Bucket(const Token* phrase) const;

  // The place of `phrase` in the text that is nearest to `expected`, or -1.
  int64_t Find(const Token* phrase, int64_t expected) const;

  // Sets the cost of `run`, of `length` words, by way of `best` or a recent
  // one.
  void Chain(Run& run, int64_t length, const Run& best) const;

  TokenSpan text_;
  int bucket_bits_;
  // Lists of the places where phrases with one hash start, in order: the first
  // by hash, and the next by place.
  std::vector<int32_t> first_place_;
  std::vector<int32_t> next_place_;
  std::vector<Run> runs_;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_DISTANCE_UPPER_BOUND_H_
