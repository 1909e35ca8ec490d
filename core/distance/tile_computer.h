#ifndef DOCDYN_CORE_DISTANCE_TILE_COMPUTER_H_
#define DOCDYN_CORE_DISTANCE_TILE_COMPUTER_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace docdyn {

// Computes tiles on the calling thread, keeping its working memory between
// them.
class TileComputer {
 public:
  // `layout` is a Tile's, and `blocks` are its blocks as TilePlan encodes them.
  // Malformed input is INVALID_ARGUMENT.
  absl::StatusOr<std::string> Compute(
      absl::string_view layout, absl::Span<const absl::string_view> blocks);
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_DISTANCE_TILE_COMPUTER_H_
