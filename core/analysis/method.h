#ifndef DOCDYN_CORE_ANALYSIS_METHOD_H_
#define DOCDYN_CORE_ANALYSIS_METHOD_H_

#include <compare>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace docdyn {

// A way to rank a cluster's documents from their texts and the root.
struct Method {
  // In the order of the output tables.
  enum class Kind { kTree, kOov, k1Gram, k3Gram, kDistance, kLength, kWalk };

  Kind kind = Kind::kTree;
  // For a tree of summaries, their length; otherwise zero.
  int sentences = 0;

  bool uses_distances() const {
    return kind == Kind::kTree || kind == Kind::kDistance;
  }
  bool uses_model() const {
    return kind == Kind::kOov || kind == Kind::k1Gram || kind == Kind::k3Gram;
  }

  friend auto operator<=>(const Method&, const Method&) = default;
};

// Such as "oov" or "tree-summ5".
std::string MethodName(Method method);
absl::StatusOr<Method> ParseMethod(absl::string_view name);

// The paper's eleven, sorted.
std::vector<Method> PaperMethods();

// The methods that `names` stand for, sorted and without repeats. "paper" and
// "all" stand for several, and no names for the default ones. An unknown name
// is INVALID_ARGUMENT, with a suggestion.
absl::StatusOr<std::vector<Method>> ParseMethods(
    absl::Span<const std::string> names);

}  // namespace docdyn

#endif  // DOCDYN_CORE_ANALYSIS_METHOD_H_
