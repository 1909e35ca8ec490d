#ifndef DOCDYN_CORE_DISTANCE_TILE_LAYOUT_H_
#define DOCDYN_CORE_DISTANCE_TILE_LAYOUT_H_

#include <cstdint>

namespace docdyn {

// The bytes of Tile::layout. A block holds a packed row of tokens for each of
// its texts, and a tile's texts are numbered through its blocks, from short to
// long. Each text in the range is compared with the lanes that come before it.
//
// The result holds a packed row for each text in the range: the text's length
// less its distance to each lane. That mostly fits in a byte.
struct TileLayout {
  // The texts of this many blocks, from the first, are the lanes.
  uint32_t lane_blocks = 0;
  uint32_t first_text = 0;
  uint32_t text_count = 0;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_DISTANCE_TILE_LAYOUT_H_
