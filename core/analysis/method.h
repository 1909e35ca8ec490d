#ifndef DOCDYN_CORE_ANALYSIS_METHOD_H_
#define DOCDYN_CORE_ANALYSIS_METHOD_H_

#include <compare>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace docdyn {

// A way to rank a cluster's documents from their texts and the root. The stage
// that computes it declares it.
struct MethodKind {
  absl::string_view name;
  int place = 0;           // Orders the methods in the results.
  bool downwards = false;  // A higher score is earlier.
  bool baseline = false;   // The report measures the other methods against it.
  bool fits_tree = false;  // It also takes summaries, as NAME-summN.
};

struct Method {
  const MethodKind* kind = nullptr;
  int sentences = 0;  // For a tree of summaries, their length; otherwise zero.

  friend bool operator==(Method, Method) = default;
  friend auto operator<=>(Method a, Method b) {
    return std::pair(a.kind->place, a.sentences) <=>
           std::pair(b.kind->place, b.sentences);
  }
};

// Such as "oov" or "tree-summ5".
std::string MethodName(Method method);
absl::StatusOr<Method> ParseMethod(absl::string_view name);

// The paper's eleven, sorted.
std::vector<Method> PaperMethods();

// The methods that `names` stand for, sorted and without repeats. "paper" and
// "all" stand for several, and no names for all that take no summaries. An
// unknown name is INVALID_ARGUMENT, with a suggestion.
absl::StatusOr<std::vector<Method>> ParseMethods(
    absl::Span<const std::string> names);

// Every name that ParseMethods takes, for people.
std::string ListMethodNames();

}  // namespace docdyn

#endif  // DOCDYN_CORE_ANALYSIS_METHOD_H_
