#ifndef DOCDYN_CORE_GROUPING_TERMS_H_
#define DOCDYN_CORE_GROUPING_TERMS_H_

// Texts are compared by their terms. A term is the start of a word, which
// stands in for its stem in any language; a whole word with a digit in it; or
// two adjacent characters of Chinese or Japanese. It is known by its hash.

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/text/tokenizer.h"

namespace docdyn {

using TermHash = uint64_t;

// The index of a term in some list, and a small number that goes with it.
struct TermEntry {
  static constexpr uint32_t kMaxTerms = 1 << 24;
  static constexpr uint32_t kMaxValue = 255;

  uint32_t term : 24;
  uint32_t value : 8;
};

// How often each of some texts uses each term.
struct TermCounts {
  size_t size() const { return digests.size(); }
  // In the order in which the text first uses them.
  absl::Span<const TermEntry> operator[](size_t text) const {
    return {entries.data() + starts[text], starts[text + 1] - starts[text]};
  }

  std::string Serialize() const;
  static absl::StatusOr<TermCounts> Parse(absl::string_view bytes);

  std::vector<TermHash> terms;
  std::vector<uint64_t> digests;  // Equal for texts with the same words.
  std::vector<uint32_t> starts = {0};
  std::vector<TermEntry> entries;
};

// `texts` are a chunk of a corpus: a few megabytes, and one text more.
TermCounts CountTerms(absl::Span<const absl::string_view> texts,
                      Tokenizer tokenizer);

// A label for each text: the words with which it spells the first few of its
// `terms` that it has.
std::vector<std::string> SpellLabels(
    absl::Span<const absl::string_view> texts,
    absl::Span<const absl::Span<const TermHash>> terms, Tokenizer tokenizer);

}  // namespace docdyn

#endif  // DOCDYN_CORE_GROUPING_TERMS_H_
