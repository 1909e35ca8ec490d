#ifndef DOCDYN_CORE_REPORT_TEXT_POOL_H_
#define DOCDYN_CORE_REPORT_TEXT_POOL_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/report/json.h"

namespace docdyn {

// Where a traced passage starts in a text.
struct PassageStart {
  size_t byte;
  int64_t passage;
  int64_t worded_in;  // The first document with this wording.
};

// The strings of one cluster, each kept once. Versions share most of their
// sentences, so many more of them fit in a page than would whole.
class TextPool {
 public:
  // Returns its number in the pool.
  uint32_t Add(absl::string_view text) { return AddEntry(Json::String(text)); }

  // Cuts `text` at its `passages`, which are in order, or without any at lines
  // and sentences. Returns the pieces' numbers as [first, count, first,
  // count...]; or adds nothing, if the pool would pass `most_bytes`.
  std::optional<Json> AddText(absl::string_view text,
                              absl::Span<const PassageStart> passages,
                              size_t most_bytes);

  // Of the entries, and of what AddText returned.
  size_t bytes() const { return bytes_; }

  // An entry is a string, or for a passage [string, passage, worded_in].
  Json ToJson() const;

 private:
  uint32_t AddEntry(Json entry);

  std::deque<Json> entries_;
  absl::flat_hash_map<absl::string_view, uint32_t> numbers_;
  size_t bytes_ = 0;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_REPORT_TEXT_POOL_H_
