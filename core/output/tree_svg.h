#ifndef DOCDYN_CORE_OUTPUT_TREE_SVG_H_
#define DOCDYN_CORE_OUTPUT_TREE_SVG_H_

#include <cstdint>
#include <string>

#include "absl/types/span.h"
#include "core/analysis/cluster_result.h"
#include "core/output/display.h"
#include "core/tree/tree.h"

namespace docdyn {

struct TreeStyle {
  // Without labels the drawing has a fixed height, however many leaves.
  bool labels = true;
  bool normalized = false;  // As in AnalysisOptions.
};

// Draws the part of `tree` that joins the `documents`, of which there is at
// least one, as a standalone SVG image. Depth runs to the right, and branches
// are turned so that the timeline runs downwards. Each leaf's element has its
// index as `data-document`.
std::string DrawTree(const ClusterResult& result, const Tree& tree,
                     absl::Span<const uint32_t> documents,
                     const TimeColors& colors, const TreeStyle& style);

}  // namespace docdyn

#endif  // DOCDYN_CORE_OUTPUT_TREE_SVG_H_
