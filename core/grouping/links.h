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
#include "core/grouping/corpus_sketch.h"

namespace docdyn {

// The most distinct texts that can be indexed.
inline constexpr size_t kMaxIndexedTexts = 1 << 25;

inline constexpr size_t kMostLinksOfText = 14;

// Two texts, by their numbers in the CorpusSketch.
struct TextLink {
  friend auto operator<=>(const TextLink&, const TextLink&) = default;

  uint32_t from;
  uint32_t to;
};

// An entry in the list of a term. One of no weight sets lists apart.
struct Posting {
  uint32_t text : 25;
  uint32_t weight : 7;
};

// It takes about 100 bytes for each text.
class TextIndex {
 public:
  explicit TextIndex(const CorpusSketch& corpus, size_t shard_texts = 8192);

  size_t text_count() const { return texts_; }
  size_t shard_count() const { return shards_.size(); }
  // All that FindLinks needs for a range of the texts, as bytes.
  std::string Shard(size_t shard) const;
  size_t MostShardBytes(size_t shard) const;

 private:
  // Where a shard's texts lie in the list of one term.
  struct Stretch {
    size_t begin;
    size_t end;
  };

  size_t texts_;
  size_t shard_texts_;
  std::vector<Posting> postings_;
  std::vector<std::vector<Stretch>> shards_;
};

// The links from each text of a shard, in order. They do not depend on the size
// of the shards. The work for a text is bounded, however many others share its
// terms.
absl::StatusOr<std::vector<TextLink>> FindLinks(absl::string_view shard);

}  // namespace docdyn

#endif  // DOCDYN_CORE_GROUPING_LINKS_H_
