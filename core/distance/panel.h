#ifndef DOCDYN_CORE_DISTANCE_PANEL_H_
#define DOCDYN_CORE_DISTANCE_PANEL_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "core/distance/kernels.h"
#include "core/distance/sliced_table.h"
#include "core/text/token_corpus.h"

namespace docdyn {

// Texts prepared as lanes, to be compared with many others. Gives each part of
// the work to the kernel that is quickest at it.
class Panel {
 public:
  // A text, and room for its distances to as many lanes, from the first, as it
  // is to be compared with. None of them is longer than the text.
  struct Row {
    TokenSpan text;
    absl::Span<uint32_t> distances;
  };

  // `lanes` go from short to long, and are copied.
  explicit Panel(absl::Span<const TokenSpan> lanes);
  Panel(const Panel&) = delete;
  Panel& operator=(const Panel&) = delete;

  void Compare(absl::Span<const Row> rows, KernelMemory& memory);

 private:
  // The lanes of one vector of the sliced kernel. It is worth running on those
  // before `sliced_end`; the rest are too few for their length.
  struct Group {
    size_t begin = 0;
    size_t sliced_end = 0;
    size_t end = 0;
    std::optional<SlicedTable> table;
  };

  // The panel's own number for a word: from 1, or 0 if no lane has it.
  Token& NumberOf(Token word);

  // The time of the sliced kernel on lanes [begin, end), less that of Myers',
  // in cells of the latter for each column.
  double SlicedExcess(size_t begin, size_t end) const;

  void SetUpperBounds(const Row& row) const;
  void CompareGroup(Group& group, absl::Span<const Row> rows,
                    KernelMemory& memory);

  SlicedShape shape_;
  std::vector<Token> low_numbers_;
  absl::flat_hash_map<Token, Token> high_numbers_;
  Token word_count_ = 0;

  std::vector<Token> words_;  // Of the lanes, renumbered and back to back.
  std::vector<TokenSpan> lanes_;
  std::vector<Group> groups_;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_DISTANCE_PANEL_H_
