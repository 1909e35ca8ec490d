#ifndef DOCDYN_CORE_TRACE_TRACE_H_
#define DOCDYN_CORE_TRACE_TRACE_H_

// Follows facts and passages through one cluster's timeline. Documents are
// named by their index in it, and every string_view is part of one's text.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/base/progress.h"

namespace docdyn {

struct TracedDocument {
  absl::string_view text;  // UTF-8, without markup.
  absl::string_view source;
  std::optional<uint32_t> parent;  // An earlier document.
  bool guessed = false;            // It has no date to fix its place.
  // How many of the documents just before it may in truth come after it.
  uint32_t may_precede = 0;
};

// How a value relates to the statement before it.
enum class ValueStatus {
  kNew,  // The fact's first statement.
  kRepeated,
  kChanged,
  // It offers alternatives, or contradicts another source without being news:
  // it is as old as that source's statement, or goes back to an earlier value.
  kDisputed,
};

// What one document says of a fact.
struct Statement {
  uint32_t document = 0;
  absl::string_view value;
  std::optional<double> number;       // The low end of a range.
  std::optional<double> number_high;  // Only for a range.
  absl::string_view sentence;
  ValueStatus status = ValueStatus::kNew;
  uint32_t first_document = 0;  // The first to give this value.
  bool first_guessed = false;   // That rests on a guessed place.
};

struct Fact {
  std::string label;                  // Its usual wording, with ___ as a blank.
  std::vector<Statement> statements;  // In order; at least two.
  // The index of the statement since which the latest value has stood.
  uint32_t standing_since = 0;
  // That value has been repeated, and more often than any before it was.
  bool settled = false;
};

enum class PassageChange { kAdded, kReworded, kRemoved, kRestored, kCopied };

struct PassageEvent {
  uint32_t passage = 0;  // From 0, in the order of first appearance.
  uint32_t document = 0;
  PassageChange change = PassageChange::kAdded;
  absl::string_view text;  // As it stands there, or last stood.
  // The document that the wording was taken from, if it is not new; for a
  // removal, the version that last had it.
  std::optional<uint32_t> from;
  bool guessed = false;  // Who had it first rests on a guessed place.
};

// Where a passage stands in a document.
struct PassageSpan {
  uint32_t document = 0;
  uint32_t passage = 0;
  uint32_t begin = 0;  // In bytes.
  uint32_t end = 0;
  uint32_t worded_in = 0;  // The first document with this wording.
};

struct Trace {
  std::vector<Fact> facts;           // The most important first.
  std::vector<PassageEvent> events;  // By passage, and then by document.
  std::vector<PassageSpan> spans;    // By document, and then by place.
};

// Time and memory grow with the length of the texts.
absl::StatusOr<Trace> TraceCluster(absl::Span<const TracedDocument> timeline,
                                   const ProgressFn& progress);

}  // namespace docdyn

#endif  // DOCDYN_CORE_TRACE_TRACE_H_
