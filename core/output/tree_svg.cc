#include "core/output/tree_svg.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace docdyn {
namespace {

// In pixels.
constexpr double kImageWidth = 560;
constexpr double kMargin = 12;
constexpr double kLegendHeight = 42;
constexpr double kAxisHeight = 46;
constexpr double kLabelledRowHeight = 14;
constexpr double kRoomyRowHeight = 36;
constexpr double kUsualHeight = 500;
constexpr double kLabelByteWidth = 6.4;

constexpr size_t kLongestLabel = 32;

// XML has no way to write most control characters.
std::string XmlText(absl::string_view text) {
  std::string escaped = absl::StrReplaceAll(text, {{"&", "&amp;"},
                                                   {"<", "&lt;"},
                                                   {">", "&gt;"},
                                                   {"\uFFFE", "\uFFFD"},
                                                   {"\uFFFF", "\uFFFD"}});
  std::ranges::replace_if(escaped, absl::ascii_iscntrl, ' ');
  return escaped;
}

struct NodePlace {
  uint32_t leaves = 0;    // Drawn ones, at or under it.
  double positions = 0;   // The sum of theirs in the timeline.
  uint32_t next_row = 0;  // The first not yet given to a child.
  double depth = 0;
  // The rows of its first and last child.
  double top = std::numeric_limits<double>::infinity();
  double bottom = 0;

  double row() const { return (top + bottom) / 2; }
};

std::vector<NodePlace> PlaceNodes(const ClusterResult& result, const Tree& tree,
                                  absl::Span<const uint32_t> documents) {
  std::vector<bool> drawn(result.documents.size());
  for (const uint32_t document : documents) drawn[document] = true;

  std::vector<NodePlace> places(tree.parent.size());
  std::vector<int32_t> children;
  for (int32_t node = places.size() - 1; node >= 0; --node) {
    NodePlace& place = places[node];
    const int32_t document = tree.document[node];
    if (document != Tree::kNone && drawn[document]) {
      place.leaves = 1;
      place.positions = result.documents[document].position;
    }
    if (node == 0 || place.leaves == 0) continue;
    places[tree.parent[node]].leaves += place.leaves;
    places[tree.parent[node]].positions += place.positions;
    children.push_back(node);
  }

  // Sorting by parent puts every node before its own children.
  std::ranges::sort(children, {}, [&](int32_t node) {
    return std::tuple(tree.parent[node],
                      places[node].positions / places[node].leaves, node);
  });
  for (const int32_t node : children) {
    NodePlace& parent = places[tree.parent[node]];
    places[node].depth = parent.depth + tree.length[node];
    places[node].next_row = parent.next_row;
    parent.next_row += places[node].leaves;
  }
  for (int32_t node = places.size() - 1; node >= 0; --node) {
    NodePlace& place = places[node];
    if (tree.document[node] != Tree::kNone) {
      place.top = place.bottom = place.next_row;
    }
    if (node == 0 || place.leaves == 0) continue;
    NodePlace& parent = places[tree.parent[node]];
    parent.top = std::min(parent.top, place.row());
    parent.bottom = std::max(parent.bottom, place.row());
  }
  return places;
}

class TreeDrawing {
 public:
  TreeDrawing(const ClusterResult& result, const Tree& tree,
              absl::Span<const uint32_t> documents, const TreeStyle& style)
      : result_(result),
        tree_(tree),
        style_(style),
        places_(PlaceNodes(result, tree, documents)),
        row_height_(std::clamp(kUsualHeight / documents.size(),
                               style.labels ? kLabelledRowHeight : 0,
                               kRoomyRowHeight)),
        axis_y_(kLegendHeight + row_height_ * documents.size() + kMargin) {
    for (const NodePlace& place : places_) {
      deepest_ = std::max(deepest_, place.depth);
    }
    if (!(deepest_ > 0) || std::isinf(deepest_)) deepest_ = 1;
    size_t longest = 0;
    for (const uint32_t document : documents) {
      longest = std::max(longest, Label(document).size());
    }
    scale_ = (kImageWidth - 3 * kMargin - longest * kLabelByteWidth) / deepest_;
  }

  std::string Draw(const TimeColors& colors) && {
    absl::StrAppendFormat(
        &svg_,
        "<svg xmlns='http://www.w3.org/2000/svg' width='%1$g' height='%2$.0f' "
        "viewBox='0 0 %1$g %2$.0f' font-family='system-ui, sans-serif' "
        "font-size='11' fill='#59636e'>"
        "<rect width='100%%' height='100%%' fill='#fff'/>",
        kImageWidth, axis_y_ + kAxisHeight);
    if (!colors.first_label.empty()) DrawLegend(colors);
    DrawAxis();
    DrawBranches();
    DrawLeaves(colors);
    return std::move(svg_) + "</svg>\n";
  }

 private:
  double X(double depth) const { return kMargin + depth * scale_; }
  double Y(double row) const {
    return kLegendHeight + (row + 0.5) * row_height_;
  }
  std::string Label(uint32_t document) const {
    return style_.labels
               ? Shortened(result_.documents[document].id, kLongestLabel)
               : "";
  }

  void DrawLegend(const TimeColors& colors) {
    constexpr int kSwatches = 32;
    constexpr int kSwatchWidth = 10;
    constexpr double kEnd = kMargin + kSwatches * kSwatchWidth;
    for (int i = 0; i < kSwatches; ++i) {
      absl::StrAppendFormat(
          &svg_, "<path d='M%1$g 6H%2$gv8H%1$g' fill='%3$s'/>",
          kMargin + i * kSwatchWidth, kEnd, RampColor(i / (kSwatches - 1.0)));
    }
    absl::StrAppendFormat(&svg_,
                          "<text x='%g' y='28'>%s</text>"
                          "<text x='%g' y='28' text-anchor='end'>%s</text>",
                          kMargin, colors.first_label, kEnd, colors.last_label);
    if (std::ranges::count(colors.of_document, "") > 0) {
      absl::StrAppendFormat(
          &svg_,
          "<circle cx='%g' cy='10' r='4' fill='#fff' stroke='#59636e'/>"
          "<text x='%g' y='14'>undated</text>",
          kEnd + 28, kEnd + 38);
    }
  }

  void DrawAxis() {
    const double power = std::pow(10, std::floor(std::log10(deepest_ / 2)));
    const double powers = deepest_ / power;
    const double step = power * (powers > 12 ? 5 : powers > 5 ? 2 : 1);
    for (int tick = 0; tick * step <= deepest_; ++tick) {
      absl::StrAppendFormat(
          &svg_,
          "<path d='M%1$.1f %2$gV%3$.1f' stroke='#e8ebef'/>"
          "<text x='%1$.1f' y='%4$.1f' text-anchor='middle'>%5$g</text>",
          X(tick * step), kLegendHeight, axis_y_, axis_y_ + 14, tick * step);
    }
    absl::StrAppendFormat(
        &svg_, "<text x='%.1f' y='%.1f' text-anchor='middle'>%s %s</text>",
        X(deepest_ / 2), axis_y_ + 32,
        style_.normalized ? "Edits per word" : "Word edits",
        result_.root ? "from the root" : "along the tree");
  }

  void DrawBranches() {
    absl::StrAppendFormat(
        &svg_, "<path fill='none' stroke='#7d8793' stroke-width='%g' d='",
        style_.labels ? 1 : 0.5);
    // Where each branch starts: at its parent, or further up if that has no
    // other child to draw.
    std::vector<double> starts(places_.size());
    for (size_t node = 0; node < places_.size(); ++node) {
      const NodePlace& place = places_[node];
      if (place.leaves == 0) continue;
      if (node > 0) {
        const int32_t parent = tree_.parent[node];
        const bool only_child = places_[parent].leaves == place.leaves;
        starts[node] = only_child ? starts[parent] : places_[parent].depth;
      }
      const bool forks = place.top < place.bottom;
      if (!forks && tree_.document[node] == Tree::kNone) continue;
      absl::StrAppendFormat(&svg_, "M%.1f %.1fH%.1f", X(starts[node]),
                            Y(place.row()), X(place.depth));
      if (forks) {
        absl::StrAppendFormat(&svg_, "V%.1fV%.1f", Y(place.top),
                              Y(place.bottom));
      }
    }
    svg_ += "'/>";
  }

  void DrawLeaves(const TimeColors& colors) {
    const double radius = std::clamp(row_height_ * 0.6, 2.0, 4.0);
    for (size_t node = 0; node < places_.size(); ++node) {
      const int32_t document = tree_.document[node];
      const NodePlace& place = places_[node];
      if (document == Tree::kNone || place.leaves == 0) continue;
      const std::string& color = colors.of_document[document];
      absl::StrAppendFormat(
          &svg_, "<circle data-document='%d' cx='%.1f' cy='%.1f' r='%.1f' %s/>",
          document, X(place.depth), Y(place.row()), radius,
          color.empty() ? "fill='#fff' stroke='#59636e'"
                        : absl::StrCat("fill='", color, "'"));
      if (!style_.labels) continue;
      absl::StrAppendFormat(
          &svg_,
          "<text data-document='%d' x='%.1f' y='%.1f' fill='#1f2328'>%s</text>",
          document, X(place.depth) + 8, Y(place.row()) + 4,
          XmlText(Label(document)));
    }
  }

  const ClusterResult& result_;
  const Tree& tree_;
  TreeStyle style_;
  std::vector<NodePlace> places_;
  double row_height_;
  double axis_y_;
  double deepest_ = 0;
  double scale_ = 0;
  std::string svg_;
};

}  // namespace

std::string DrawTree(const ClusterResult& result, const Tree& tree,
                     absl::Span<const uint32_t> documents,
                     const TimeColors& colors, const TreeStyle& style) {
  return TreeDrawing(result, tree, documents, style).Draw(colors);
}

}  // namespace docdyn
