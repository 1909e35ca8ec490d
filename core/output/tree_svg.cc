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
#include "core/text/icu_support.h"

namespace docdyn {
namespace {

// In pixels.
constexpr int kImageWidth = 560;
constexpr int kMargin = 12;
constexpr int kLegendHeight = 40;
constexpr int kScaleHeight = 40;
constexpr int kTightRowHeight = 14;
constexpr int kRowHeightWithSupport = 20;
constexpr int kRoomyRowHeight = 32;
constexpr int kUsualHeight = 460;

constexpr size_t kLongestLabel = 40;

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

// About how many pixels a label takes.
double LabelWidth(absl::string_view label) {
  constexpr double kLetterWidth = 6.4;
  constexpr UChar32 kFirstWideCharacter = 0x2E80;
  double letters = 0;
  while (!label.empty()) {
    letters += TakeCharacter(label) >= kFirstWideCharacter ? 2 : 1;
  }
  return letters * kLetterWidth;
}

struct NodePlace {
  uint32_t leaves = 0;    // Drawn ones, at or under it.
  double positions = 0;   // The sum of their places in the order given.
  uint32_t next_row = 0;  // The first not yet given to a child.
  // The rows of its first and last child.
  double top = std::numeric_limits<double>::infinity();
  double bottom = 0;
  // Its branch as drawn, which passes through forks with nothing else to draw.
  int32_t from = 0;
  double length = 0;
  double depth = 0;

  double row() const { return (top + bottom) / 2; }
};

std::vector<NodePlace> PlaceRows(const Tree& tree,
                                 absl::Span<const uint32_t> documents) {
  // From 1; zero for a document that is not drawn.
  std::vector<uint32_t> position(tree.parent.size());
  for (uint32_t i = 0; i < documents.size(); ++i)
    position[documents[i]] = i + 1;

  std::vector<NodePlace> places(tree.parent.size());
  std::vector<int32_t> children;
  for (int32_t node = places.size() - 1; node >= 0; --node) {
    NodePlace& place = places[node];
    const int32_t document = tree.document[node];
    if (document != Tree::kNone && position[document] > 0) {
      place.leaves = 1;
      place.positions = position[document];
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
    NodePlace& place = places[node];
    NodePlace& parent = places[tree.parent[node]];
    const bool only_child = parent.leaves == place.leaves;
    place.from = only_child ? parent.from : tree.parent[node];
    place.length = tree.length[node] + (only_child ? parent.length : 0);
    place.next_row = parent.next_row;
    parent.next_row += place.leaves;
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
  TreeDrawing(const Tree& tree, absl::Span<const uint32_t> documents,
              absl::Span<const std::string> labels, const TimeColors& colors)
      : tree_(tree),
        labels_(labels),
        colors_(colors),
        places_(PlaceRows(tree, documents)),
        row_height_(std::clamp<int>(
            kUsualHeight / documents.size(),
            tree.support.empty() ? kTightRowHeight : kRowHeightWithSupport,
            kRoomyRowHeight)),
        top_(kScaleHeight + (colors.first_label.empty() ? 0 : kLegendHeight)),
        bottom_(top_ + row_height_ * static_cast<int>(documents.size())) {
    for (size_t node = 0; node < places_.size(); ++node) {
      const NodePlace& place = places_[node];
      if (place.leaves > 0 && (IsLeaf(node) || place.top < place.bottom))
        drawn_.push_back(node);
    }
    ChooseLongestBranch();
    deepest_ = PlaceDepths(longest_branch_);
    if (!(deepest_ > 0) || std::isinf(deepest_)) deepest_ = 1;
    double widest = 0;
    for (const uint32_t document : documents)
      widest = std::max(widest, LabelWidth(Label(document)));
    scale_ = (kImageWidth - 3 * kMargin - widest) / deepest_;
  }

  std::string Draw(absl::string_view unit) && {
    absl::StrAppendFormat(
        &svg_,
        "<svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' "
        "viewBox='0 0 %1$d %2$d' font-family='Inter, system-ui, sans-serif' "
        "font-size='11' fill='#59636e'>"
        "<rect width='100%%' height='100%%' fill='#fff'/>",
        kImageWidth, bottom_ + kMargin);
    if (!colors_.first_label.empty()) DrawLegend();
    DrawScale(unit);
    DrawBranches();
    for (const int32_t node : drawn_) MarkBranch(node);
    DrawLeaves();
    return std::move(svg_) + "</svg>\n";
  }

 private:
  bool IsLeaf(int32_t node) const {
    return tree_.document[node] != Tree::kNone;
  }
  // Whole pixels keep lines sharp, and are quick to write.
  int X(double depth) const { return kMargin + std::lround(depth * scale_); }
  int Y(double row) const {
    return top_ + std::lround((row + 0.5) * row_height_);
  }
  std::string Label(uint32_t document) const {
    return Shortened(labels_[document], kLongestLabel);
  }

  // With no branch over `longest`. Returns the greatest depth.
  double PlaceDepths(double longest) {
    double deepest = 0;
    for (const int32_t node : drawn_) {
      NodePlace& place = places_[node];
      place.depth = places_[place.from].depth + std::min(place.length, longest);
      deepest = std::max(deepest, place.depth);
    }
    return deepest;
  }

  // Sets a limit if the longest tenth of the branches take most of the width.
  void ChooseLongestBranch() {
    constexpr size_t kOneIn = 10;
    constexpr double kCrushing = 3;
    std::vector<double> lengths;
    for (const int32_t node : drawn_) {
      if (places_[node].length > 0) lengths.push_back(places_[node].length);
    }
    if (lengths.size() < kOneIn) return;
    const auto usual = lengths.end() - 1 - lengths.size() / kOneIn;
    std::ranges::nth_element(lengths, usual);
    const double usual_depth = PlaceDepths(*usual);
    if (PlaceDepths(longest_branch_) > kCrushing * usual_depth) {
      longest_branch_ = std::max(*usual, usual_depth / 2);
    }
  }

  void DrawLegend() {
    constexpr int kStops = 8;
    constexpr int kEnd = 332;
    svg_ += "<linearGradient id='ramp'>";
    for (int i = 0; i < kStops; ++i) {
      const double share = i / (kStops - 1.0);
      absl::StrAppend(&svg_, "<stop offset='", std::lround(100 * share),
                      "%' stop-color='", RampColor(share), "'/>");
    }
    absl::StrAppendFormat(
        &svg_,
        "</linearGradient><path d='M%1$d 8H%2$dv6H%1$d' fill='url(#ramp)'/>"
        "<text x='%1$d' y='28'>%3$s</text>"
        "<text x='%2$d' y='28' text-anchor='end'>%4$s</text>",
        kMargin, kEnd, colors_.first_label, colors_.last_label);
    if (std::ranges::count(colors_.of_document, "") > 0) {
      absl::StrAppendFormat(
          &svg_,
          "<circle cx='%d' cy='11' r='4' fill='#fff' stroke='#59636e'/>"
          "<text x='%d' y='15'>undated</text>",
          kEnd + 28, kEnd + 38);
    }
  }

  // An axis; or only its first step, where shortened branches make it untrue.
  void DrawScale(absl::string_view unit) {
    const bool shortened = std::isfinite(longest_branch_);
    const double power = std::pow(10, std::floor(std::log10(deepest_ / 2)));
    const double powers = deepest_ / power;
    const double step = power * (powers > 12 ? 5 : powers > 5 ? 2 : 1);
    const int steps = shortened ? 1 : static_cast<int>(deepest_ / step);
    absl::StrAppendFormat(
        &svg_, "<text x='%d' y='%d'>%s%s</text>", kMargin, top_ - 26, unit,
        shortened ? "; a branch marked // is shortened, and gives its length"
                  : "");
    for (int tick = 0; tick <= steps; ++tick) {
      absl::StrAppendFormat(
          &svg_,
          "<path d='M%1$d %2$dV%3$d' stroke='#e3e7ec'/>"
          "<text x='%1$d' y='%4$d' text-anchor='middle'>%5$g</text>",
          X(tick * step), top_ - 6, shortened ? top_ : bottom_, top_ - 10,
          tick * step);
    }
  }

  void DrawBranches() {
    svg_ += "<path fill='none' stroke='#7d8793' d='";
    for (const int32_t node : drawn_) {
      const NodePlace& place = places_[node];
      absl::StrAppend(&svg_, "M", X(places_[place.from].depth), " ",
                      Y(place.row()), "H", X(place.depth));
      if (!IsLeaf(node))
        absl::StrAppend(&svg_, "V", Y(place.top), "V", Y(place.bottom));
    }
    svg_ += "'/>";
  }

  // Writes its support, and its length if it is shortened.
  void MarkBranch(int32_t node) {
    const NodePlace& place = places_[node];
    const int y = Y(place.row());
    if (place.length > longest_branch_) {
      absl::StrAppendFormat(
          &svg_,
          "<text x='%d' y='%d' text-anchor='middle' stroke='#fff' "
          "stroke-width='6' paint-order='stroke'>// %.*f</text>",
          X(place.depth - longest_branch_ / 2), y + 4,
          place.length < 10 ? 2 : 0, place.length);
    }
    if (!tree_.support.empty() && !std::isnan(tree_.support[node])) {
      constexpr double kStrong = 0.95;
      absl::StrAppendFormat(
          &svg_,
          "<text class='support' x='%d' y='%d' text-anchor='end' "
          "font-size='9'%s>%.0f</text>",
          X(place.depth) - 2, y - 3,
          tree_.support[node] >= kStrong ? " font-weight='700' fill='#1f2328'"
                                         : "",
          std::floor(100 * tree_.support[node] + 1e-6));
    }
  }

  void DrawLeaves() {
    svg_ += "<g fill='#1f2328'>";
    for (const int32_t node : drawn_) {
      if (!IsLeaf(node)) continue;
      const int32_t document = tree_.document[node];
      const int x = X(places_[node].depth);
      const int y = Y(places_[node].row());
      const std::string& color = colors_.of_document[document];
      absl::StrAppend(&svg_, "<g data-document='", document, "'><circle cx='",
                      x, "' cy='", y, "' r='4' fill='",
                      color.empty() ? "#fff' stroke='#59636e" : color,
                      "'/><text x='", x + 8, "' y='", y + 4, "'>",
                      XmlText(Label(document)), "</text></g>");
    }
    svg_ += "</g>";
  }

  const Tree& tree_;
  absl::Span<const std::string> labels_;
  const TimeColors& colors_;
  std::vector<NodePlace> places_;
  std::vector<int32_t> drawn_;  // The leaves and forks, parents first.
  int row_height_;
  int top_;
  int bottom_;
  double longest_branch_ = std::numeric_limits<double>::infinity();
  double deepest_ = 0;
  double scale_ = 0;
  std::string svg_;
};

}  // namespace

std::string DrawTree(const Tree& tree, absl::Span<const uint32_t> documents,
                     absl::Span<const std::string> labels,
                     const TimeColors& colors, absl::string_view unit) {
  return TreeDrawing(tree, documents, labels, colors).Draw(unit);
}

absl::string_view TreeUnit(const AnalysisOptions& options) {
  return options.normalize ? "Edits per word" : "Word edits";
}

}  // namespace docdyn
