#include "core/distance/all_pairs.h"

#include <algorithm>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/base/parallel.h"
#include "core/base/status_macros.h"
#include "core/distance/cost_model.h"
#include "core/distance/tile_computer.h"
#include "core/distance/tile_plan.h"

namespace docdyn {

absl::StatusOr<DistanceMatrix> AllPairsDistances(const TokenCorpus& texts,
                                                 const ProgressFn& progress) {
  const TilePlan plan(texts);
  std::vector<std::string> blocks(plan.block_count());
  ParallelFor(blocks.size(),
              [&](size_t block) { blocks[block] = plan.EncodeBlock(block); });

  const absl::Span<const Tile> tiles = plan.tiles();
  std::vector<std::string> results(tiles.size());
  std::mutex mutex;  // Guards the next two, and the calls of `progress`.
  size_t next_tile = 0;
  absl::Status status;
  const auto take_tile = [&]() -> std::optional<size_t> {
    const std::lock_guard lock(mutex);
    if (next_tile == tiles.size() || !status.ok()) return std::nullopt;
    status = progress(static_cast<double>(next_tile) / tiles.size());
    return status.ok() ? std::optional(next_tile++) : std::nullopt;
  };
  ParallelFor(std::min<size_t>(AvailableThreads(), tiles.size()), [&](size_t) {
    TileComputer computer;
    while (const std::optional<size_t> index = take_tile()) {
      const Tile& tile = tiles[*index];
      std::vector<absl::string_view> inputs;
      inputs.reserve(tile.blocks.size());
      for (const uint32_t block : tile.blocks) {
        inputs.emplace_back(blocks[block]);
      }
      results[*index] = computer.Compute(tile.layout, inputs).value();
    }
  });
  RETURN_IF_ERROR(status);
  return plan.Assemble([&](size_t tile) { return results[tile]; });
}

DistanceMatrix AllPairsDistances(const TokenCorpus& texts) {
  return AllPairsDistances(texts, IgnoreProgress).value();
}

double EstimateDistanceSeconds(size_t texts, size_t words) {
  if (texts < 2) return 0;
  // The average text meets half the others: whole panels, and half of its own.
  const double length = static_cast<double>(words) / texts;
  const size_t own = std::min(texts, kPanelLanes) / 2;
  const double panels = (texts / 2.0 - own) / kPanelLanes;
  const auto against = [&](size_t lanes) {
    return ComparisonSeconds(words / texts, lanes, lanes * length, length);
  };
  return texts * (panels * against(kPanelLanes) + against(own));
}

}  // namespace docdyn
