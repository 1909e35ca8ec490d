#include "core/distance/tile_plan.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "core/distance/cost_model.h"
#include "core/distance/tile_layout.h"

namespace docdyn {
namespace {

// A worker holds a panel in about 30 bytes a word.
constexpr size_t kPanelWords = size_t{1} << 23;
// Keeps a block to a megabyte or two, unless one text is larger.
constexpr size_t kBlockWords = size_t{1} << 19;

// A matrix is cut into about this many tiles, so that no thread is left working
// alone for long, as far as the limits on a tile's time allow.
constexpr double kWantedTiles = 48;
constexpr double kLeastTileSeconds = 0.008;
constexpr double kMostTileSeconds = 1;

// A large matrix is run in square patches, of this many panels a side.
constexpr uint32_t kPatchPanels = 8;
constexpr uint32_t kMostPanelsWithoutPatches = 32;

}  // namespace

TilePlan::TilePlan(const TokenCorpus& texts)
    : texts_(texts),
      wide_(texts_.size() > 0 &&
            DistanceMatrix::NeedsWide(texts_[texts_.size() - 1].size())) {
  CutPanelsAndBlocks();
  CutTiles();
}

void TilePlan::CutPanelsAndBlocks() {
  size_t panel_words = 0;
  size_t block_words = 0;
  for (uint32_t text = 0; text < texts_.size(); ++text) {
    const size_t words = texts_[text].size();
    const bool new_panel = text == 0 || panels_.back().size() == kPanelLanes ||
                           panel_words + words > kPanelWords;
    if (new_panel) {
      panels_.push_back({text, text});
      panel_words = 0;
    }
    if (new_panel || block_words + words > kBlockWords) {
      blocks_.push_back({text, text});
      block_words = 0;
    }
    ++panels_.back().end;
    ++blocks_.back().end;
    panel_words += words;
    block_words += words;
  }
}

// Long texts first, so that the quickest tiles end the run; and a panel's tiles
// together, so that TileComputer seldom has to prepare another.
std::vector<TilePlan::PanelPair> TilePlan::OrderPanelPairs() const {
  const uint32_t count = panels_.size();
  std::vector<PanelPair> pairs;
  for (uint32_t lanes = 0; lanes < count; ++lanes) {
    for (uint32_t texts = lanes; texts < count; ++texts) {
      const uint32_t patch =
          1 + lanes / kPatchPanels * count + texts / kPatchPanels;
      pairs.push_back(
          {lanes, texts, count > kMostPanelsWithoutPatches ? patch : 0});
    }
  }
  std::ranges::sort(pairs, std::greater(), [](const PanelPair& pair) {
    return std::tuple(pair.patch, pair.lane_panel, pair.text_panel);
  });
  return pairs;
}

void TilePlan::CutTiles() {
  std::vector<double> words_before = {0};
  for (size_t text = 0; text < texts_.size(); ++text) {
    words_before.push_back(words_before.back() + texts_[text].size());
  }
  const auto seconds_of = [&](Range lanes, uint32_t text) {
    const uint32_t end = std::min(lanes.end, text);
    if (end == lanes.begin) return 0.0;
    return ComparisonSeconds(texts_[text].size(), end - lanes.begin,
                             words_before[end] - words_before[lanes.begin],
                             texts_[end - 1].size());
  };
  const auto seconds_of_all = [&](Range lanes, Range texts) {
    double seconds = 0;
    for (uint32_t text = texts.begin; text < texts.end; ++text) {
      seconds += seconds_of(lanes, text);
    }
    return seconds;
  };
  double total = 0;
  for (const Range lanes : panels_) {
    total += seconds_of_all(lanes, {lanes.begin, panels_.back().end});
  }
  const double target =
      std::clamp(total / kWantedTiles, kLeastTileSeconds, kMostTileSeconds);

  for (const auto [lane_panel, text_panel, patch] : OrderPanelPairs()) {
    const Range lanes = panels_[lane_panel];
    const Range texts = panels_[text_panel];
    const double whole = seconds_of_all(lanes, texts);
    const double share = whole / std::max(1.0, std::ceil(whole / target));
    uint32_t end = texts.end;
    double seconds = 0;
    for (uint32_t text = end; text-- > texts.begin;) {
      seconds += seconds_of(lanes, text);
      // A panel's first text has no lanes before it, so is no tile alone.
      const bool full = seconds >= share && text != lanes.begin + 1;
      if (!full && text > texts.begin) continue;
      AddTile({lane_panel, {text, end}}, seconds, patch);
      end = text;
      seconds = 0;
    }
  }
}

size_t TilePlan::BlockOf(uint32_t text) const {
  return std::ranges::upper_bound(blocks_, text, {}, &Range::end) -
         blocks_.begin();
}

void TilePlan::AddTile(Extent extent, double seconds, uint32_t patch) {
  Tile& tile = tiles_.emplace_back();
  tile.seconds = seconds;
  tile.patch = patch;
  const auto add_blocks = [&](Range texts) {
    const size_t last = BlockOf(texts.end - 1);
    for (size_t block = BlockOf(texts.begin); block <= last; ++block) {
      tile.blocks.push_back(block);
    }
  };
  const Range lanes = panels_[extent.lane_panel];
  add_blocks(lanes);
  TileLayout layout = {static_cast<uint32_t>(tile.blocks.size()),
                       extent.texts.begin - lanes.begin, extent.texts.size()};
  if (extent.texts.begin >= lanes.end) {
    add_blocks(extent.texts);
    // The texts of the blocks in between are not numbered.
    layout.first_text -= blocks_[BlockOf(extent.texts.begin)].begin - lanes.end;
  }
  tile.layout.assign(reinterpret_cast<const char*>(&layout), sizeof(layout));
  extents_.push_back(extent);
}

size_t TilePlan::block_count() const { return blocks_.size(); }

std::string TilePlan::EncodeBlock(size_t block) const {
  const Range texts = blocks_[block];
  // Enough for the usual two bytes a word, and the rows' headers.
  size_t size = 0;
  for (size_t text = texts.begin; text < texts.end; ++text) {
    size += 2 * texts_[text].size() + 8;
  }
  std::string bytes;
  bytes.reserve(size);
  for (size_t text = texts.begin; text < texts.end; ++text) {
    AppendPackedRow(texts_[text], bytes);
  }
  return bytes;
}

absl::Span<const Tile> TilePlan::tiles() const { return tiles_; }

absl::StatusOr<std::vector<PackedRow>> TilePlan::ParseResult(
    size_t tile, absl::string_view result) const {
  if (tile >= tiles_.size()) {
    return absl::InvalidArgumentError(absl::StrCat("there is no tile ", tile));
  }
  const auto [lane_panel, texts] = extents_[tile];
  const Range lanes = panels_[lane_panel];
  std::vector<PackedRow> rows;
  rows.reserve(texts.size());
  RETURN_IF_ERROR(PackedRow::Parse(result, rows));
  bool fits = rows.size() == texts.size();
  for (uint32_t row = 0; fits && row < rows.size(); ++row) {
    fits = rows[row].size() ==
           std::min(lanes.end, texts.begin + row) - lanes.begin;
  }
  if (!fits) {
    return absl::InvalidArgumentError(
        absl::StrCat("the result of tile ", tile, " has the wrong shape"));
  }
  return rows;
}

absl::Status TilePlan::CheckResult(size_t tile,
                                   absl::string_view result) const {
  return ParseResult(tile, result).status();
}

}  // namespace docdyn
