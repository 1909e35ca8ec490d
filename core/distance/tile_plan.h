#ifndef DOCDYN_CORE_DISTANCE_TILE_PLAN_H_
#define DOCDYN_CORE_DISTANCE_TILE_PLAN_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/distance/distinct_texts.h"
#include "core/distance/matrix.h"
#include "core/distance/packed_rows.h"
#include "core/text/token_corpus.h"

namespace docdyn {

// A part of a distance matrix that can be computed anywhere.
struct Tile {
  // The blocks of texts that it reads.
  std::vector<uint32_t> blocks;
  // A few bytes that tell TileComputer which pairs of them to compare.
  std::string layout;
  // About how long it takes on one core.
  double seconds = 0;
  // Tiles in a row with one number here read few blocks between them. It is 0
  // in a matrix that has few blocks in all.
  uint32_t patch = 0;
};

// Cuts a matrix into tiles and puts their results together. The cut depends on
// the texts alone, so tiles computed before a restart fit the plan made after
// it. Thread-safe.
class TilePlan {
 public:
  // Returns what TileComputer gave for the tile with this index. Most
  // tiles are read twice, once for each side of the diagonal, and from any of
  // AvailableThreads().
  using TileReader = std::function<absl::StatusOr<std::string>(size_t tile)>;

  // `texts` must outlive the plan.
  explicit TilePlan(const TokenCorpus& texts);

  size_t block_count() const;
  std::string EncodeBlock(size_t block) const;

  // In the order in which they are best run.
  absl::Span<const Tile> tiles() const;

  // Whether `result` has the form of this tile's result. Cheap.
  absl::Status CheckResult(size_t tile, absl::string_view result) const;

  // The whole matrix, in the order of the texts.
  absl::StatusOr<DistanceMatrix> Assemble(const TileReader& read_tile) const;

  // The same in bands. Where the texts are sorted as Tokenize sorts them, it
  // takes memory in proportion to their number. The plan must outlive it.
  MatrixStream Stream(TileReader read_tile) const;

 private:
  // A range of distinct texts.
  struct Range {
    uint32_t size() const { return end - begin; }

    uint32_t begin = 0;
    uint32_t end = 0;
  };

  // A tile compares the texts in `texts`, which lie in one panel, with those of
  // `lane_panel` that come before them.
  struct Extent {
    uint32_t lane_panel = 0;
    Range texts;
  };

  struct PanelPair {
    uint32_t lane_panel = 0;
    uint32_t text_panel = 0;
    uint32_t patch = 0;
  };

  template <typename T>
  class Assembler;

  void CutPanelsAndBlocks();
  std::vector<PanelPair> OrderPanelPairs() const;
  void CutTiles();
  void AddTile(Extent extent, double seconds, uint32_t patch);
  size_t BlockOf(uint32_t text) const;

  // The rows of `result`, if it has the form of this tile's result.
  absl::StatusOr<std::vector<PackedRow>> ParseResult(
      size_t tile, absl::string_view result) const;

  template <typename T>
  absl::Status StreamInOrder(const TileReader& read_tile,
                             MatrixStream::BandFn consume) const;

  DistinctTexts texts_;
  bool wide_;
  // Both divide the distinct texts, and a panel is a whole number of blocks.
  std::vector<Range> panels_;
  std::vector<Range> blocks_;
  std::vector<Tile> tiles_;
  std::vector<Extent> extents_;  // By tile.
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_DISTANCE_TILE_PLAN_H_
