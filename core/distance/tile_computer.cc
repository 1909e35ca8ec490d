#include "core/distance/tile_computer.h"

#include <algorithm>
#include <cstring>
#include <functional>

#include "core/base/large_buffer.h"
#include "core/base/status_macros.h"
#include "core/distance/cost_model.h"
#include "core/distance/packed_rows.h"
#include "core/distance/tile_layout.h"

namespace docdyn {
namespace {

// The kernels count up to four times a text's length in 31 bits.
constexpr size_t kMostWords = size_t{1} << 28;

class UnpackedTexts {
 public:
  explicit UnpackedTexts(absl::Span<const PackedRow> rows) {
    size_t words = 0;
    for (const PackedRow& row : rows) words += row.size();
    tokens_ = LargeBuffer<Token>(words);
    Token* next = tokens_.data();
    for (const PackedRow& row : rows) {
      row.Unpack(next, std::identity());
      texts_.emplace_back(next, row.size());
      next += row.size();
    }
  }

  absl::Span<const TokenSpan> texts() const { return texts_; }

 private:
  LargeBuffer<Token> tokens_;
  std::vector<TokenSpan> texts_;
};

struct ParsedTile {
  TileLayout layout;
  std::vector<PackedRow> texts;
  size_t lane_count = 0;
};

absl::StatusOr<ParsedTile> ParseTile(
    absl::string_view layout, absl::Span<const absl::string_view> blocks) {
  ParsedTile tile;
  if (layout.size() != sizeof(tile.layout)) {
    return absl::InvalidArgumentError("a tile's layout has the wrong size");
  }
  std::memcpy(&tile.layout, layout.data(), layout.size());
  for (size_t block = 0; block < blocks.size(); ++block) {
    RETURN_IF_ERROR(PackedRow::Parse(blocks[block], tile.texts));
    if (block < tile.layout.lane_blocks) tile.lane_count = tile.texts.size();
  }
  const auto [lane_blocks, first_text, text_count] = tile.layout;
  if (lane_blocks > blocks.size() || tile.lane_count > kPanelLanes ||
      text_count > kPanelLanes ||
      size_t{first_text} + text_count > tile.texts.size()) {
    return absl::InvalidArgumentError(
        "a tile's layout does not fit its blocks");
  }
  if (!std::ranges::is_sorted(tile.texts, {}, &PackedRow::size)) {
    return absl::InvalidArgumentError("a tile's texts are out of order");
  }
  if (!tile.texts.empty() && tile.texts.back().size() > kMostWords) {
    return absl::InvalidArgumentError("a text has more than 2^28 words");
  }
  return tile;
}

}  // namespace

absl::StatusOr<std::string> TileComputer::Compute(
    absl::string_view layout, absl::Span<const absl::string_view> blocks) {
  ASSIGN_OR_RETURN(const ParsedTile tile, ParseTile(layout, blocks));
  const auto packed = absl::MakeSpan(tile.texts);
  const auto lane_blocks = blocks.first(tile.layout.lane_blocks);
  if (panel_ == nullptr ||
      !std::equal(lane_blocks.begin(), lane_blocks.end(), panel_blocks_.begin(),
                  panel_blocks_.end())) {
    panel_.reset();
    panel_blocks_ = {lane_blocks.begin(), lane_blocks.end()};
    panel_ = std::make_unique<Panel>(
        UnpackedTexts(packed.first(tile.lane_count)).texts());
  }

  const UnpackedTexts unpacked(
      packed.subspan(tile.layout.first_text, tile.layout.text_count));
  LargeBuffer<uint32_t> distances(tile.layout.text_count * tile.lane_count);
  std::vector<Panel::Row> rows;
  for (const TokenSpan text : unpacked.texts()) {
    const size_t lanes =
        std::min(tile.layout.first_text + rows.size(), tile.lane_count);
    rows.push_back(
        {text, {distances.data() + rows.size() * tile.lane_count, lanes}});
  }
  panel_->Compare(rows, memory_);

  std::string result;
  result.reserve(distances.size());
  for (const Panel::Row& row : rows) {
    const uint32_t length = row.text.size();
    for (uint32_t& entry : row.distances) entry = length - entry;
    AppendPackedRow(row.distances, result);
  }
  return result;
}

}  // namespace docdyn
