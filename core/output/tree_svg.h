#ifndef DOCDYN_CORE_OUTPUT_TREE_SVG_H_
#define DOCDYN_CORE_OUTPUT_TREE_SVG_H_

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/analysis/options.h"
#include "core/output/display.h"
#include "core/tree/tree.h"

namespace docdyn {

// Draws the part of `tree` that joins the `documents`, of which there is at
// least one, as a standalone SVG image. Depth runs to the right, and branches
// are turned so that the leaves run downwards in about the order given. A few
// branches that would crush the rest are shortened, and marked so. `labels` and
// `colors` cover every document, and `unit` says what a branch's length counts.
// Each leaf's element has its index as `data-document`.
std::string DrawTree(const Tree& tree, absl::Span<const uint32_t> documents,
                     absl::Span<const std::string> labels,
                     const TimeColors& colors, absl::string_view unit);

// The `unit` of a cluster's trees.
absl::string_view TreeUnit(const AnalysisOptions& options);

}  // namespace docdyn

#endif  // DOCDYN_CORE_OUTPUT_TREE_SVG_H_
