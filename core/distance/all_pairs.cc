#include "core/distance/all_pairs.h"

#include <algorithm>
#include <string>
#include <vector>

#include "core/distance/cost_model.h"
#include "core/distance/tile_computer.h"
#include "core/distance/tile_plan.h"

namespace docdyn {

DistanceMatrix AllPairsDistances(const TokenCorpus& texts) {
  const TilePlan plan(texts);
  std::vector<std::string> blocks;
  blocks.reserve(plan.block_count());
  for (size_t block = 0; block < plan.block_count(); ++block) {
    blocks.push_back(plan.EncodeBlock(block));
  }
  TileComputer computer;
  std::vector<std::string> results;
  for (const Tile& tile : plan.tiles()) {
    std::vector<absl::string_view> inputs;
    inputs.reserve(tile.blocks.size());
    for (const uint32_t block : tile.blocks) inputs.emplace_back(blocks[block]);
    results.push_back(computer.Compute(tile.layout, inputs).value());
  }
  return plan.Assemble([&](size_t tile) { return results[tile]; }).value();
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
