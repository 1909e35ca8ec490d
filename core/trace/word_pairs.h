#ifndef DOCDYN_CORE_TRACE_WORD_PAIRS_H_
#define DOCDYN_CORE_TRACE_WORD_PAIRS_H_

// Finds the sentence that another was made from, by the pairs of neighbouring
// words that they share, without comparing it with them all.

#include <cstdint>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/base/progress.h"
#include "core/trace/cluster_text.h"

namespace docdyn::tracing {

// A cluster's wordings, as sets of word pairs. Sentences have one wording if
// they differ only in case, spacing and punctuation. In a pair all numerals are
// alike, and the start and end of the sentence count as words.
class Wordings {
 public:
  static absl::StatusOr<Wordings> Of(const ClusterText& text,
                                     const ProgressFn& progress);

  uint32_t OfSentence(uint32_t sentence) const { return wordings_[sentence]; }
  absl::Span<const uint32_t> Pairs(uint32_t wording) const {
    return absl::MakeSpan(pairs_).subspan(
        starts_[wording], starts_[wording + 1] - starts_[wording]);
  }
  size_t size() const { return starts_.size() - 1; }
  size_t pair_count() const { return pair_count_; }

 private:
  std::vector<uint32_t> wordings_;
  std::vector<uint32_t> pairs_;
  std::vector<size_t> starts_ = {0};
  size_t pair_count_ = 0;
};

// A map from small numbers to numbers that is emptied in constant time.
class ScratchMap {
 public:
  explicit ScratchMap(size_t size) : slots_(size) {}

  void Clear() { ++generation_; }
  void Set(uint32_t key, uint32_t value = 0) {
    slots_[key] = {generation_, value};
  }
  bool Has(uint32_t key) const { return slots_[key].generation == generation_; }
  uint32_t operator[](uint32_t key) const { return slots_[key].value; }

 private:
  struct Slot {
    uint32_t generation = 0;
    uint32_t value = 0;
  };
  std::vector<Slot> slots_;
  uint32_t generation_ = 1;
};

// Remembers, for each pair, only the last wording added that has it. A rare
// pair then points to the right wording, and common ones scatter their votes.
class WordingIndex {
 public:
  struct Match {
    uint32_t wording = 0;
    uint32_t shared = 0;  // Pairs.
    float dice = 0;       // Those, as a share of the two wordings' mean size.
  };

  explicit WordingIndex(const Wordings& wordings)
      : wordings_(wordings),
        holders_(wordings.pair_count()),
        sought_(wordings.pair_count()) {}

  void Clear() { holders_.Clear(); }
  void Add(uint32_t wording) {
    for (const uint32_t pair : wordings_.Pairs(wording)) {
      holders_.Set(pair, wording);
    }
  }

  // The few wordings most like `wording`, the closest first.
  absl::InlinedVector<Match, 3> Find(uint32_t wording);

 private:
  const Wordings& wordings_;
  ScratchMap holders_;
  ScratchMap sought_;
  std::vector<uint32_t> votes_;
};

}  // namespace docdyn::tracing

#endif  // DOCDYN_CORE_TRACE_WORD_PAIRS_H_
