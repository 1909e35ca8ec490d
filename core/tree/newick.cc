#include "core/tree/newick.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace docdyn {
namespace {

// Even an underscore is quoted, since Newick reads a bare one as a space.
void AppendLabel(const std::string& label, std::string& text) {
  const bool plain = !label.empty() && std::ranges::all_of(label, [](char c) {
    return absl::ascii_isalnum(c) || c == '.' || c == '-';
  });
  if (plain) {
    text += label;
  } else {
    absl::StrAppend(&text, "'", absl::StrReplaceAll(label, {{"'", "''"}}), "'");
  }
}

// The fewest digits that read back as the same number.
void AppendLength(double length, std::string& text) {
  std::array<char, 32> digits;
  text += ':';
  text.append(digits.data(),
              std::to_chars(digits.begin(), digits.end(), length).ptr);
}

}  // namespace

std::string FormatNewick(const Tree& tree,
                         absl::Span<const std::string> labels) {
  std::string text;
  const auto nodes = static_cast<int32_t>(tree.parent.size());
  for (int32_t node = 0; node < nodes; ++node) {
    if (tree.document[node] == Tree::kNone) {
      text += '(';
      continue;
    }
    AppendLabel(labels[tree.document[node]], text);
    const bool last = node + 1 == nodes;
    const int32_t next_parent = last ? Tree::kNone : tree.parent[node + 1];
    for (int32_t ended = node; ended != 0; ended = tree.parent[ended]) {
      if (!tree.support.empty() && !std::isnan(tree.support[ended])) {
        absl::StrAppend(&text, tree.support[ended]);
      }
      AppendLength(tree.length[ended], text);
      if (tree.parent[ended] == next_parent) break;
      text += ')';
    }
    if (!last) text += ',';
  }
  return text + ";\n";
}

}  // namespace docdyn
