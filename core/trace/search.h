#ifndef DOCDYN_CORE_TRACE_SEARCH_H_
#define DOCDYN_CORE_TRACE_SEARCH_H_

// Finds words in a study's sentences without reading most of them: each block
// of rows is stored with a Bloom filter of its words. Filters outlive the
// program that wrote them, so a change to their hash or to what a term is needs
// a new name for their column.

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace docdyn {

class WordFilterBuilder {
 public:
  void Add(absl::string_view text);
  size_t words_added() const { return hashes_.size(); }
  // The filter, as printable ASCII. The builder is then empty.
  std::string Finish();

 private:
  std::vector<uint64_t> hashes_;
};

// Words that a text must all have, in any order and case, with or without a
// final s. What no space divides, such as "30-story" or "确诊", must be whole.
class WordQuery {
 public:
  explicit WordQuery(absl::string_view words);

  bool empty() const { return runs_.empty(); }
  bool Matches(absl::string_view text) const;
  // False only if none of the texts in `filter` matches.
  bool MayMatch(absl::string_view filter) const;

 private:
  std::vector<std::vector<uint64_t>> runs_;  // Of hashes.
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_TRACE_SEARCH_H_
