#ifndef DOCDYN_CORE_TREE_NEWICK_H_
#define DOCDYN_CORE_TREE_NEWICK_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/tree/tree.h"

namespace docdyn {

// Newick text that ends with ";\n". `labels` has one entry for each document. A
// fork is labelled with the support of the branch above it, if that has one.
std::string FormatNewick(const Tree& tree,
                         absl::Span<const std::string> labels);

// Reads one tree whose leaves are exactly `labels`, which must be distinct.
// Comments and the names of forks are skipped, and a missing or negative length
// is zero. Anything else amiss is INVALID_ARGUMENT, with its line and column.
absl::StatusOr<Tree> ParseNewick(absl::string_view text,
                                 absl::Span<const std::string> labels);

}  // namespace docdyn

#endif  // DOCDYN_CORE_TREE_NEWICK_H_
