#ifndef DOCDYN_CORE_GROUPING_LINKS_H_
#define DOCDYN_CORE_GROUPING_LINKS_H_

// Which pairs of texts are worth comparing, found through an index of each
// text's heaviest terms.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/base/progress.h"
#include "core/grouping/corpus_sketch.h"

namespace docdyn {

// The most distinct texts that can be indexed.
inline constexpr size_t kMaxIndexedTexts = 1 << 25;

// Two texts, by their numbers in the CorpusSketch.
struct TextLink {
  friend auto operator<=>(const TextLink&, const TextLink&) = default;

  uint32_t from;
  uint32_t to;
};

// The index, as blocks of bytes: each is about `block_bytes` long, or holds one
// term. It takes about 100 bytes for each text.
std::vector<std::string> IndexTexts(const CorpusSketch& corpus,
                                    size_t block_bytes);

// The links from each of the texts in [begin, end), in that order. They do not
// depend on the range, or on the size of the blocks. The work for a text is
// bounded, however many others share its terms.
absl::StatusOr<std::vector<TextLink>> FindLinks(
    absl::Span<const absl::string_view> index, size_t texts, size_t begin,
    size_t end, const ProgressFn& progress);

}  // namespace docdyn

#endif  // DOCDYN_CORE_GROUPING_LINKS_H_
