#ifndef DOCDYN_CORE_TRACE_FIGURES_H_
#define DOCDYN_CORE_TRACE_FIGURES_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/strings/string_view.h"
#include "core/trace/cluster_text.h"
#include "core/trace/language.h"

namespace docdyn::tracing {

// A figure or a name, where it stands in a sentence.
struct Value {
  uint32_t sentence = 0;
  uint32_t begin = 0;  // Among the sentence's terms.
  uint32_t end = 0;
  absl::string_view text;
  std::optional<double> number;  // None for a name.
  std::optional<double> high;    // The other end of a range.
  bool alternatives = false;     // Such as "three or four".
  // It may be no quantity at all: a year, a code, or "one" as an article.
  bool doubtful = false;
  bool duration = false;  // Or an age.
};

// One document's use of a value.
struct Mention {
  uint32_t document = 0;
  uint32_t value = 0;  // An index into a list of values.
  uint32_t place = 0;  // How many sentences come before it.
};

// The mentions that make up a fact: one a document, in order.
using Series = std::vector<Mention>;

// The quantities of every sentence, in order, such as 1 234, 4-1/2, 1.2
// million, twenty-one or 0 to 1/4. Dates, times and the numbers of items are
// left out.
std::vector<Value> FindFigures(const ClusterText& text,
                               const Language& language);

// Every mention of `values`, which are in the order of their sentences.
std::vector<Mention> FindMentions(const ClusterText& text,
                                  absl::Span<const Value> values);

}  // namespace docdyn::tracing

#endif  // DOCDYN_CORE_TRACE_FIGURES_H_
