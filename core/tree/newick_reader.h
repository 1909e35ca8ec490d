#ifndef DOCDYN_CORE_TREE_NEWICK_READER_H_
#define DOCDYN_CORE_TREE_NEWICK_READER_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/tree/tree.h"

namespace docdyn {

struct LabeledTree {
  Tree tree;
  std::vector<std::string> labels;  // Of its documents, in the order written.
};

// As ParseNewick, for a tree with any leaves. A fork's name that is a number
// from 0 to 1 is its support.
absl::StatusOr<LabeledTree> ReadNewick(absl::string_view text);

}  // namespace docdyn

#endif  // DOCDYN_CORE_TREE_NEWICK_READER_H_
