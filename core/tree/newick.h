#ifndef DOCDYN_CORE_TREE_NEWICK_H_
#define DOCDYN_CORE_TREE_NEWICK_H_

#include <string>

#include "absl/types/span.h"
#include "core/tree/tree.h"

namespace docdyn {

// Newick text that ends with ";\n". `labels` has one entry for each document.
std::string FormatNewick(const Tree& tree,
                         absl::Span<const std::string> labels);

}  // namespace docdyn

#endif  // DOCDYN_CORE_TREE_NEWICK_H_
