#ifndef DOCDYN_CORE_DISTANCE_TILE_COMPUTER_H_
#define DOCDYN_CORE_DISTANCE_TILE_COMPUTER_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/distance/kernels.h"
#include "core/distance/panel.h"

namespace docdyn {

// Computes tiles on the calling thread. It keeps its working memory and its
// last panel between them, so use one for all of a thread's tiles.
class TileComputer {
 public:
  // `layout` is a Tile's, and `blocks` are its blocks as TilePlan encodes them.
  // Malformed input is INVALID_ARGUMENT.
  absl::StatusOr<std::string> Compute(
      absl::string_view layout, absl::Span<const absl::string_view> blocks);

 private:
  KernelMemory memory_;
  std::unique_ptr<Panel> panel_;
  std::vector<std::string> panel_blocks_;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_DISTANCE_TILE_COMPUTER_H_
